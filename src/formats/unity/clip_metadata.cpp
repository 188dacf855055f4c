#include "formats/unity/clip_metadata.h"

#include <algorithm>
#include <cmath>

#include "formats/unity/sprite_clips.h"
#include "kineo/support/text.h"

namespace kineo::formats::unity {
namespace {

/// Every download from Mixamo has this one take name, and goes by its file's.
constexpr std::string_view mixamo_take_name = "mixamo.com";
/// Converters add or drop a frame at the start of a take.
constexpr double length_tolerance_frames = 1.5;

ClipMetadata read_anim_metadata(const Yaml& clip) {
    const Yaml settings = clip["m_AnimationClipSettings"];
    const double seconds = settings["m_StopTime"].as_double(1) - settings["m_StartTime"].as_double(0);
    ClipMetadata metadata{.names = {std::string(clip["m_Name"].as_string(""))},
                          .seconds = seconds,
                          .wrap = settings["m_LoopTime"].as_int64(0) != 0 ? Wrap::loop : Wrap::once};
    // A sprite clip brings its own events.
    if (has_sprite_curve(clip)) return metadata;
    metadata.events = read_event_phases(clip["m_Events"], seconds);
    if (settings["m_StopTime"]) {
        metadata.length_tolerance =
            length_tolerance_frames / std::clamp(clip["m_SampleRate"].as_double(0), 24.0, default_frame_rate);
    }
    return metadata;
}

/// From whichever table this version of Unity wrote; empty if none has it.
std::string_view find_table_clip_name(const Yaml& importer, int64_t file_id) {
    for (const Yaml& entry : importer["fileIDToRecycleName"].get_children()) {
        if (parse_number<int64_t>(entry.get_key()) == file_id) return entry.as_string();
    }
    for (const Yaml& entry : importer["internalIDToNameTable"].get_children()) {
        if (entry["first"]["74"].as_int64(0) == file_id) return entry["second"].as_string();
    }
    return {};
}

/// The name of a take whose hash is `file_id`, from the model or else from the target; empty if there is none.
std::string find_hashed_take_name(const Document& model, int64_t file_id, const ControllerTarget* target) {
    std::vector<std::string_view> candidates{mixamo_take_name};
    for (const fbx::Take& take : model.takes) candidates.emplace_back(take.name);
    for (const ControllerTarget::Clip& clip :
         target != nullptr ? target->clips : std::span<const ControllerTarget::Clip>()) {
        candidates.emplace_back(clip.name);
        candidates.push_back(std::string_view(clip.name).substr(clip.name.find_last_of("|:@") + 1));
    }
    const auto found = std::ranges::find(candidates, file_id, hash_clip_name);
    return found != candidates.end() ? std::string(*found) : "";
}

/// `table_name` is from `find_table_clip_name`. Null if no entry has the ID.
const ClipSettings* find_clip_settings(std::span<const ClipSettings> clips, int64_t file_id,
                                       std::string_view table_name) {
    auto found = std::ranges::find(clips, file_id, &ClipSettings::file_id);
    if (found == clips.end() && !table_name.empty()) {
        found = std::ranges::find(clips, table_name, &ClipSettings::name);
        return found != clips.end() ? &*found : nullptr;
    }
    // A clip that was renamed keeps the ID of its take's name.
    for (const auto member : {&ClipSettings::name, &ClipSettings::take_name}) {
        if (found != clips.end()) break;
        found =
            std::ranges::find(clips, file_id, [&](const ClipSettings& clip) { return hash_clip_name(clip.*member); });
    }
    if (found != clips.end()) return &*found;
    return clips.size() == 1 ? clips.data() : nullptr;
}

/// An empty `name` is the first take.
std::optional<fbx::Take> find_take(const Document& model, std::string_view name) {
    const auto found = std::ranges::find(model.takes, name, &fbx::Take::name);
    if (found != model.takes.end()) return *found;
    if (model.takes.size() == 1 || (name.empty() && !model.takes.empty())) return model.takes.front();
    return std::nullopt;
}

ClipMetadata read_take_metadata(const Document& model, int64_t file_id, const ControllerTarget* target) {
    const Yaml importer = model.find_object(0, "ModelImporter");
    const std::vector<ClipSettings> clips = read_clip_settings(importer);
    std::string name(find_table_clip_name(importer, file_id));
    const ClipSettings* settings = find_clip_settings(clips, file_id, name);
    if (settings != nullptr) name = settings->name;
    if (name.empty()) name = find_hashed_take_name(model, file_id, target);

    // A take without import settings plays once.
    ClipMetadata metadata{.wrap = Wrap::once};
    const std::string file_stem = model.name.substr(0, model.name.rfind('.'));
    if (!name.empty() && name != mixamo_take_name) metadata.names.push_back(name);
    if (clips.size() <= 1 || metadata.names.empty()) metadata.names.push_back(file_stem);
    if (settings == nullptr) {
        if (const auto take = name.empty() ? std::nullopt : find_take(model, name)) metadata.seconds = take->duration;
        return metadata;
    }

    TakeRange& range = metadata.range.emplace(TakeRange{*settings, find_take(model, settings->take_name)});
    if (!settings->take_name.empty() && settings->take_name != mixamo_take_name) {
        range.take_names.push_back(settings->take_name);
        if (std::ranges::count(clips, settings->take_name, &ClipSettings::take_name) == 1) {
            metadata.names.push_back(settings->take_name);
        }
    }
    range.take_names.push_back(file_stem);
    const source::ClipEdit edit = make_clip_edit(*settings, range.take.value_or(fbx::Take()));
    metadata.seconds = edit.end_seconds - edit.start_seconds;
    metadata.wrap = settings->wrap;
    metadata.events = settings->events;
    return metadata;
}

/// The match if `clip` is the range, or the take that has it; none if its length fits neither. `has_clip_name` says
/// that `clip` has the name that loading the model with its import settings gives the range.
std::optional<ClipMatch> match_range(const TakeRange& range, const ControllerTarget::Clip& clip, bool has_clip_name) {
    const fbx::Take take = range.take.value_or(fbx::Take{.duration = clip.seconds});
    const double frame_seconds = 1 / (take.frame_rate > 0 ? take.frame_rate : default_frame_rate);
    source::ClipEdit edit = make_clip_edit(range.settings, take);
    if (std::abs(clip.seconds - (edit.end_seconds - edit.start_seconds)) < frame_seconds / 2) {
        // A clip can have these settings already only if there is a model that it could have been loaded from.
        const bool is_edited = has_clip_name && range.take;
        if (is_edited || (!edit.is_mirrored && edit.cycle_offset == 0)) return ClipMatch{&clip};
        edit.start_seconds = 0;
        edit.end_seconds = clip.seconds;
        return ClipMatch{&clip, edit};
    }
    const double tolerance = length_tolerance_frames * frame_seconds;
    const bool is_take =
        range.take ? std::abs(clip.seconds - take.duration) < tolerance : edit.end_seconds < clip.seconds + tolerance;
    return is_take ? std::optional(ClipMatch{&clip, edit}) : std::nullopt;
}

ClipMatch find_range(const ClipMetadata& metadata, std::span<const std::string> names, const ClipFinder& finder) {
    const TakeRange& range = *metadata.range;
    const ControllerTarget::Clip* same_name_clip = finder.find(names.front());
    const std::optional<ClipMatch> same_name_match =
        same_name_clip != nullptr ? match_range(range, *same_name_clip, true) : std::nullopt;
    if (same_name_match && !same_name_match->edit) return *same_name_match;
    for (const std::span<const std::string> candidate_names : {std::span<const std::string>(range.take_names), names}) {
        for (const std::string& name : candidate_names) {
            const ControllerTarget::Clip* clip = finder.find(name);
            if (const auto match = clip != nullptr ? match_range(range, *clip, clip == same_name_clip) : std::nullopt)
                return *match;
        }
    }
    return {};
}

}  // namespace

ClipMetadata read_clip_metadata(const Document* file, int64_t file_id, const ControllerTarget* target) {
    if (file == nullptr) return {};
    if (file->is_model)
        return with_context([&] { return read_take_metadata(*file, file_id, target); }, "{}.meta", file->name);
    const Yaml clip = file->find_object(file_id, "AnimationClip");
    return clip ? with_context([&] { return read_anim_metadata(clip); }, "the clip in {}", file->name) : ClipMetadata();
}

ClipMatch find_matching_clip(const ClipMetadata& metadata, std::span<const std::string> names,
                             const ClipFinder& finder) {
    ClipMatch match = metadata.range ? find_range(metadata, names, finder) : ClipMatch();
    if (match.clip != nullptr) return match;
    for (const std::string& name : names) {
        const ControllerTarget::Clip* clip = finder.find(name);
        if (clip == nullptr) continue;
        if (!metadata.length_tolerance ||
            std::abs(clip->seconds - metadata.seconds.value_or(0)) <= *metadata.length_tolerance) {
            return {clip};
        }
        if (match.rejected == nullptr) match.rejected = clip;
    }
    return match;
}

ClipMatch match_chosen_clip(const ClipMetadata& metadata, const ControllerTarget::Clip& clip) {
    if (!metadata.range) return {&clip};
    return match_range(*metadata.range, clip,
                       normalize_clip_name(clip.name) == normalize_clip_name(metadata.names.front()))
        .value_or(ClipMatch{&clip});
}

}  // namespace kineo::formats::unity
