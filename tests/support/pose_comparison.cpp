#include "support/pose_comparison.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "kineo/source/evaluate.h"

namespace kineo::test {
namespace {

using Points = std::vector<glm::dvec3>;

/// Each node's origin and the tips of its axes.
Points list_node_points(std::span<const glm::dmat4> world) {
    Points points;
    for (const glm::dmat4& matrix : world) {
        for (int axis = 0; axis < 4; ++axis) points.emplace_back(axis < 3 ? matrix[3] + matrix[axis] * 0.1 : matrix[3]);
    }
    return points;
}

/// For each instance that has triangles, their corners in drawing order.
std::vector<Points> list_triangle_corners(const source::Model& model, const source::Pose& pose,
                                          std::span<const glm::dmat4> world) {
    std::vector<Points> instances;
    for (size_t instance = 0; instance < model.instances.size(); ++instance) {
        const source::Mesh& mesh = model.meshes[model.instances[instance].mesh];
        if (mesh.indices.empty()) continue;
        const Points positions = source::compute_deformed_positions(model, instance, pose, world);
        Points& points = instances.emplace_back();
        for (const uint32_t vertex : mesh.indices) points.push_back(positions[vertex]);
    }
    return instances;
}

double compute_max_distance(const Points& expected, const Points& actual) {
    if (expected.size() != actual.size()) return INFINITY;
    double max_distance = 0;
    for (size_t index = 0; index < expected.size(); ++index)
        max_distance = std::max(max_distance, glm::distance(expected[index], actual[index]));
    return max_distance;
}

/// The index that `write_glb` gives each node. It assumes that the model has its retained file's last node.
std::vector<size_t> compute_file_indices(const source::Model& model) {
    const auto is_retained = [&](const source::Node& node) {
        return node.origin.file && node.origin.file == model.retained_file;
    };
    size_t next_index = 0;
    for (const source::Node& node : model.nodes) {
        if (is_retained(node)) next_index = std::max(next_index, size_t{node.origin.index} + 1);
    }
    std::vector<size_t> indices;
    indices.reserve(model.nodes.size());
    for (const source::Node& node : model.nodes)
        indices.push_back(is_retained(node) ? node.origin.index : next_index++);
    return indices;
}

void expect_same_pose(const source::Model& expected, const source::Pose& expected_pose, const source::Model& actual,
                      const source::Pose& actual_pose, double tolerance) {
    const auto expected_world = source::compute_world_matrices(expected, expected_pose);
    const auto actual_world = source::compute_world_matrices(actual, actual_pose);
    const std::vector<size_t> file_indices = compute_file_indices(expected);
    std::map<size_t, glm::dmat4> by_file_index;
    for (size_t node = 0; node < actual.nodes.size(); ++node) {
        if (const auto index = actual.nodes[node].source_index) by_file_index[*index] = actual_world[node];
    }
    std::vector<glm::dmat4> in_file_order(expected_world.size(), glm::dmat4(0));
    for (size_t node = 0; node < in_file_order.size(); ++node) {
        if (by_file_index.contains(file_indices[node])) in_file_order[node] = by_file_index[file_indices[node]];
    }
    EXPECT_LE(compute_max_distance(list_node_points(expected_world), list_node_points(in_file_order)), tolerance);

    const std::vector<Points> expected_corners = list_triangle_corners(expected, expected_pose, expected_world);
    const std::vector<Points> actual_corners = list_triangle_corners(actual, actual_pose, actual_world);
    ASSERT_EQ(expected_corners.size(), actual_corners.size());
    for (size_t instance = 0; instance < expected_corners.size(); ++instance) {
        double min_distance = INFINITY;
        for (const Points& candidate : actual_corners)
            min_distance = std::min(min_distance, compute_max_distance(expected_corners[instance], candidate));
        EXPECT_LE(min_distance, tolerance) << "mesh instance " << instance;
    }
}

}  // namespace

void expect_same_poses(const source::Model& expected, const source::Model& actual, double tolerance) {
    ASSERT_GE(actual.nodes.size(), expected.nodes.size());
    ASSERT_EQ(actual.clips.size(), expected.clips.size());
    expect_same_pose(expected, source::make_rest_pose(expected), actual, source::make_rest_pose(actual), tolerance);
    for (size_t index = 0; index < expected.clips.size(); ++index) {
        const source::Clip& clip = expected.clips[index];
        EXPECT_FLOAT_EQ(static_cast<float>(actual.clips[index].duration), static_cast<float>(clip.duration));
        // Uneven fractions fall between keys. The last is past the end of both clips, however that was rounded.
        for (const double fraction : {0.0, 0.0617, 0.1931, 0.3373, 0.4909, 0.5237, 0.6811, 0.8123, 0.9719, 1.1}) {
            const double seconds = fraction * clip.duration;
            SCOPED_TRACE(testing::Message() << "clip \"" << clip.name << "\" at " << seconds << " s");
            expect_same_pose(expected, source::evaluate_pose(expected, clip, seconds), actual,
                             source::evaluate_pose(actual, actual.clips[index], seconds), tolerance);
        }
    }
}

}  // namespace kineo::test
