#include "outline_panel.h"

#include <fmt/format.h>

#include "kineo/support/exception.h"
#include "viewer/document/labels.h"
#include "viewer/platform/widgets.h"

namespace kineo::viewer {
namespace {

/// Longer lists get a search box.
constexpr size_t max_unfiltered_row_count = 12;

struct ClipRow {
    enum class Kind : uint8_t { controller, clip, rest };

    Kind kind;
    std::string name;
    double seconds = 0;

    bool is_playing(const scene::SceneObject& object) const {
        return kind == Kind::controller ? object.controller_track.has_value()
                                        : !object.controller_track && name == object.get_clip_name();
    }
    void play(Session& session) const {
        if (kind == Kind::controller) {
            session.end_preview();
        } else {
            value_or_throw(session.preview_clip(name));
        }
    }
    std::string get_label() const {
        return kind == Kind::clip ? name : kind == Kind::rest ? "Rest pose" : "Controller";
    }
};

std::vector<ClipRow> make_clip_rows(Session& session) {
    using enum ClipRow::Kind;
    std::vector<ClipRow> rows;
    if (session.has_controller()) rows.push_back({controller});
    if (const scene::SpriteObject* sprite = session.get_sprite()) {
        for (const SpriteClip& item : sprite->flipbook->clips) rows.push_back({clip, item.get_name(), item.cycle()});
    }
    if (const scene::ModelObject* model = session.get_model()) {
        for (const Clip& item : model->character->clips) rows.push_back({clip, item.get_name(), item.get_duration()});
        rows.push_back({rest});
    }
    return rows;
}

struct JointRow {
    uint32_t joint = 0;
    uint32_t depth = 0;
    bool has_children = false;
};

/// Lists joints depth-first, without helpers or the descendants of collapsed joints. A search gives a flat list.
std::vector<JointRow> make_joint_rows(const Skeleton& skeleton, const std::set<uint32_t>& collapsed_joints,
                                      const ImGuiTextFilter& filter) {
    const std::span<const Joint> joints = skeleton.get_joints();
    std::vector<std::vector<uint32_t>> children(joints.size());
    std::vector<JointRow> stack;
    for (auto joint = static_cast<uint32_t>(joints.size()); joint-- > 0;) {
        if (joints[joint].parent) {
            children[*joints[joint].parent].push_back(joint);
        } else {
            stack.push_back({joint});
        }
    }
    const bool is_searching = filter.IsActive();
    std::vector<JointRow> rows;
    while (!stack.empty()) {
        const auto [joint, depth, unused] = stack.back();
        stack.pop_back();
        const bool is_listed = joints[joint].kind != JointKind::helper && filter.PassFilter(joints[joint].name.c_str());
        if (is_listed) rows.push_back({joint, depth, !is_searching && !children[joint].empty()});
        if (is_listed && !is_searching && collapsed_joints.contains(joint)) continue;
        for (const uint32_t child : children[joint])
            stack.push_back({child, is_listed && !is_searching ? depth + 1 : depth});
    }
    return rows;
}

void draw_search_box(const char* id, ImGuiTextFilter& filter, size_t count) {
    if (count <= max_unfiltered_row_count) {
        filter.Clear();
        return;
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputTextWithHint(id, "Search", filter.InputBuf, sizeof filter.InputBuf)) filter.Build();
}

/// Draws a list that scrolls if it needs more than `height_fraction` of the remaining height.
template <class Row>
void draw_scrolling_list(const char* id, size_t count, float height_fraction, std::optional<size_t> scroll_target,
                         const Row& row) {
    const float line_height = ImGui::GetTextLineHeightWithSpacing();
    const float height =
        std::min(line_height * static_cast<float>(count) + 1, ImGui::GetContentRegionAvail().y * height_fraction);
    ImGui::BeginChild(id, {0, std::max(height, line_height)});
    if (scroll_target) {
        const float top = line_height * static_cast<float>(*scroll_target);
        ImGui::SetScrollY(std::max(std::min(ImGui::GetScrollY(), top), top + line_height - height));
    }
    for_each_visible_row(count, row);
    ImGui::EndChild();
}

template <class Rows, class Predicate>
std::optional<size_t> find_row_index(const Rows& rows, const Predicate& predicate) {
    const auto match = std::ranges::find_if(rows, predicate);
    return match != rows.end() ? std::optional<size_t>(match - rows.begin()) : std::nullopt;
}

void draw_expander_arrow(Vec2 corner, bool is_collapsed) {
    const auto to_screen = [&](float forward_offset, float side_offset) {
        return to_imgui(corner + Vec2(em_to_pixels(0.45f), em_to_pixels(0.5f)) +
                        (is_collapsed ? Vec2(forward_offset, side_offset) : Vec2(-side_offset, forward_offset)) *
                            em_to_pixels(0.25f));
    };
    ImGui::GetWindowDrawList()->AddTriangleFilled(to_screen(-0.8f, -1), to_screen(0.9f, 0), to_screen(-0.8f, 1),
                                                  palette::disabled_text);
}

}  // namespace

void play_adjacent_clip(Session& session, int row_offset) {
    const std::vector<ClipRow> rows = make_clip_rows(session);
    if (const auto current_index =
            find_row_index(rows, [&](const ClipRow& row) { return row.is_playing(session.get_object()); })) {
        rows[(*current_index + static_cast<size_t>(std::ssize(rows) + row_offset)) % rows.size()].play(session);
    }
}

void OutlinePanel::draw(Session& session) {
    const std::vector<scene::SceneObject>& objects = session.get_scene().objects;
    if (objects.size() > 1 && begin_section("Objects")) {
        draw_scrolling_list("objects", objects.size(), 0.35f, {}, [&](size_t index) {
            const std::string name = std::filesystem::path(objects[index].name).filename().string();
            if (add_list_row(index, name, objects[index].get_kind_name(), index == session.get_selected_index()))
                session.select_object(index);
        });
    }
    if (std::vector<ClipRow> rows = make_clip_rows(session); !rows.empty() && begin_section("Clips")) {
        draw_search_box("##clips", clip_filter_, rows.size());
        std::erase_if(rows, [&](const ClipRow& row) { return !clip_filter_.PassFilter(row.get_label().c_str()); });
        const auto is_playing = [&](const ClipRow& row) { return row.is_playing(session.get_object()); };
        const bool has_changed =
            std::exchange(scrolled_clip_, session.get_object().get_clip_name()) != session.get_object().get_clip_name();
        const float height_fraction = session.get_model() != nullptr ? 0.45f : 1;
        draw_scrolling_list("clips", rows.size(), height_fraction,
                            has_changed ? find_row_index(rows, is_playing) : std::nullopt, [&](size_t index) {
                                const ClipRow& row = rows[index];
                                const std::string duration_text =
                                    row.kind == ClipRow::Kind::clip ? fmt::format("{:.2f} s", row.seconds) : "";
                                if (add_list_row(index, row.get_label(), duration_text, is_playing(row)))
                                    row.play(session);
                            });
    }
    if (session.get_model() != nullptr && begin_section("Joints"))
        draw_joints(session, session.get_model()->character->skeleton);
}

void OutlinePanel::draw_joints(Session& session, const Skeleton& skeleton) {
    draw_search_box("##joints", joint_filter_, skeleton.get_joint_count());
    const bool has_changed = std::exchange(scrolled_joint_, session.selected_joint) != session.selected_joint;
    for (auto ancestor = session.selected_joint;
         has_changed && ancestor && (ancestor = skeleton.get_joints()[*ancestor].parent);)
        collapsed_joints_.erase(*ancestor);

    const std::vector<JointRow> rows = make_joint_rows(skeleton, collapsed_joints_, joint_filter_);
    const auto is_selected = [&](const JointRow& row) { return row.joint == session.selected_joint; };
    // The indent shrinks in a deep hierarchy, so that most of each row remains for the name.
    uint32_t max_depth = 7;
    for (const JointRow& row : rows) max_depth = std::max(max_depth, row.depth);
    const float indent_fraction = 0.27f / static_cast<float>(max_depth);
    draw_scrolling_list(
        "joints", rows.size(), 1, has_changed ? find_row_index(rows, is_selected) : std::nullopt, [&](size_t index) {
            const JointRow& row = rows[index];
            const float indent = ImGui::GetContentRegionAvail().x * indent_fraction * static_cast<float>(row.depth);
            const Vec2 corner = to_vec2(ImGui::GetCursorScreenPos()) + Vec2(indent, 0);
            if (add_list_row(row.joint, "", "", is_selected(row))) {
                if (row.has_children &&
                    std::abs(ImGui::GetMousePos().x - corner.x - em_to_pixels(0.4f)) < em_to_pixels(0.6f)) {
                    if (collapsed_joints_.erase(row.joint) == 0) collapsed_joints_.insert(row.joint);
                } else {
                    session.selected_joint = is_selected(row) ? std::nullopt : std::optional(row.joint);
                }
            }
            const bool is_bone = skeleton.get_joints()[row.joint].kind == JointKind::bone;
            if (row.has_children) draw_expander_arrow(corner, collapsed_joints_.contains(row.joint));
            draw_text(corner + Vec2(em_to_pixels(), 0),
                      is_bone || is_selected(row) ? palette::text : palette::disabled_text,
                      format_joint_label(skeleton, row.joint));
        });
}

}  // namespace kineo::viewer
