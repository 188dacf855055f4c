#include "gizmos.h"

#include <glm/gtc/color_space.hpp>

#include "kineo/render/skeleton_debug_mesh.h"
#include "kineo/support/exception.h"
#include "viewer/document/labels.h"

namespace kineo::viewer {
namespace {

/// Returns a model's culling bounds if they are finite, and otherwise a box that contains the object at all times.
Bounds compute_current_bounds(Session& session, const render::Scene& frame, const render::Renderer& renderer) {
    if (session.get_model() == nullptr) return session.get_object_bounds();
    const Bounds box = value_or_throw(renderer.bounds(frame.objects[*session.get_object_state().draw_index]));
    return std::isfinite(box.size()) ? box : session.get_object_bounds();
}

}  // namespace

void draw_skeleton(const DebugDraw& debug_draw, const PosedSkeleton& posed) {
    const std::span<const Joint> joints = posed.skeleton.get_joints();
    const JointKind kind = render::get_displayed_joint_kind(posed.skeleton);
    // For each joint, the nearest drawn joint among itself and its ancestors.
    std::vector<std::optional<uint32_t>> visible_ancestors(joints.size());
    for (uint32_t joint = 0; joint < joints.size(); ++joint) {
        const std::optional<uint32_t> ancestor =
            joints[joint].parent ? visible_ancestors[*joints[joint].parent] : std::nullopt;
        visible_ancestors[joint] = joints[joint].kind == kind ? joint : ancestor;
        if (joints[joint].kind == kind && ancestor)
            debug_draw.draw_line(posed.get_position(*ancestor), posed.get_position(joint), palette::bone);
    }
    for (uint32_t joint = 0; joint < joints.size(); ++joint) {
        if (joints[joint].kind == kind)
            debug_draw.draw_point(posed.get_position(joint), em_to_pixels(0.15f), palette::bone);
    }
}

void draw_joint(const DebugDraw& debug_draw, const PosedSkeleton& posed, uint32_t joint) {
    const Vec3 origin = posed.get_position(joint);
    Bounds skeleton_bounds;
    for (uint32_t other_joint = 0; other_joint < posed.skeleton.get_joint_count(); ++other_joint)
        skeleton_bounds.add(posed.get_position(other_joint));
    const glm::mat4 axes = posed.placement.to_mat4() * posed.pose.matrix(joint).to_mat4();
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 direction(axes[axis]);
        if (direction != Vec3(0))
            debug_draw.draw_line(origin, origin + glm::normalize(direction) * skeleton_bounds.size() / 14.0f,
                                 palette::axes[static_cast<size_t>(axis)]);
    }
    debug_draw.draw_point(origin, em_to_pixels(0.3f), palette::highlight);
    if (const std::optional<Vec2> screen_position = debug_draw.project_point(origin)) {
        const std::string name = format_joint_label(posed.skeleton, joint);
        const Vec2 corner = *screen_position + Vec2(em_to_pixels(0.9f), -em_to_pixels(1.6f));
        ImGui::GetWindowDrawList()->AddRectFilled(
            to_imgui(corner - em_to_pixels(0.2f)),
            to_imgui(corner + to_vec2(ImGui::CalcTextSize(name.c_str())) + em_to_pixels(0.2f)), palette::inset,
            em_to_pixels(0.2f));
        draw_text(corner, palette::highlight, name);
    }
}

std::optional<uint32_t> find_hovered_joint(const DebugDraw& debug_draw, const PosedSkeleton& posed) {
    const JointKind kind = render::get_displayed_joint_kind(posed.skeleton);
    std::optional<uint32_t> nearest_joint;
    float min_distance = em_to_pixels(1.2f);
    for (uint32_t joint = 0; joint < posed.skeleton.get_joint_count(); ++joint) {
        const std::optional<Vec2> screen_position = debug_draw.project_point(posed.get_position(joint));
        if (!screen_position || posed.skeleton.get_joints()[joint].kind != kind) continue;
        if (const float distance = glm::distance(*screen_position, to_vec2(ImGui::GetMousePos()));
            distance < min_distance) {
            min_distance = distance;
            nearest_joint = joint;
        }
    }
    return nearest_joint;
}

void draw_bounds(const DebugDraw& debug_draw, Session& session, const render::Scene& frame,
                 render::Renderer& renderer) {
    debug_draw.draw_box(compute_current_bounds(session, frame, renderer), palette::box);
}

void draw_probes(const DebugDraw& debug_draw, Session& session, const render::Scene& frame,
                 render::Renderer& renderer) {
    if (!frame.probes) return;
    const render::BakedProbes baked = value_or_throw(renderer.baked(*frame.probes));
    const std::vector<Vec3> positions = baked.layout.compute_light_positions();
    for (size_t probe = 0; probe < positions.size(); ++probe) {
        const Vec4 light = baked.light[probe].evaluate(frame.camera.rotation * Vec3(0, 0, 1));
        const Vec3 color = glm::convertLinearToSRGB(Vec3(light) + (1 - light.a) * frame.lighting.sky, 2.4f);
        debug_draw.draw_point(positions[probe], em_to_pixels(0.55f), palette::probe);
        debug_draw.draw_point(positions[probe], em_to_pixels(0.33f), ImColor(color.r, color.g, color.b));
    }
    for (const render::ReflectionProbe& probe : baked.layout.reflection) {
        debug_draw.draw_box(probe.box, palette::probe);
        debug_draw.draw_point(probe.position, em_to_pixels(0.4f), palette::probe);
    }
    const std::optional<size_t> draw_index = session.get_object_state().draw_index;
    if (!draw_index) return;
    const auto& properties =
        session.get_model() != nullptr ? frame.objects[*draw_index].properties : frame.planes[*draw_index].properties;
    debug_draw.draw_point(properties.anchor.value_or(compute_current_bounds(session, frame, renderer).centre()),
                          em_to_pixels(0.3f), palette::box);
}

}  // namespace kineo::viewer
