#include "render/crowd/impostor_frames.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kineo/skeletal/skin_bounds.h"

namespace kineo::render {
namespace {

constexpr double max_frame_rate = 24;
/// The budget of all clips together. If they need more, each is reduced in proportion.
constexpr double max_interval_count = 768;
/// How far the fastest part may move from one frame to the next.
constexpr double max_texels_per_frame = 2;

/// A vertex that is sampled to estimate a clip's speed.
struct SampleVertex {
    Vec3 position;
    uint32_t matrix;
};

std::vector<SampleVertex> select_sample_vertices(const CrowdRig& rig) {
    constexpr uint32_t samples_per_mesh = 128;
    std::vector<SampleVertex> sample_vertices;
    for (const CrowdLayer& layer : rig.layers) {
        for (const MeshInstance& instance : layer.model.instances) {
            const Mesh& mesh = layer.model.meshes[instance.mesh];
            for (uint32_t vertex = 0; vertex < mesh.vertex_count; vertex += mesh.vertex_count / samples_per_mesh + 1) {
                sample_vertices.push_back(
                    {mesh.position(vertex), instance.matrices[mesh.influences(vertex).front().binding]});
            }
        }
    }
    return sample_vertices;
}

double compute_required_intervals(const CrowdRig& rig, size_t clip, std::span<const SampleVertex> sample_vertices,
                                  float texel) {
    const double duration = rig.character.clips[clip].get_duration();
    const double step_count = std::min(std::ceil(duration * max_frame_rate), max_interval_count);
    std::vector<Mat3x4> previous_matrices = rig.compute_matrices(clip, 0);
    float max_displacement = 0;
    for (int step = 1; step <= step_count; ++step) {
        std::vector<Mat3x4> next_matrices = rig.compute_matrices(clip, duration * step / step_count);
        for (const auto& [position, matrix] : sample_vertices) {
            const float displacement = glm::distance(previous_matrices[matrix].transform_point(position),
                                                     next_matrices[matrix].transform_point(position));
            max_displacement = std::max(max_displacement, displacement);
        }
        previous_matrices = std::move(next_matrices);
    }
    return step_count * std::min(max_displacement / (max_texels_per_frame * texel), 1.0);
}

}  // namespace

ImpostorFrames::ImpostorFrames(const CrowdRig& rig, float texel) : boxes(rig.layers.size()) {
    const std::vector<SampleVertex> sample_vertices = select_sample_vertices(rig);
    std::vector<double> required_intervals(rig.character.clips.size());
    for (size_t clip = 0; clip < required_intervals.size(); ++clip)
        required_intervals[clip] = compute_required_intervals(rig, clip, sample_vertices, texel);
    const double budget_fraction =
        max_interval_count /
        std::max(std::reduce(required_intervals.begin(), required_intervals.end()), max_interval_count);

    std::vector<SkinBounds> bounds;
    bounds.reserve(rig.layers.size());
    for (const CrowdLayer& layer : rig.layers) bounds.emplace_back(layer.model);
    for (size_t clip = 0; clip < required_intervals.size(); ++clip) {
        const double duration = rig.character.clips[clip].get_duration();
        const auto interval_count = static_cast<uint32_t>(std::ceil(required_intervals[clip] * budget_fraction));
        clips.push_back({static_cast<float>(duration), gpu::get_count(boxes.front()), interval_count});
        for (uint32_t frame = 0; frame <= interval_count; ++frame) {
            const std::vector<Mat3x4> matrices =
                rig.compute_matrices(clip, duration * frame / std::max(interval_count, 1u));
            palettes.insert(palettes.end(), matrices.begin(), matrices.end());
            for (size_t layer = 0; layer < boxes.size(); ++layer) {
                boxes[layer].push_back(bounds[layer].at(matrices, rig.layers[layer].morph_weights));
            }
        }
    }
}

Vec4 ImpostorFrames::compute_bounding_sphere() const {
    constexpr float padding_factor = 1.1f;
    Bounds total_bounds;
    for (const std::vector<Bounds>& layer : boxes) {
        for (const Bounds& box : layer) total_bounds.add(box);
    }
    return {total_bounds.centre(), padding_factor * total_bounds.size() / 2};
}

}  // namespace kineo::render
