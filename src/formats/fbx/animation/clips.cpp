#include "formats/fbx/animation/clips.h"

#include <algorithm>

#include "formats/fbx/animation/node_motion.h"
#include "formats/fbx/animation/visibility.h"
#include "kineo/core/bounds.h"
#include "kineo/source/evaluate.h"

namespace kineo::formats::fbx {
namespace {

/// The translation tolerance of each node, in its parent's units.
std::vector<double> compute_translation_tolerances(const source::Model& model) {
    const std::vector<glm::dmat4> world = source::compute_world_matrices(model, source::make_rest_pose(model));
    std::vector<Bounds> mesh_bounds(model.meshes.size());
    for (size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        for (const Vec3 position : model.meshes[mesh].positions) mesh_bounds[mesh].add(position);
    }
    Bounds bounds;
    for (const glm::dmat4& matrix : world) bounds.add(Vec3(matrix[3]));
    for (const source::MeshInstance& instance : model.instances) {
        const source::Binding& first = instance.bindings.front();
        bounds.add(mesh_bounds[instance.mesh].get_transformed(Mat3x4::from(world[first.node] * first.inverse_bind)));
    }
    // A single node has no extent, so 1 m is assumed.
    const double tolerance_meters = tolerance::relative_translation * (bounds.size() > 0 ? bounds.size() : 1);

    std::vector<double> tolerances;
    for (const source::Node& node : model.nodes) {
        const glm::dmat3 axes = node.parent ? glm::dmat3(world[*node.parent]) : glm::dmat3(1);
        // A clip may bring back to full size what is shrunk at rest.
        tolerances.push_back(tolerance_meters /
                             std::max({1.0, glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])}));
    }
    return tolerances;
}

/// Returns whether the node has keys.
bool add_tracks(const NodeMotion& motion, const RigNode& node, double translation_tolerance, Budget& budget,
                source::Clip& clip) {
    const auto add_track = [&](source::NodeTrack track) {
        if (track.translation.empty() && track.rotation.empty() && track.scale.empty()) return;
        budget.consume_memory<source::NodeTrack>(1);
        clip.node_tracks.push_back(std::move(track));
    };
    source::NodeTrack transform_track = motion.fit_track(clip.duration, translation_tolerance, budget);
    transform_track.node = node.transform_node;
    source::NodeTrack scale_track{node.scale_node};
    if (node.scale_node != node.transform_node) std::swap(transform_track.scale, scale_track.scale);
    add_track(std::move(transform_track));
    add_track(std::move(scale_track));
    return motion.has_keys();
}

}  // namespace

double read_frame_rate(const Properties& settings) {
    constexpr double ntsc_factor = 1000.0 / 1001;
    constexpr int64_t custom_time_mode = 14;
    constexpr std::array<double, 19> rates_by_time_mode{30,
                                                        120,
                                                        100,
                                                        60,
                                                        50,
                                                        48,
                                                        30,
                                                        30,
                                                        30 * ntsc_factor,
                                                        30 * ntsc_factor,
                                                        25,
                                                        24,
                                                        1000,
                                                        24 * ntsc_factor,
                                                        0,
                                                        96,
                                                        72,
                                                        60 * ntsc_factor,
                                                        120 * ntsc_factor};
    const int64_t mode = settings.get_integer("TimeMode", custom_time_mode);
    if (mode != custom_time_mode)
        return static_cast<size_t>(mode) < rates_by_time_mode.size() ? rates_by_time_mode[mode] : 0;
    const double rate = settings.get_number("CustomFrameRate");
    return rate > 0 && rate < 1e6 ? rate : 0;
}

void add_clips(Scene& scene, std::span<const AnimationStack> stacks, const Rig& rig, const MeshSources& meshes,
               source::Model& model) {
    const std::vector<double> tolerances = compute_translation_tolerances(model);
    const double rate = read_frame_rate(scene.settings);
    std::vector<bool> has_keys_by_clip;
    for (uint32_t index = 0; index < stacks.size(); ++index) {
        const AnimationStack& stack = stacks[index];
        source::Clip clip{.name = std::string(stack.get_name()),
                          .duration = stack.get_timeline().duration,
                          .frame_rate = rate,
                          .source_index = index};
        bool has_keys = false;
        for (const RigNode& node : rig.nodes) {
            const auto add_node_tracks = [&] {
                return add_tracks(NodeMotion(rig, node, &stack, scene.budget), node, tolerances[node.transform_node],
                                  scene.budget, clip);
            };
            has_keys |= with_context(add_node_tracks, R"(clip "{}", node "{}")", clip.name, node.object->name);
        }
        scene.budget.consume_steps(model.instances.size());
        for (uint32_t instance = 0; instance < model.instances.size(); ++instance) {
            for (const BlendShapeChannel& channel : meshes.channels[model.instances[instance].mesh]) {
                has_keys |= with_context([&] { return add_tracks(channel, instance, stack, scene.budget, clip); },
                                         R"(clip "{}", blend shape "{}")", clip.name, channel.object->name);
            }
        }
        model.clips.push_back(std::move(clip));
        has_keys_by_clip.push_back(has_keys);
    }
    const std::vector<bool> changes_visibility = add_visibility(scene, stacks, rig, meshes.instances, model);
    std::erase_if(model.clips, [&](const source::Clip& clip) {
        return !has_keys_by_clip[*clip.source_index] && !changes_visibility[*clip.source_index];
    });
}

}  // namespace kineo::formats::fbx
