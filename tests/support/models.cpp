#include "support/models.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "kineo/source/evaluate.h"
#include "support/unwrap.h"

namespace kineo::test {
namespace {

/// Leaves the curve empty, or gives it one key, or 31 of a sine.
template <class T, class GetValue>
void fill_random_curve(source::Curve<T>& curve, double animated_probability, Rng& rng, const GetValue& get_value) {
    const double choice = rng.next_uniform(0, 1);
    const double rate = rng.next_uniform(1, 6);
    const double phase = rng.next_uniform(0, 6);
    if (choice < animated_probability) {
        for (int frame = 0; frame <= 30; ++frame)
            curve.add(frame / 30.0, get_value(std::sin(rate * frame / 30 + phase)));
    } else if (choice < animated_probability + 0.15) {
        curve.add(0, get_value(std::sin(phase)));
    }
}

/// For each joint, its node. Nodes keep their names, which `make_random_rig` makes unique.
std::vector<size_t> map_joints_to_nodes(const source::Model& model, const Skeleton& skeleton) {
    std::vector<size_t> nodes;
    for (const Joint& joint : skeleton.get_joints()) {
        const auto match = std::ranges::find_if(model.nodes, [&](const source::Node& node) {
            return node.name == joint.name && node.source_index == joint.source_index;
        });
        nodes.push_back(match - model.nodes.begin());
    }
    return nodes;
}

/// Keeps the larger, and a NaN above all.
void update_max_error(double& max_error, double error) {
    if (std::isnan(error) || error > max_error) max_error = error;
}

}  // namespace

source::Model make_random_rig(const RigOptions& options, Rng& rng) {
    source::Model model;
    for (uint32_t joint = 0; joint < options.joint_count; ++joint) {
        source::Transform rest{rng.next_vector(0.1), rng.next_rotation(3.14)};
        if (options.has_scale && joint % 5 == 2) rest.scale = 1.0 + rng.next_vector(0.2);
        if (options.has_scale && joint % 11 == 3) rest.scale.y *= -1;
        std::optional<uint32_t> parent;
        if (joint >= options.root_count)
            parent = joint - 1 - rng.next_index(std::min<size_t>(options.max_parent_distance, joint));
        model.add_joint(fmt::format("joint {}", joint), parent, rest);
    }
    return model;
}

source::Clip make_random_clip(const source::Model& model, Rng& rng) {
    source::Clip clip{.name = "random", .duration = 1};
    for (uint32_t node = 0; node < model.nodes.size(); ++node) {
        const source::Transform& rest = model.nodes[node].rest;
        const glm::dvec3 axis = glm::normalize(rng.next_vector(1));
        source::NodeTrack& track = clip.node_tracks.emplace_back(source::NodeTrack{node});
        fill_random_curve(track.rotation, 0.7, rng,
                          [&](double x) { return rest.rotation * glm::angleAxis(0.6 * x, axis); });
        fill_random_curve(track.translation, 0.2, rng, [&](double x) { return rest.translation + axis * (0.05 * x); });
        fill_random_curve(track.scale, 0.1, rng, [&](double x) { return rest.scale + axis * (0.1 * x); });
    }
    for (uint32_t instance = 0; instance < model.instances.size(); ++instance) {
        for (uint32_t morph = 0; morph < model.meshes[model.instances[instance].mesh].morphs.size(); ++morph) {
            source::MorphTrack& track = clip.morph_tracks.emplace_back(source::MorphTrack{instance, morph});
            fill_random_curve(track.weight, 0.6, rng, [](double x) { return 0.5 + 0.5 * x; });
        }
    }
    return clip;
}

void add_random_mesh(source::Model& model, size_t vertices, size_t influences, size_t morphs, Rng& rng) {
    std::vector<uint32_t> joints(model.nodes.size());
    std::iota(joints.begin(), joints.end(), 0);
    const std::vector<glm::dmat4> world = source::compute_world_matrices(model, source::make_rest_pose(model));

    source::Mesh mesh{.morphs = std::vector<source::Morph>(morphs)};
    for (uint32_t vertex = 0; vertex < vertices; ++vertex) {
        const uint32_t first_joint = rng.next_index(joints.size());
        mesh.positions.emplace_back(glm::dvec3(world[first_joint][3]) + rng.next_vector(0.1));
        mesh.normals.emplace_back(glm::normalize(rng.next_vector(1)));
        mesh.tangents.emplace_back(glm::normalize(glm::cross(mesh.normals.back(), Vec3(rng.next_vector(1)))), 1);
        for (uint32_t count = 1 + rng.next_index(influences); count-- > 0;) {
            mesh.influences.push_back(
                {joints[(first_joint + count) % joints.size()], static_cast<float>(rng.next_uniform(0.1, 1))});
        }
        mesh.influence_ends.push_back(static_cast<uint32_t>(mesh.influences.size()));
        for (source::Morph& morph : mesh.morphs) {
            if (rng.next_index(4) != 0) continue;
            morph.vertices.push_back(vertex);
            morph.positions.emplace_back(rng.next_vector(0.02));
        }
    }
    model.instances.push_back({.mesh = static_cast<uint32_t>(model.meshes.size()),
                               .bindings = model.bind_at_rest(joints),
                               .morph_weights = std::vector(morphs, 0.25)});
    model.meshes.push_back(std::move(mesh));
}

Character cook_or_throw(const source::Model& model, const CookOptions& options) {
    return unwrap(cook(model, options));
}

double compute_max_clip_error(const source::Model& model, const Character& character, size_t clip,
                              std::span<const double> times) {
    const std::vector<size_t> nodes = map_joints_to_nodes(model, character.skeleton);
    Pose pose(character.skeleton);
    ModelPose matrices(character.skeleton);
    double max_error = 0;
    for (const double time : times) {
        const source::Pose reference_pose = source::evaluate_pose(model, model.clips[clip], time);
        const std::vector<glm::dmat4> world = source::compute_world_matrices(model, reference_pose);
        sample(character.clips[clip], time, pose);
        to_model_space(character.skeleton, pose, matrices);
        for (size_t joint = 0; joint < nodes.size(); ++joint) {
            update_max_error(
                max_error, glm::distance(glm::dvec3(matrices.get_position(joint)), glm::dvec3(world[nodes[joint]][3])));
        }

        const std::vector<Vec3> vertices = compute_deformed_positions(character, pose);
        auto vertex = vertices.begin();
        for (size_t instance = 0; instance < model.instances.size(); ++instance) {
            const std::vector<glm::dvec3> expected =
                source::compute_deformed_positions(model, instance, reference_pose, world);
            for (const uint32_t source : character.meshes[model.instances[instance].mesh].source_vertices) {
                update_max_error(max_error, glm::distance(glm::dvec3(*vertex++), expected[source]));
            }
        }
    }
    return max_error;
}

std::vector<double> make_sample_times(double duration, size_t count) {
    std::vector<double> times(count);
    for (size_t index = 0; index < count; ++index) {
        times[index] = duration * static_cast<double>(index) / static_cast<double>(count - 1);
    }
    return times;
}

}  // namespace kineo::test
