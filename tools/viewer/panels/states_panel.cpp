#include "states_panel.h"

#include <fmt/format.h>

#include "viewer/document/state_chart.h"
#include "viewer/platform/widgets.h"

namespace kineo::viewer {
namespace {

/// Draws a state chart in the current window.
class StateChartRenderer {
public:
    StateChartRenderer(const StateChart& chart, const LayerStatus& status)
        : chart_(&chart), status_(status), columns_(static_cast<size_t>(chart.extent.x)) {
        for (const StateChart::Node& node : chart.nodes) {
            float& width = columns_[static_cast<size_t>(node.grid_position.x)].width;
            width = std::max(width, ImGui::CalcTextSize(node.label.c_str()).x + em_to_pixels(1.2f));
        }
        Vec2 content_size(0, chart.extent.y * em_to_pixels(node_height));
        for (const Column& column : columns_) content_size.x += column.width;
        const Vec2 available_size = to_vec2(ImGui::GetContentRegionAvail());
        const Vec2 gap =
            glm::clamp((available_size - content_size) / chart.extent, Vec2(em_to_pixels(2), em_to_pixels(0.6f)),
                       Vec2(em_to_pixels(7), em_to_pixels(3.5f)));
        const Vec2 size = glm::floor(content_size + gap * chart.extent);
        const Vec2 midpoint = to_vec2(ImGui::GetCursorScreenPos()) + glm::max(available_size, size) / 2.0f;
        ImGui::InvisibleButton("chart", to_imgui(glm::max(available_size, size)));

        float column_x = midpoint.x - size.x / 2;
        for (Column& column : columns_) {
            column.center = {column_x + (column.width + gap.x) / 2, midpoint.y};
            column_x += column.width + gap.x;
        }
        row_pitch_ = em_to_pixels(node_height) + gap.y;
    }

    void draw() const {
        for (const StateChart::Edge& edge : chart_->edges) draw(edge);
        for (const StateChart::Node& node : chart_->nodes) draw(node);
    }

    Vec2 get_center(const StateChart::Node& node) const {
        return glm::round(get_column(node).center + Vec2(0, node.grid_position.y * row_pitch_));
    }

private:
    /// In ems.
    static constexpr float node_height = 1.7f;

    struct Column {
        float width = em_to_pixels(3.6f);
        Vec2 center{0};
    };

    const Column& get_column(const StateChart::Node& node) const {
        return columns_[static_cast<size_t>(node.grid_position.x)];
    }
    Vec2 get_half_size(const StateChart::Node& node) const {
        return Vec2(get_column(node).width, em_to_pixels(node_height)) / 2.0f;
    }

    /// Returns the point at which the line from the center of `node` to `target` crosses the node's border.
    Vec2 find_border_point(const StateChart::Node& node, Vec2 target) const {
        const Vec2 direction = target - get_center(node);
        const Vec2 relative_extent = glm::abs(direction) / (get_half_size(node) + em_to_pixels(0.1f));
        return get_center(node) + direction / std::max(relative_extent.x, relative_extent.y);
    }

    /// Edges curve to their right, so that two edges in opposite directions do not overlap.
    void draw(const StateChart::Edge& edge) const {
        const StateChart::Node& from = chart_->nodes[edge.from];
        const StateChart::Node& to = chart_->nodes[edge.to];
        const Vec2 delta = get_center(to) - get_center(from);
        const Vec2 grid_distance = glm::abs(to.grid_position - from.grid_position);
        const bool crosses_nodes =
            (grid_distance.x == 0 && grid_distance.y > 1) || (grid_distance.y == 0 && grid_distance.x > 1);
        const Vec2 half_size = get_half_size(from);
        const float curve_offset =
            crosses_nodes ? 3.5f * (grid_distance.x == 0 ? half_size.x : half_size.y) : em_to_pixels(0.7f);
        const bool is_self_transition = edge.from == edge.to;
        const Vec2 control_point = is_self_transition ? get_center(from) + Vec2(half_size.x + em_to_pixels(2.5f), 0)
                                                      : get_center(from) + delta / 2.0f +
                                                            glm::normalize(Vec2(-delta.y, delta.x)) * curve_offset;
        const Vec2 loop_offset(0, is_self_transition ? half_size.y : 0);
        const Vec2 start = find_border_point(from, control_point - loop_offset);
        const Vec2 tip = find_border_point(to, control_point + loop_offset);
        const Vec2 midpoint = (start + tip) / 4.0f + control_point / 2.0f;

        const bool is_hovered =
            ImGui::IsWindowHovered() && glm::distance(to_vec2(ImGui::GetMousePos()), midpoint) < em_to_pixels(0.6f);
        const bool is_active_transition = from.label == status_.state && to.label == status_.next;
        const ImU32 color = is_active_transition ? palette::highlight
                            : is_hovered         ? palette::text
                                                 : palette::disabled_text;
        if (is_hovered) ImGui::SetTooltip("%s → %s\n%s", from.label.c_str(), to.label.c_str(), edge.label.c_str());
        ImDrawList& draw_list = *ImGui::GetWindowDrawList();
        draw_list.AddBezierQuadratic(to_imgui(start), to_imgui(control_point), to_imgui(tip), color,
                                     em_to_pixels(is_active_transition ? 0.15f : 0.08f));
        const Vec2 arrow_back = glm::normalize(control_point - tip) * em_to_pixels(0.55f);
        const Vec2 arrow_side = Vec2(-arrow_back.y, arrow_back.x) * 0.4f;
        draw_list.AddTriangleFilled(to_imgui(tip), to_imgui(tip + arrow_back - arrow_side),
                                    to_imgui(tip + arrow_back + arrow_side), color);
    }

