#include "render/crowd/visibility.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "skeletal/packed_clip.h"

namespace kineo::render {
namespace {

/// Ascending times between which every weight of `clip` is linear: those of its samples, and just before each jump.
std::vector<double> get_breakpoints(const Clip& clip) {
    const detail::SampleTimes& times = clip.get_packed().times;
    const uint32_t interval_count = times.last_interval + 1;
    std::vector<double> breakpoints{0};
    for (uint32_t index = 1; index <= interval_count; ++index) {
        const double seconds = times.table.empty() ? times.duration * index / interval_count : times.table[index];
        if (seconds == breakpoints.back()) breakpoints.back() = std::nextafter(seconds, 0.0);
        breakpoints.push_back(seconds);
    }
    return breakpoints;
}

/// Appends the toggles of `clip` to each of `tracks`, which are those of the pose's morph weights `morphs`.
void append_toggles(const Clip& clip, std::span<const uint32_t> morphs, Pose& pose, std::span<VisibilityTrack> tracks) {
    for (VisibilityTrack& track : tracks) track.toggles.emplace_back();
    std::vector<float> previous_weights(morphs.size());
    double previous_seconds = 0;
    for (const double seconds : get_breakpoints(clip)) {
        sample(clip, seconds, pose);
        for (size_t index = 0; index < morphs.size(); ++index) {
            const float weight = pose.morph_weights()[morphs[index]];
            const float previous = std::exchange(previous_weights[index], weight);
            if ((weight >= hiding_weight_threshold) == (previous >= hiding_weight_threshold)) continue;
            const double fraction = (hiding_weight_threshold - previous) / (weight - previous);
            tracks[index].toggles.back().push_back(static_cast<float>(std::lerp(previous_seconds, seconds, fraction)));
        }
        previous_seconds = seconds;
    }
}

/// Points `instance` at copies of the skinning matrices that its mesh uses, appended to `entries`.
void copy_matrices(const Mesh& mesh, MeshInstance& instance, std::vector<SkinEntry>& entries) {
    std::map<uint32_t, uint32_t> matrix_remap;
    for (const uint32_t binding : mesh.blocks.bindings) {
        if (!matrix_remap.try_emplace(binding, static_cast<uint32_t>(entries.size())).second) continue;
        const SkinEntry entry = entries[instance.matrices[binding]];
        entries.push_back(entry);
    }
    for (const auto& [binding, matrix] : matrix_remap) instance.matrices[binding] = matrix;
}

}  // namespace

bool VisibilityTrack::is_hidden(size_t clip_index, double seconds) const {
    const std::vector<float>& times = toggles[clip_index];
    return (std::ranges::upper_bound(times, static_cast<float>(seconds)) - times.begin()) % 2 == 1;
}

std::vector<VisibilityTrack> extract_visibility_tracks(Character& character, std::vector<SkinEntry>& entries) {
    std::vector<MeshInstance*> instances;
    std::vector<uint32_t> morphs;
    for (MeshInstance& instance : character.instances) {
        if (const std::optional<uint32_t> morph = std::exchange(instance.hiding_morph, std::nullopt)) {
            instances.push_back(&instance);
            morphs.push_back(*morph);
        }
    }
    if (morphs.empty()) return {};

    std::vector<VisibilityTrack> candidates(morphs.size());
    Pose pose(character.skeleton);
    for (const Clip& clip : character.clips) append_toggles(clip, morphs, pose, candidates);

    std::vector<VisibilityTrack> tracks;
    for (size_t index = 0; index < candidates.size(); ++index) {
        VisibilityTrack& track = candidates[index];
        if (std::ranges::all_of(track.toggles, [](const std::vector<float>& times) { return times.empty(); })) continue;
        track.first_matrix = static_cast<uint32_t>(entries.size());
        copy_matrices(character.meshes[instances[index]->mesh], *instances[index], entries);
        track.matrix_count = static_cast<uint32_t>(entries.size()) - track.first_matrix;
        tracks.push_back(std::move(track));
    }
    return tracks;
}

}  // namespace kineo::render
