// Builds an arm in code, with joints, weights and keys, bends its elbow and prints where its skin goes.
#include <kineo/kineo.h>

#include <cstdio>

int main() {
    kineo::source::Model model;
    const uint32_t shoulder = model.add_joint("shoulder");
    const uint32_t elbow = model.add_joint("elbow", shoulder, {.translation = {2, 0, 0}});

    // Weights name bindings by their place in the instance's list: 0 is the shoulder and 1 the elbow.
    kineo::source::Mesh& skin = model.meshes.emplace_back();
    skin.add_vertex({3, 0, 0}, {{1, 1.0f}});
    skin.add_vertex({3, 0, 0}, {{0, 0.4f}, {1, 0.6f}});
    model.instances.push_back({.mesh = 0, .bindings = model.bind_at_rest({shoulder, elbow})});

    kineo::source::NodeTrack bend{.node = elbow};
    bend.rotation.add(0, glm::angleAxis(0.0, glm::dvec3(0, 0, 1)));
    bend.rotation.add(1, glm::angleAxis(glm::radians(-90.0), glm::dvec3(0, 0, 1)));
    model.clips.push_back({.name = "bend", .duration = 1, .node_tracks = {bend}});

    auto arm = kineo::cook(model);
    if (!arm) return kineo::report(arm.error());
    kineo::Animator animator(*arm);
    animator.play(arm->clips[0], {.wrap = kineo::Wrap::once});
    animator.advance(1);

    const kineo::Mesh& mesh = arm->meshes[0];
    std::array<kineo::Vec3, 2> positions{};
    kineo::deform(mesh, arm->instances[0], animator.skinning_matrices(), {}, {.positions = positions});
    for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
        // Cooking reorders vertices for speed.
        const char* label = mesh.source_vertices[vertex] == 0 ? "on the forearm" : "shared 0.4 / 0.6";
        std::printf("%s: (%.3f, %.3f, %.3f)\n", label, positions[vertex].x, positions[vertex].y, positions[vertex].z);
    }
}
