#include "kineo/cook/simplify.h"

#include <gtest/gtest.h>

#include <numbers>

#include "support/models.h"

namespace kineo {
namespace {

constexpr uint32_t tube_side_count = 48, tube_ring_count = 41;

/// A tube of radius 0.25 from y = 0 to 2, whose upper half follows an elbow at y = 1. Two idle joints have a tenth
/// each.
source::Model make_tube_model() {
    source::Model model;
    model.add_joint("root");
    model.add_joint("elbow", 0, {.translation = {0, 1, 0}});
    model.add_joint("spare", 0);
    model.add_joint("other", 0);
    source::Mesh& mesh = model.meshes.emplace_back();
    for (uint32_t ring = 0; ring < tube_ring_count; ++ring) {
        for (uint32_t side = 0; side < tube_side_count; ++side) {
            const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(side) / tube_side_count;
            const Vec3 position(0.25f * std::sin(angle), static_cast<float>(ring) / 20, 0.25f * std::cos(angle));
            const uint32_t vertex = mesh.add_vertex(position, {{ring > 20 ? 1u : 0u, 0.8f}, {2, 0.1f}, {3, 0.1f}});
            const uint32_t next = vertex - side + (side + 1) % tube_side_count;
            if (ring == 0) continue;
            mesh.indices.insert(mesh.indices.end(), {vertex - tube_side_count, next, vertex, vertex - tube_side_count,
                                                     next - tube_side_count, next});
        }
    }
    model.instances.push_back({.bindings = model.bind_at_rest({0, 1, 2, 3})});
    return model;
}

TEST(Simplify, ReducesTriangleCountWithinErrorBound) {
    // Without normals it is faceted, so no two triangles share a vertex.
    const Character character = test::cook_or_throw(make_tube_model());
    const std::vector<Simplified> levels = simplify(character);
    ASSERT_GE(levels.size(), 3);
    size_t previous_index_count = character.meshes[0].indices.size();
    for (const Simplified& level : levels) {
        const Mesh& mesh = level.meshes.at(0);
        EXPECT_LE(mesh.indices.size(), previous_index_count * 3 / 4);
        previous_index_count = mesh.indices.size();
        for (size_t corner = 0; corner < mesh.indices.size(); corner += 3) {
            Vec3 centroid(0);
            for (size_t next = 0; next < 3; ++next) centroid += mesh.position(mesh.indices[corner + next]) / 3.0f;
            // The error is a mean over the surface, so the worst place may be a few times as far.
            EXPECT_NEAR(std::hypot(centroid.x, centroid.z), 0.25, 4 * level.error);
        }
    }
    EXPECT_LT(previous_index_count, character.meshes[0].indices.size() / 20);
    EXPECT_EQ(levels.front().meshes[0].influences(0).size(), 3);
    EXPECT_LE(levels.back().meshes[0].influences(0).size(), 2);
}

TEST(Simplify, PreservesEdgeLoopsAtAnimatedJoint) {
    source::Model model = make_tube_model();
    source::NodeTrack bend_track{.node = 1};
    bend_track.rotation = {.times = {0}, .values = {glm::angleAxis(1.5, glm::dvec3(0, 0, 1))}};
    model.clips.push_back({.name = "bend", .duration = 1, .node_tracks = {bend_track}});
    const Mesh mesh = simplify(test::cook_or_throw(model)).back().meshes[0];
    ASSERT_FALSE(mesh.indices.empty());
    for (size_t corner = 0; corner < mesh.indices.size(); corner += 3) {
        Bounds box;
        for (size_t next = 0; next < 3; ++next) box.add(mesh.position(mesh.indices[corner + next]));
        EXPECT_FALSE(box.min.y < 0.5f && box.max.y > 1.5f) << "a triangle cuts across the elbow";
    }
}

TEST(Simplify, ReturnsNoLevelsForIrreducibleMesh) {
    source::Model model;
    model.add_joint("root");
    EXPECT_TRUE(simplify(test::cook_or_throw(model)).empty());
    model.meshes.push_back({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}});
    model.instances.push_back({.bindings = {{}}});
    EXPECT_TRUE(simplify(test::cook_or_throw(model)).empty());
}

}  // namespace
}  // namespace kineo
