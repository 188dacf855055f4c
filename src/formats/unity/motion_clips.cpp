#include "formats/unity/motion_clips.h"

#include <algorithm>
#include <cmath>

#include "kineo/core/limits.h"

namespace kineo::formats::unity {

MotionClipResolver::MotionClipResolver(Project& project, const ClipBinding& binding, UnityAssetResolver find_asset)
    : project_(project), binding_(binding), finder_(binding), sprite_builder_(std::move(find_asset)) {
    if (!binding.target) return;
    for (const ControllerTarget::Clip& clip : binding.target->clips) name_use_counts_.emplace(clip.name, 1);
}

std::string MotionClipResolver::make_unique_name(const std::string& base_name) {
    size_t& use_count = name_use_counts_[base_name];
    if (use_count++ == 0) return base_name;
    while (true) {
        std::string name = fmt::format("{} ({})", base_name, use_count);
        if (name_use_counts_.emplace(name, 1).second) return name;
        ++use_count;
    }
}

MotionClipResolver::MotionRecord& MotionClipResolver::get_or_add_record(const Reference& motion, const Document* file,
                                                                        const std::string& label) {
    const auto [entry, is_new] = motions_.try_emplace({file != nullptr ? file->guid : motion.guid, motion.file_id});
    MotionRecord& record = entry->second;
    if (is_new) {
        record.metadata = read_clip_metadata(file, motion.file_id, binding_.target ? &*binding_.target : nullptr);
        const bool has_name = !record.metadata.names.empty() && !record.metadata.names[0].empty();
        record.name = make_unique_name(has_name ? record.metadata.names[0] : label);
        // A target's names are unique, so the second "Run" is likely to be its "Run (2)".
        std::vector<std::string>& names = record.metadata.names;
        const size_t occurrence_count = has_name ? ++motion_name_counts_[names[0]] : 1;
        if (occurrence_count > 1) names.insert(names.begin(), fmt::format("{} ({})", names[0], occurrence_count));
    }
    return record;
}

std::optional<std::string> MotionClipResolver::find_renamed_clip(const MotionRecord& record, const std::string& guid,
                                                                 std::span<const std::string> names) const {
    for (const std::string& name : {guid, record.name}) {
        if (std::optional<std::string> renamed = finder_.find_renamed_clip(name)) return renamed;
    }
    for (const std::string& name : names) {
        if (std::optional<std::string> renamed = finder_.find_renamed_clip(name)) return renamed;
    }
    return std::nullopt;
}

/// Also registers the returned clip.
std::optional<std::string> MotionClipResolver::bind_clip(MotionRecord& record, const std::string& guid,
                                                         const std::string& state) {
    std::vector<std::string> names = record.metadata.names;
    if (!state.empty()) names.push_back(state);
    if (std::optional<std::string> renamed = find_renamed_clip(record, guid, names)) {
        if (const ControllerTarget::Clip* clip = finder_.find(*renamed)) {
            return use_target_clip(record, match_chosen_clip(record.metadata, *clip));
        }
        register_clip(*renamed, record.metadata);
        return renamed;
    }
    const ClipMatch match = find_matching_clip(record.metadata, names, finder_);
    if (match.clip != nullptr) return use_target_clip(record, match);
    if (match.rejected != nullptr) {
        project_.warn("these motions are not bound to the model's clips of their names, whose lengths differ",
                      fmt::format(R"("{}" ({:.3g} s; clip "{}" has {:.3g} s))", record.name,
                                  record.metadata.seconds.value_or(0), match.rejected->name, match.rejected->seconds));
    }
    return std::nullopt;
}

/// Registers and returns the clip of `match`, or one that is derived from it.
std::string MotionClipResolver::use_target_clip(MotionRecord& record, const ClipMatch& match) {
    const ControllerTarget::Clip& clip = *match.clip;
    const bool can_derive = binding_.target->accepts_derived_clips;
    if (match.edit && !can_derive) {
        project_.warn("the range, mirror and cycle offset of these motions are left out: use load_controller_for",
                      fmt::format("\"{}\"", record.name));
    }
    // A clip that a derived one replaces can be played only as a copy.
    if (!can_derive || (!match.edit && !derived_names_.contains(clip.name))) {
        register_clip(clip.name, record.metadata);
        return clip.name;
    }
    const auto [entry, is_new] = record.derived_names.try_emplace(clip.name);
    std::string& name = entry->second;
    if (!is_new) return name;

    // As in Unity, a range that is named after its take replaces the take, unless another motion plays that.
    const bool replaces_source = match.edit && record.metadata.names[0] == clip.name && !timings_.contains(clip.name);
    name = replaces_source ? clip.name : record.name;
    if (timings_.contains(name)) name = make_unique_name(name);
    const source::ClipEdit edit = match.edit.value_or(source::ClipEdit{.end_seconds = clip.seconds});
    derived_clips_.push_back({name, clip.name, edit});
    derived_names_.insert(name);
    add_spec_clip(name, edit.end_seconds - edit.start_seconds, record.metadata, {});
    return name;
}

std::optional<std::string> MotionClipResolver::add_mirrored_clip(const std::string& clip) {
    if (!binding_.target || !binding_.target->accepts_derived_clips) return std::nullopt;
    const bool is_derived = derived_names_.contains(clip);
    const ControllerTarget::Clip* target_clip = finder_.find(clip);
    // A clip that shows nothing is its own mirror image.
    if (!is_derived && (target_clip == nullptr || target_clip->name != clip)) return clip;

    const auto [entry, is_new] = mirrored_names_.try_emplace(clip);
    if (!is_new) return entry->second;
    const std::string& name = entry->second = make_unique_name(clip + " mirrored");
    const Timing timing = timings_.at(clip);
    derived_clips_.push_back({name, clip, {.end_seconds = timing.seconds, .is_mirrored = true}, is_derived});
    timings_.emplace(name, timing);
    spec::Clip copy = *std::ranges::find(clips_, clip, &spec::Clip::name);
    copy.name = name;
    clips_.push_back(std::move(copy));
    return name;
}

bool MotionClipResolver::add_sprite_clip(const Yaml& clip, const MotionRecord& record) {
    const Result<size_t> clip_index = catch_to_result([&] { return sprite_builder_.add(clip); });
    if (!clip_index) {
        project_.warn("these sprite clips show nothing",
                      fmt::format("\"{}\" ({})", record.name, clip_index.error().message));
        return false;
    }
    sprite_names_.push_back(record.name);
    timings_.emplace(record.name, Timing{record.metadata.seconds.value_or(1), record.metadata.wrap});
    return true;
}

void MotionClipResolver::register_clip(const std::string& name, const ClipMetadata& metadata) {
    const ControllerTarget::Clip* target_clip = finder_.find(name);
    if (target_clip != nullptr && target_clip->name == name) {
        add_spec_clip(name, target_clip->seconds, metadata, target_clip->events);
    } else {
        add_spec_clip(name, std::clamp(metadata.seconds.value_or(1), 0.0, limits::max_clip_seconds), metadata, {});
    }
}

/// Leaves out the events that are among `existing_events`, as those of a model that was loaded with its .meta file are.
void MotionClipResolver::add_spec_clip(const std::string& name, double seconds, const ClipMetadata& metadata,
                                       std::span<const Event> existing_events) {
    if (!timings_.emplace(name, Timing{seconds, metadata.wrap}).second) return;
    spec::Clip& clip = clips_.emplace_back(spec::Clip{name, seconds, metadata.wrap, metadata.events});
    for (Event& event : clip.events) event.seconds *= seconds;
    std::multimap<std::string_view, double> existing_times;
    for (const Event& event : existing_events) existing_times.emplace(event.name, event.seconds);
    std::erase_if(clip.events, [&](const Event& event) {
        constexpr double tolerance_seconds = 1e-3;
        const auto [first, last] = existing_times.equal_range(event.name);
        return std::any_of(
            first, last, [&](const auto& entry) { return std::abs(entry.second - event.seconds) < tolerance_seconds; });
    });
}

std::string MotionClipResolver::resolve_clip(const Reference& motion, const Document* file, const std::string& label,
                                             bool is_state) {
    MotionRecord& record = get_or_add_record(motion, file, label);
    if (const std::optional<std::string> clip = bind_clip(record, motion.guid, is_state ? label : "")) return *clip;
    if (std::exchange(record.has_clip, true)) return record.name;
    // The same motion may have found a clip by the name of another state.
    if (derived_names_.contains(record.name)) return record.name;

    if (record.metadata.names.empty()) {
        project_.warn(fmt::format("these motions' files were not {}, so each shows nothing and lasts a second",
                                  project_.is_unreadable(motion.guid) ? "read" : "found"),
                      fmt::format("\"{}\"", record.name));
    } else if (binding_.target) {
        project_.warn("the model has no clip for these motions, which show nothing",
                      fmt::format("\"{}\"", record.name));
    } else if (const Yaml clip = file->find_object(motion.file_id, "AnimationClip"); has_sprite_curve(clip)) {
        if (add_sprite_clip(clip, record)) return record.name;
    }
    register_clip(record.name, record.metadata);
    return record.name;
}

std::string MotionClipResolver::add_blank_clip(const std::string& clip) {
    const Timing timing = timings_.at(clip);
    std::string name = make_unique_name("blank " + clip);
    register_clip(name, {.seconds = timing.seconds, .wrap = timing.wrap});
    return name;
}

void MotionClipResolver::finish(ControllerFile& file) && {
    file.spec.clips = std::move(clips_);
    file.derived_clips = std::move(derived_clips_);
    finder_.warn_about_unused_bindings(file.warnings);
    if (sprite_names_.empty()) return;
    source::Sprites& sprites = file.sprites.emplace(std::move(sprite_builder_).finish());
    for (size_t clip = 0; clip < sprite_names_.size(); ++clip) sprites.clips[clip].name = sprite_names_[clip];
    for (std::string& warning : std::exchange(sprites.warnings, {})) file.warnings.push_back(std::move(warning));
}

}  // namespace kineo::formats::unity
