#include <algorithm>

#include "core/error.h"
#include "kineo/bake/textures.h"
#include "kineo/cook/character.h"
#include "kineo/render/plane.h"

namespace kineo::bake {

Result<Character> make_horizontal_plane(Vec2 size, glm::uvec2 divisions) {
    constexpr uint32_t max_division_count = render::EffectPlane::max_divisions;
    if (!glm::all(glm::greaterThan(size, Vec2(0))))
        return format_error(ErrorCode::invalid_argument, "plane size is {} by {} m; expected both above 0", size.x,
                            size.y);
    if (std::min(divisions.x, divisions.y) < 1 || std::max(divisions.x, divisions.y) > max_division_count) {
        return format_error(ErrorCode::invalid_argument, "plane divisions are {}x{}; expected 1 to {} per side",
                            divisions.x, divisions.y, max_division_count);
    }
    const render::EffectPlane plane{.size = size, .facing = render::Facing::up};
    source::Mesh mesh{.name = "plane"};
    for (uint32_t row = 0; row <= divisions.y; ++row) {
        for (uint32_t column = 0; column <= divisions.x; ++column) {
            const auto corner = static_cast<uint32_t>(mesh.positions.size());
            const uint32_t next_row_corner = corner + divisions.x + 1;
            const EffectPoint point = plane.get_rest_point(Vec2(column, row) / Vec2(divisions));
            mesh.positions.push_back(point.position);
            mesh.normals.push_back(point.normal);
            mesh.uvs.push_back(point.uv);
            if (row == divisions.y || column == divisions.x) continue;
            mesh.indices.insert(mesh.indices.end(), {corner, next_row_corner, corner + 1, corner + 1, next_row_corner,
                                                     next_row_corner + 1});
        }
    }
    return cook(source::Model{.nodes = {{.name = "plane", .kind = source::NodeKind::object}},
                              .meshes = {std::move(mesh)},
                              .instances = {{.name = "plane", .bindings = {source::Binding{}}}}});
}

}  // namespace kineo::bake
