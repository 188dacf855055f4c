// Makes a kilt, a belt and a hat for the mannequin, on a few joints of their own, and writes them as a .glb.
// examples/scenes/art/clothes.glb comes from here.
#include <kineo/formats/glb_writer.h>
#include <kineo/kineo.h>

#include <iostream>
#include <numbers>

namespace {

using kineo::Vec3;
namespace source = kineo::source;

enum Joint : uint8_t { hips, left_thigh, right_thigh, head };

/// A level oval. Every other vertex is drawn in by `pleat`, as a share of the radius.
struct Ring {
    float height, half_width, half_depth, pleat = 0;
};

/// A surface through the rings, from the top down. What hangs below the hips follows the nearer thigh.
void add_garment(const kineo::Material& material, Joint joint, const std::vector<Ring>& rings, source::Model& model) {
    constexpr uint32_t side_count = 24;
    source::Mesh mesh{.name = material.name};
    for (const Ring& ring : rings) {
        const float leg_weight = 0.95f * glm::smoothstep(0.0f, 0.25f, 1.02f - ring.height);
        for (uint32_t side = 0; side < side_count; ++side) {
            const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(side) / side_count;
            const float radius = side % 2 == 0 ? 1 : 1 - ring.pleat;
            const Vec3 position(radius * ring.half_width * std::sin(angle), ring.height,
                                radius * ring.half_depth * std::cos(angle));
            const float left_fraction = glm::smoothstep(-0.09f, 0.09f, position.x);
            const uint32_t vertex = mesh.add_vertex(position, {{joint, 1 - leg_weight},
                                                               {left_thigh, leg_weight * left_fraction},
                                                               {right_thigh, leg_weight * (1 - left_fraction)}});
            const uint32_t next_vertex = vertex - side + (side + 1) % side_count;
            if (vertex >= side_count)
                mesh.indices.insert(mesh.indices.end(), {vertex - side_count, vertex, next_vertex, vertex - side_count,
                                                         next_vertex, next_vertex - side_count});
        }
    }
    model.instances.push_back({.name = material.name,
                               .mesh = static_cast<uint32_t>(model.meshes.size()),
                               .bindings = model.bind_at_rest({hips, left_thigh, right_thigh, head}),
                               .materials = {model.materials.size()}});
    model.meshes.push_back(std::move(mesh));
    model.materials.push_back(material);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "Usage: example_clothes OUT.glb\n";
        return 2;
    }
    source::Model model;
    model.add_joint("clothes:Hips", {}, {.translation = {0, 0.99, 0}});
    model.add_joint("clothes:LeftUpLeg", hips, {.translation = {0.095, -0.055, 0}});
    model.add_joint("clothes:RightUpLeg", hips, {.translation = {-0.095, -0.055, 0}});
    model.add_joint("clothes:Head", hips, {.translation = {0, 0.605, -0.01}});

    add_garment({.name = "kilt", .colour = {0.55f, 0.03f, 0.04f, 1}, .roughness = 0.8f, .two_sided = true}, hips,
                {{1.04f, 0.165f, 0.12f},
                 {0.96f, 0.2f, 0.155f, 0.04f},
                 {0.87f, 0.23f, 0.175f, 0.08f},
                 {0.76f, 0.255f, 0.195f, 0.12f},
                 {0.6f, 0.29f, 0.22f, 0.16f}},
                model);
    add_garment({.name = "belt", .colour = {1, 0.7f, 0.25f, 1}, .metallic = 0.7f, .roughness = 0.35f}, hips,
                {{1.09f, 0.12f, 0.08f}, {1.085f, 0.16f, 0.12f}, {1.02f, 0.18f, 0.135f}}, model);
    add_garment({.name = "hat", .colour = {0.75f, 0.55f, 0.22f, 1}, .two_sided = true}, head,
                {{1.9f, 0.005f, 0.005f}, {1.83f, 0.11f, 0.11f, 0.03f}, {1.745f, 0.3f, 0.3f, 0.03f}}, model);

    const auto result =
        kineo::formats::write_glb(model).and_then([&](const auto& bytes) { return kineo::write_file(argv[1], bytes); });
    return result ? 0 : kineo::report(result.error());
}
