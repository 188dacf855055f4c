#include "load/unity_import_settings.h"

#include <map>

#include "cook/clip_edit.h"
#include "formats/unity/import_settings.h"
#include "kineo/formats/fbx.h"
#include "support/checks.h"

namespace kineo {
namespace {

using formats::fbx::Take;
using formats::unity::ClipSettings;

size_t count_clip_keys(const source::Clip& clip) {
    size_t count = 0;
    for (const source::NodeTrack& track : clip.node_tracks) {
        count += track.translation.times.size() + track.rotation.times.size() + track.scale.times.size();
    }
    for (const source::MorphTrack& track : clip.morph_tracks) count += track.weight.times.size();
    return count;
}

source::Clip cut_clip_from_take(const source::Model& model, const source::Clip& take_clip, const ClipSettings& settings,
                                std::span<const Take> takes, std::vector<std::string>& warnings) {
    const size_t take_index = take_clip.source_index.value_or(takes.size());
    const Take take = take_index < takes.size()
                          ? takes[take_index]
                          : Take{.duration = take_clip.duration, .frame_rate = take_clip.frame_rate};
    source::Clip clip = cooking::apply_clip_edit(model, take_clip, make_clip_edit(settings, take), warnings);
    if (!settings.name.empty()) clip.name = settings.name;
    clip.wrap = settings.wrap;
    clip.has_explicit_wrap = true;
    for (const Event& event : settings.events) {
        clip.events.push_back({event.name, std::min(event.seconds, 1.0) * clip.duration});
    }
    return clip;
}

}  // namespace

void apply_unity_import_settings(source::Model& model, std::span<const std::byte> meta, std::span<const Take> takes) {
    formats::unity::require_utf8_text(meta);
    if (!formats::unity::has_model_importer(meta) || model.clips.empty()) return;
    const std::vector<formats::unity::YamlObject> objects = formats::unity::parse_yaml(meta);

    std::map<std::string_view, size_t> take_indices{{"", 0}};
    for (size_t index = 0; index < model.clips.size(); ++index) take_indices.emplace(model.clips[index].name, index);
    std::vector<bool> is_used(model.clips.size());
    std::vector<source::Clip> clips;
    std::vector<std::string> warnings;
    size_t key_count = 0;
    for (const ClipSettings& settings : read_clip_settings(objects.front()["ModelImporter"])) {
        // Exporting a model again may rename its only take.
        const auto take = take_indices.find(model.clips.size() == 1 ? std::string_view() : settings.take_name);
        if (take == take_indices.end()) {
            warnings.push_back(fmt::format(R"(clip "{}" of the .meta file is skipped: there is no take "{}")",
                                           settings.name, settings.take_name));
            continue;
        }
        is_used[take->second] = true;
        const auto cut_clip = [&] {
            return cut_clip_from_take(model, model.clips[take->second], settings, takes, warnings);
        };
        clips.push_back(with_context(cut_clip, "clip \"{}\"", settings.name));
        check_limit(key_count += count_clip_keys(clips.back()), limits::max_key_count, "keys");
    }
    if (!clips.empty()) {
        for (size_t index = 0; index < is_used.size(); ++index) {
            if (is_used[index]) continue;
            warnings.push_back(fmt::format("take \"{}\" is skipped: no clip of the .meta file uses the take",
                                           model.clips[index].name));
        }
        model.clips = std::move(clips);
        value_or_throw(source::validate(model));
    }
    std::ranges::move(warnings, std::back_inserter(model.warnings));
}

void apply_unity_meta_file(const std::filesystem::path& path, std::span<const std::byte> model_bytes,
                           const FileReadCallback& on_read, source::Model& model) {
    const std::filesystem::path meta_path = std::filesystem::path(path) += ".meta";
    if (std::error_code ignored; !std::filesystem::is_regular_file(meta_path, ignored)) return;
    const std::vector<std::byte> meta = value_or_throw(read_file(meta_path, on_read));
    const bool has_takes = !model.clips.empty() && formats::is_fbx(model_bytes);
    const std::vector<Take> takes = has_takes ? formats::fbx::read_takes(model_bytes) : std::vector<Take>();
    with_context([&] { apply_unity_import_settings(model, meta, takes); }, "{}", meta_path.filename().string());
}

}  // namespace kineo
