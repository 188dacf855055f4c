#include <glm/gtc/color_space.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "art.h"

namespace kineo::art {
namespace {

/// A circle of a solid of revolution.
struct Ring {
    float radius = 0;
    float height = 0;
    /// Of the band from this ring to the next.
    uint32_t color = 0;
};

/// Builds faceted solids into one mesh, with a colour for each facet.
class MeshBuilder {
public:
    /// Joins the rings, from the bottom up, with each corner moved at random by up to `roughness` of its radius.
    void add_revolved_solid(const glm::mat4& transform, int side_count, float roughness,
                            const std::vector<Ring>& rings) {
        ++solid_count_;
        const auto get_corner = [&](size_t ring, int side) {
            const int seed = solid_count_ * 64 + static_cast<int>(ring);
            const float angle = two_pi * (static_cast<float>(side % side_count) + 0.5f * static_cast<float>(ring % 2)) /
                                static_cast<float>(side_count);
            const float radius = rings[ring].radius * (1 + roughness * (2 * hash_to_unit(side % side_count, seed) - 1));
            return Vec3(transform * Vec4(radius * std::cos(angle), rings[ring].height, -radius * std::sin(angle), 1));
        };
        for (size_t ring = 0; ring + 1 < rings.size(); ++ring) {
            const int stagger = static_cast<int>(ring % 2);
            for (int side = 0; side < side_count; ++side) {
                const Vec3 peak = get_corner(ring + 1, side + stagger);
                add_triangle({get_corner(ring, side), get_corner(ring, side + 1), peak}, rings[ring].color);
                add_triangle({get_corner(ring, side + 1), get_corner(ring + 1, side + stagger + 1), peak},
                             rings[ring].color);
            }
        }
    }

    source::Mesh take_mesh() && { return std::move(mesh_); }

private:
    void add_triangle(const std::array<Vec3, 3>& corners, uint32_t color) {
        if (corners[0] == corners[1] || corners[1] == corners[2]) return;
        const float shade = 0.9f + 0.1f * hash_to_unit(static_cast<int>(mesh_.indices.size()), 1);
        for (const Vec3 corner : corners) {
            mesh_.indices.push_back(static_cast<uint32_t>(mesh_.positions.size()));
            mesh_.positions.push_back(corner);
            mesh_.colours.emplace_back(glm::convertSRGBToLinear(Vec3(to_color(color))) * shade, 1);
        }
    }

    source::Mesh mesh_{.name = "island"};
    int solid_count_ = 0;
};

glm::mat4 make_transform(Vec3 position, float size = 1) {
    return glm::scale(glm::translate(glm::mat4(1), position), Vec3(size));
}

void add_rock(MeshBuilder& builder, Vec3 position, float size) {
    constexpr uint32_t grey = 0x8d8794;
    builder.add_revolved_solid(make_transform(position, size), 6, 0.2f,
                               {{0.9f, -0.6f, grey}, {1, 0.2f, grey}, {0.6f, 0.75f, grey}, {0, 0.9f}});
}

void add_pine(MeshBuilder& builder, Vec3 position, float size) {
    builder.add_revolved_solid(make_transform(position, size), 6, 0, {{0.1f, -0.2f, 0x6b4630}, {0.07f, 0.7f}});
    for (int tier = 0; tier < 4; ++tier) {
        const float base_height = 0.5f + 0.42f * static_cast<float>(tier);
        const float radius = 0.72f - 0.14f * static_cast<float>(tier);
        builder.add_revolved_solid(
            make_transform(position, size), 8, 0.1f,
            {{0, base_height + 0.1f, 0x1f4a3a}, {radius, base_height, 0x357a52}, {0, base_height + 0.8f}});
    }
}

void add_hearth(MeshBuilder& builder, Vec3 center) {
    builder.add_revolved_solid(make_transform(center), 9, 0.1f, {{0.45f, 0, 0x3a2420}, {0, 0.05f}});
    for (int index = 0; index < 10; ++index) {
        const float angle = two_pi * static_cast<float>(index) / 10;
        add_rock(builder, center + 0.48f * Vec3(std::cos(angle), 0, std::sin(angle)),
                 0.11f + 0.04f * hash_to_unit(index, 2));
        if (index % 2 != 0) continue;
        const glm::mat4 log_transform =
            glm::translate(glm::rotate(make_transform(center), angle, Vec3(0, 1, 0)), Vec3(0.33f, 0, 0));
        builder.add_revolved_solid(
            glm::rotate(log_transform, 0.85f, Vec3(0, 0, 1)), 6, 0.1f,
            {{0.055f, 0, 0x6b4630}, {0.05f, 0.25f, 0x2c1c18}, {0.04f, 0.45f, 0x2c1c18}, {0, 0.47f}});
    }
}

}  // namespace

source::Model make_island_model() {
    MeshBuilder builder;
    constexpr uint32_t sand = 0xe6c592;
    constexpr uint32_t grass = 0x86a852;
    builder.add_revolved_solid(make_transform(Vec3(0)), 22, 0.06f,
                               {{4.6f, -0.9f, 0xa98a68},
                                {3.7f, -0.3f, sand},
                                {3.1f, -0.1f, sand},
                                {2.6f, -0.03f, grass},
                                {1.9f, 0, grass},
                                {1, 0, grass},
                                {0, 0}});
    add_hearth(builder, {0.95f, 0, 0.9f});
    add_pine(builder, {-2.15f, 0, -0.9f}, 1.25f);
    add_pine(builder, {-1.35f, 0, -1.9f}, 0.9f);
    add_pine(builder, {-2.75f, -0.1f, 0.2f}, 0.7f);
    for (const Vec4 rock : {Vec4(2.9f, -0.2f, -0.9f, 0.55f), Vec4(3.5f, -0.3f, -0.2f, 0.3f),
                            Vec4(-2.9f, -0.3f, 2.1f, 0.36f), Vec4(5.6f, -0.5f, -3.4f, 0.7f)}) {
        add_rock(builder, rock, rock.w);
    }

    source::Model model{.meshes = {std::move(builder).take_mesh()},
                        .materials = {{.name = "island", .roughness = 0.9f}}};
    model.nodes.push_back({.name = "island", .kind = source::NodeKind::object});
    model.instances.push_back({.name = "island", .bindings = {{}}, .materials = {0}});
    return model;
}

}  // namespace kineo::art
