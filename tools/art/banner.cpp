#include <glm/gtc/color_space.hpp>

#include "art.h"

namespace kineo::art {
namespace {

/// A ribbon between two edges, each given as a function from 0 to 1.
void add_ribbon(source::Mesh& mesh, uint32_t color, uint32_t step_count, const auto& get_first_edge,
                const auto& get_second_edge) {
    for (uint32_t step = 0; step <= step_count; ++step) {
        const float fraction = static_cast<float>(step) / static_cast<float>(step_count);
        const auto first_vertex = static_cast<uint32_t>(mesh.positions.size());
        mesh.positions.insert(mesh.positions.end(), {get_first_edge(fraction), get_second_edge(fraction)});
        mesh.colours.resize(mesh.positions.size(), Vec4(glm::convertSRGBToLinear(Vec3(to_color(color))), 1));
        if (step > 0)
            mesh.indices.insert(mesh.indices.end(), {first_vertex - 2, first_vertex - 1, first_vertex, first_vertex - 1,
                                                     first_vertex + 1, first_vertex});
    }
}

}  // namespace

source::Model make_banner_model() {
    constexpr float top = 1.5f;
    const auto make_pole_ring = [](float height) {
        return [=](float fraction) {
            return Vec3(0.014f * std::cos(two_pi * fraction), height, 0.014f * std::sin(two_pi * fraction));
        };
    };
    const auto make_cloth_edge = [](float drop, float length) {
        return [=](float fraction) {
            const float distance = fraction * length;
            return Vec3(distance, top - drop - 0.15f * distance * distance,
                        0.12f * distance * std::sin(11 * distance + 3 * drop));
        };
    };
    source::Mesh mesh{.name = "banner"};
    add_ribbon(mesh, 0x5a4030, 5, make_pole_ring(0), make_pole_ring(top + 0.04f));
    add_ribbon(mesh, 0xf0482c, 12, make_cloth_edge(0, 0.8f), make_cloth_edge(0.2f, 0.5f));
    add_ribbon(mesh, 0xff7a38, 12, make_cloth_edge(0.2f, 0.5f), make_cloth_edge(0.4f, 0.8f));

    source::Model model{.meshes = {mesh}, .materials = {{.name = "banner", .roughness = 0.9f, .two_sided = true}}};
    model.nodes.push_back({.name = "banner", .kind = source::NodeKind::object});
    model.instances.push_back({.name = "banner", .bindings = {{}}, .materials = {0}});
    return model;
}

}  // namespace kineo::art
