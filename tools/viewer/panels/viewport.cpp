#include "viewport.h"

#include <glm/gtc/color_space.hpp>

#include "gizmos.h"
#include "kineo/support/exception.h"
#include "viewer/document/rig_views.h"
#include "viewer/platform/imgui_compatibility.h"

namespace kineo::viewer {
namespace {

/// Linear, for a scene without a background.
constexpr Vec3 transparent_background_color(0.05f);

void handle_camera_input(Session& session, const ScreenRect& area) {
    const ImGuiIO& io = ImGui::GetIO();
    const Vec2 drag = to_vec2(io.MouseDelta) / area.get_size().y;
    if (ImGui::IsItemActive() && drag != Vec2(0)) {
        const bool is_flat = session.get_frame().camera.view_height.has_value();
        if (io.MouseDown[ImGuiMouseButton_Left] && is_flat == io.KeyShift) {
            session.edit_camera().rotate(drag);
        } else {
            session.edit_camera().pan(drag);
        }
    }
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        session.edit_camera().zoom(std::pow(0.88f, io.MouseWheel),
                                   (to_vec2(io.MousePos) - area.get_point(0.5f, 0.5f)) / area.get_size().y);
    }
}

void draw_weight_legend(const ScreenRect& viewport, bool has_joint) {
    const Vec2 corner = viewport.get_point(0.5f, 1) - Vec2(em_to_pixels(5), em_to_pixels(1.5f));
    const Vec2 half_size(em_to_pixels(has_joint ? 6.5f : 9), em_to_pixels(0.8f));
    const Vec2 center = corner + Vec2(em_to_pixels(5), em_to_pixels(0.3f));
    ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(center - half_size), to_imgui(center + half_size),
                                              palette::panel, em_to_pixels(0.3f));
    if (!has_joint) {
        draw_text(center, palette::text, "Choose a joint to see its weights", Vec2(0.5f));
        return;
    }
    constexpr int segment_count = 20;
    const ScreenRect bar{corner, corner + Vec2(em_to_pixels(10), em_to_pixels(0.6f))};
    for (int segment = 0; segment < segment_count; ++segment) {
        const float fraction = static_cast<float>(segment) / segment_count;
        const Vec3 color = glm::convertLinearToSRGB(get_weight_color(fraction + 0.5f / segment_count), 2.4f);
        ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(bar.get_point(fraction, 0)),
                                                  to_imgui(bar.get_point(fraction + 1.0f / segment_count, 1)),
                                                  ImColor(color.r, color.g, color.b));
    }
    draw_text(bar.get_point(-0.04f, 0.5f), palette::text, "0", {1, 0.5f});
    draw_text(bar.get_point(1.04f, 0.5f), palette::text, "1", {0, 0.5f});
}

}  // namespace

render::ModelId Viewport::get_weights_model(Session& session) {
    if (const auto key = std::pair(session.get_model()->character, session.selected_joint); key != weights_model_key_) {
        renderer_->remove(weights_model_);
        weights_model_ = value_or_throw(renderer_->add(make_weight_colored_character(*key.first, key.second)));
        weights_model_key_ = key;
    }
    return weights_model_;
}

const ModelPose* Viewport::apply_rig_overlays(Session& session, render::Scene& frame) {
    if (session.get_model() == nullptr) return nullptr;
    const Character& character = *session.get_model()->character;
    const ModelPose* pose = &session.get_object_state().animator->model_pose();
    if (character.instances.empty()) return pose;

    render::Object& object = frame.objects[*session.get_object_state().draw_index];
    if (overlays.weights) {
        object.model = get_weights_model(session);
        object.materials = {};
    }
    if (!overlays.bind_pose) return pose;
    bind_pose_ = compute_bind_pose(character);
    bind_matrices_.resize(character.skin.size());
    to_skinning(character.skin, bind_pose_, bind_matrices_);
    object.matrices = bind_matrices_;
    object.morph_weights = character.skeleton.get_rest_pose().morph_weights();
    return &bind_pose_;
}

void Viewport::draw(Session& session, bool needs_render, FrameTimings& timings) {
    const ScreenRect area = add_canvas("viewport", 0, 0);
    handle_camera_input(session, area);
    const glm::uvec2 dimensions(glm::min(area.get_size(), float{render::Size::max_dimension}));
    const render::Size size{dimensions.x, dimensions.y};
    needs_render |= size != session.get_viewport_size();

    const Stopwatch pose_timer;
    render::Scene frame = session.compose_frame(size);
    const ModelPose* pose = apply_rig_overlays(session, frame);
    if (std::exchange(frame.transparent, false)) frame.background = transparent_background_color;
    if (const double pose_seconds = pose_timer.get_elapsed_seconds(); needs_render)
        timings.add_frame(pose_seconds, value_or_throw(renderer_->time(frame, size)));
    ImGui::GetWindowDrawList()->AddImage(to_texture_id(render::OverlayImageId::scene), to_imgui(area.min),
                                         to_imgui(area.max));

    const DebugDraw debug_draw(frame.camera, area);
    if (overlays.bounds) draw_bounds(debug_draw, session, frame, *renderer_);
    if (overlays.probes) draw_probes(debug_draw, session, frame, *renderer_);
    was_dragged_ = !ImGui::IsItemActivated() && (was_dragged_ || ImGui::IsMouseDragging(ImGuiMouseButton_Left));
    if (pose == nullptr) return;
    const Skeleton& skeleton = session.get_model()->character->skeleton;
    const PosedSkeleton posed{skeleton, *pose, session.get_object_state().placement};
    if (overlays.skeleton || overlays.weights) {
        const std::optional<uint32_t> hovered_joint =
            ImGui::IsItemHovered() ? find_hovered_joint(debug_draw, posed) : std::nullopt;
        if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !was_dragged_)
            session.selected_joint = hovered_joint;
        if (overlays.skeleton) draw_skeleton(debug_draw, posed);
        if (hovered_joint) add_tooltip(skeleton.get_joints()[*hovered_joint].name);
    }
    if (session.selected_joint) draw_joint(debug_draw, posed, *session.selected_joint);
    if (overlays.weights) draw_weight_legend(area, session.selected_joint.has_value());
}

}  // namespace kineo::viewer
