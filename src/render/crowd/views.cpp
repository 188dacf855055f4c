#include "render/crowd/views.h"

namespace kineo::render {
namespace {

/// Shadows are filtered and mostly viewed at an angle, so they need less detail than their resolution allows.
constexpr float shadow_detail = 0.5f;

ViewRecord make_view_record(const std::array<Vec4, 4>& to_screen, glm::uvec2 size, float pixels_per_meter) {
    const auto& [x, y, depth, w] = to_screen;
    const Vec2 extent(size);
    ViewRecord view{.to_screen = to_screen,
                    .planes = {x, extent.x * w - x, y, extent.y * w - y, depth, Vec4(0, 0, 0, 1) - depth},
                    .size = size,
                    .pixels_per_meter = pixels_per_meter};
    for (Vec4& plane : view.planes) plane /= glm::length(Vec3(plane));
    return view;
}

ViewRecord make_camera_view(const Camera& camera, Size size) {
    const glm::mat4 rows = glm::transpose(camera.get_view_projection_matrix(size.get_aspect_ratio()));
    const Vec2 half_size = Vec2(size.width, size.height) / 2.0f;
    const Vec4 distance = -glm::transpose(camera.get_view_matrix())[2];
    const Vec4 depth = (distance - Vec4(0, 0, 0, camera.nearest)) / (camera.farthest - camera.nearest);
    return make_view_record({(rows[0] + rows[3]) * half_size.x, (rows[1] + rows[3]) * half_size.y, depth, rows[3]},
                            {size.width, size.height}, glm::length(Vec3(rows[1])) * half_size.y);
}

}  // namespace

std::vector<ViewRecord> make_crowd_views(const Camera& camera, Size size, std::span<const Cascade> cascades) {
    std::vector<ViewRecord> views{make_camera_view(camera, size)};
    uint32_t texel_count = 0;
    for (const Cascade& cascade : cascades) {
        const auto& [x, y, depth] = cascade.world_to_tile.rows;
        ViewRecord& view =
            views.emplace_back(make_view_record({x, y, depth, {0, 0, 0, 1}}, cascade.size, 1 / cascade.texel_size));
        view.first_texel = std::exchange(texel_count, texel_count + cascade.size.x * cascade.size.y);
        view.detail = shadow_detail;
    }
    return views;
}

}  // namespace kineo::render
