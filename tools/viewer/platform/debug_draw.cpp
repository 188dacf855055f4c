#include "debug_draw.h"

#include <utility>

namespace kineo::viewer {

Vec2 DebugDraw::clip_to_screen(Vec4 clip) const {
    const Vec2 fraction = Vec2(clip) / clip.w / 2.0f + 0.5f;
    return viewport_.get_point(fraction.x, fraction.y);
}

std::optional<Vec2> DebugDraw::project_point(Vec3 point) const {
    const Vec4 clip = view_projection_ * Vec4(point, 1);
    return clip.w > 0 ? std::optional(clip_to_screen(clip)) : std::nullopt;
}

void DebugDraw::draw_line(Vec3 from, Vec3 to, ImU32 color) const {
    Vec4 start = view_projection_ * Vec4(from, 1);
    Vec4 end = view_projection_ * Vec4(to, 1);
    if (start.w < end.w) std::swap(start, end);
    if (!(start.w > 0)) return;
    // Clips the line just in front of the camera plane.
    if (const float min_w = start.w / 1000; end.w < min_w)
        end = glm::mix(start, end, (start.w - min_w) / (start.w - end.w));
    ImGui::GetWindowDrawList()->AddLine(to_imgui(clip_to_screen(start)), to_imgui(clip_to_screen(end)), color,
                                        em_to_pixels(0.12f));
}

void DebugDraw::draw_point(Vec3 point, float radius, ImU32 color) const {
    if (const std::optional<Vec2> screen_position = project_point(point)) {
        ImGui::GetWindowDrawList()->AddCircleFilled(to_imgui(*screen_position), radius + 1, palette::inset);
        ImGui::GetWindowDrawList()->AddCircleFilled(to_imgui(*screen_position), radius, color);
    }
}

void DebugDraw::draw_box(const Bounds& box, ImU32 color) const {
    for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
        for (const int axis : {1, 2, 4}) {
            if ((corner & axis) != 0) continue;
            draw_line(box.get_corner(corner), box.get_corner(corner | axis), color);
        }
    }
}

}  // namespace kineo::viewer