    void draw(const StateChart::Node& node) const {
        const ScreenRect area{get_center(node) - get_half_size(node), get_center(node) + get_half_size(node)};
        const bool is_playing = node.is_state && node.label == status_.state;
        const bool is_next = node.is_state && node.label == status_.next;
        ImDrawList& draw_list = *ImGui::GetWindowDrawList();
        const ImU32 inactive_color = node.is_state ? palette::control : palette::panel;
        draw_list.AddRectFilled(to_imgui(area.min), to_imgui(area.max),
                                is_playing ? palette::selection : inactive_color,
                                em_to_pixels(node.is_state ? 0.3f : 1));
        if (is_next || (is_playing && !status_.next)) {
            const float progress = is_next            ? status_.fade
                                   : status_.finished ? 1
                                                      : static_cast<float>(glm::fract(status_.cycles));
            draw_list.AddRectFilled(to_imgui(area.get_point(0, 0.88f)), to_imgui(area.get_point(progress, 1)),
                                    is_next ? palette::highlight : palette::accent);
        }
        draw_text(get_center(node), node.is_state ? palette::text : palette::disabled_text, node.label, Vec2(0.5f));
    }

    const StateChart* chart_;
    LayerStatus status_;
    std::vector<Column> columns_;
    float row_pitch_ = 0;
};

/// Scrolls the current window by `pixels`.
void scroll_by(Vec2 pixels) {
    ImGui::SetScrollX(ImGui::GetScrollX() + pixels.x);
    ImGui::SetScrollY(ImGui::GetScrollY() + pixels.y);
}

/// Scrolls by the minimum amount that brings `point` into the central half of the current window.
void scroll_to(Vec2 point) {
    const Vec2 half_size = to_vec2(ImGui::GetWindowSize()) / 2.0f;
    const Vec2 center_offset = point - to_vec2(ImGui::GetWindowPos()) - half_size;
    scroll_by(center_offset - glm::clamp(center_offset, -half_size / 2.0f, half_size / 2.0f));
}

}  // namespace

void StatesPanel::draw(Session& session) {
    const Controller& controller = session.get_object().controller_track->controller;
    const Animator& animator = *session.get_object_state().animator;
    if (layer_index_ >= controller.get_layer_count()) layer_index_ = 0;

    begin_sidebar("layers");
    for (size_t layer_index = 0; layer_index < controller.get_layer_count(); ++layer_index) {
        const std::string name(controller.get_layer_name(layer_index));
        const std::string state(animator.status(layer_index).state);
        if (add_list_row(layer_index, name.empty() ? "Base layer" : name, state.substr(state.rfind('/') + 1),
                         layer_index == layer_index_))
            layer_index_ = layer_index;
    }
    ImGui::Separator();
    for (const WeightedClip& clip : animator.clips(layer_index_)) {
        const std::string label = fmt::format("{} {:.0f}%", controller.get_clip_name(clip.clip), 100 * clip.weight);
        ImGui::ProgressBar(clip.weight, {-FLT_MIN, 0}, label.c_str());
    }
    ImGui::EndChild();

    ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_ChildBg, palette::inset);
    ImGui::BeginChild("chart", {}, false, ImGuiWindowFlags_HorizontalScrollbar);
    const StateChart chart(controller.make_state_graph(layer_index_));
    const LayerStatus status = animator.status(layer_index_);
    const StateChartRenderer chart_renderer(chart, status);
    if (ImGui::IsItemActive()) scroll_by(-to_vec2(ImGui::GetIO().MouseDelta));
    const auto active_node = std::ranges::find(chart.nodes, status.state, &StateChart::Node::label);
    if (std::exchange(scrolled_state_, status.state) != status.state && active_node != chart.nodes.end())
        scroll_to(chart_renderer.get_center(*active_node));
    chart_renderer.draw();
    ImGui::EndChild();
    ImGui::PopStyleColor();
}

}  // namespace kineo::viewer
