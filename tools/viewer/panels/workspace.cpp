#include "workspace.h"

#include "cli/io/console.h"
#include "inspector.h"
#include "timeline.h"
#include "viewer/platform/imgui_compatibility.h"

namespace kineo::viewer {
namespace {

template <class DrawContents>
void draw_panel(const char* id, const ScreenRect& area, const DrawContents& draw_contents, ImGuiWindowFlags flags = 0) {
    ImGui::SetNextWindowPos(to_imgui(area.min));
    ImGui::SetNextWindowSize(to_imgui(glm::max(area.get_size(), 1.0f)));
    ImGui::Begin(id, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
    draw_contents();
    ImGui::End();
}

constexpr ImGuiWindowFlags no_scroll_flags = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

/// `height` is 0 for the top of the viewport and 1 for its bottom.
void draw_banner(const char* id, const std::string& message, ImU32 color, const ScreenRect& viewport_area,
                 float height) {
    if (message.empty()) return;
    ImGui::SetNextWindowPos(
        to_imgui(viewport_area.get_point(0.5f, height) + Vec2(0, em_to_pixels(0.8f) * (1 - 2 * height))),
        ImGuiCond_Always, {0.5f, height});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, color);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em_to_pixels(0.3f));
    const float max_width = std::max(viewport_area.get_size().x - em_to_pixels(4), em_to_pixels(8));
    const Vec2 size = to_vec2(ImGui::CalcTextSize(message.c_str(), nullptr, false, max_width));
    ImGui::SetNextWindowSize(to_imgui(size + 2.0f * to_vec2(ImGui::GetStyle().WindowPadding)));
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + max_width);
    add_text(message);
    ImGui::PopTextWrapPos();
    ImGui::End();
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
}

}  // namespace

/// The drag area is the part of the tab bar that has no tab.
void Workspace::resize_details(Vec2 corner) {
    ImGui::SetCursorScreenPos(to_imgui(corner));
    const ScreenRect drag_area = add_canvas("grip", ImGui::GetFrameHeight(), 0);
    const bool is_dragging = ImGui::IsItemActive();
    const bool is_highlighted = is_dragging || ImGui::IsItemHovered();
    const Vec2 center = drag_area.get_point(1, 0.5f) - Vec2(em_to_pixels(1.2f), 0);
    for (const float y_offset : {-em_to_pixels(0.13f), em_to_pixels(0.13f)}) {
        ImGui::GetWindowDrawList()->AddLine(to_imgui(center + Vec2(-em_to_pixels(0.7f), y_offset)),
                                            to_imgui(center + Vec2(em_to_pixels(0.7f), y_offset)),
                                            is_highlighted ? palette::text : palette::disabled_text);
    }
    if (is_highlighted) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
    const ImGuiIO& io = ImGui::GetIO();
    if (is_dragging && io.MouseDelta.y != 0)
        details_height_fraction_ = std::min((ImGui::GetWindowHeight() - io.MouseDelta.y) / io.DisplaySize.y, 0.65f);
}

void Workspace::draw_details() {
    const Vec2 corner = to_vec2(ImGui::GetCursorScreenPos());
    if (!ImGui::BeginTabBar("details")) return;
    const auto draw_tab = [](const char* title, bool is_available, const auto& draw_contents) {
        if (!is_available || !ImGui::BeginTabItem(title)) return;
        draw_contents();
        ImGui::EndTabItem();
    };
    draw_tab("States", session_->get_object().controller_track.has_value(), [&] { states_.draw(*session_); });
    draw_tab("Curves", session_->get_model() != nullptr, [&] { curves_.draw(*session_); });
    draw_tab("Sheet", session_->get_sprite() != nullptr, [&] { sheet_.draw(*session_, backend_->window); });
    ImGui::EndTabBar();
    resize_details(corner);
}

void Workspace::draw_messages(const ScreenRect& viewport_area) {
    backend_->fonts.add_text(session_->error_message + notice_ + dialog_.get_displayed_text());
    draw_banner("error", session_->error_message, palette::error, viewport_area, 0);
    draw_banner("notice", notice_, palette::panel, viewport_area, 1);
    if (shows_shortcuts_) draw_shortcut_list(viewport_area);
}

void Workspace::draw_dialog() {
    const auto selection = dialog_.draw(*session_);
    if (!selection) return;
    if (selection->first == FileDialog::Purpose::open) {
        request_close({.open = {selection->second}});
    } else {
        if (selection->first == FileDialog::Purpose::save_scene) session_->mark_saved();
        show_notice("Saved " + selection->second.string());
        std::ignore = cli::print_text(selection->second.string() + "\n");
    }
}

void Workspace::request_close(DeferredRequests request) {
    const bool is_repeated_quit = request.quit && unconfirmed_request_ && unconfirmed_request_->quit;
    if (session_->has_unsaved_edits() && !is_repeated_quit) {
        dialog_ = {};
        unconfirmed_request_ = std::move(request);
    } else {
        requests = std::move(request);
    }
}

void Workspace::draw_discard_prompt() {
    if (!unconfirmed_request_) return;
    constexpr const char* title = "Unsaved edits";
    if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    ImGui::SetNextWindowPos(to_imgui(to_vec2(ImGui::GetIO().DisplaySize) * Vec2(0.5f, 0.3f)), ImGuiCond_Always,
                            {0.5f, 0});
    ImGui::SetNextWindowSize({em_to_pixels(32), 0});
    if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) return;
    add_text(unconfirmed_request_->quit ? "Discard the edits and quit? Ctrl+Q confirms."
                                        : "Discard the edits and open the new files?",
             palette::highlight);
    const bool is_confirmed = ImGui::Button("Discard", {em_to_pixels(6), 0});
    ImGui::SameLine();
    const bool is_canceled = ImGui::Button("Cancel", {em_to_pixels(6), 0}) || is_escape_pressed();
    if (is_confirmed) requests = *unconfirmed_request_;
    if (is_confirmed || is_canceled) {
        ImGui::CloseCurrentPopup();
        unconfirmed_request_.reset();
    }
    ImGui::EndPopup();
}

void Workspace::handle_input(const FrameInput& input) {
    if (input.shortcut || ImGui::IsMouseClicked(ImGuiMouseButton_Left)) notice_.clear();
    if (input.shortcut && !dialog_.is_open()) handle_shortcut(*input.shortcut);
    if (input.dropped_files.empty()) return;
    request_close({.open = merge_dropped_files(session_->get_document(), session_->get_scene(), input.dropped_files)});
}

void Workspace::draw(const FrameInput& input, bool needs_render) {
    handle_input(input);

    // In a small window, panels are omitted in favor of the viewport.
    ScreenRect remaining_area{Vec2(0), to_vec2(ImGui::GetIO().DisplaySize)};
    const auto has_space = [&](float width, float height) {
        return shows_panels_ && remaining_area.get_size().x >= em_to_pixels(width) &&
               remaining_area.get_size().y >= em_to_pixels(height);
    };
    const bool has_viewport = session_->get_document().source.has_value();
    const float line_height = ImGui::GetFrameHeight();
    const float margins = 2 * ImGui::GetStyle().WindowPadding.y;
    if (has_space(16, 16))
        draw_panel(
            "toolbar", remaining_area.split_top(line_height + margins), [&] { draw_toolbar(); }, no_scroll_flags);
    if (has_space(44, 12)) {
        draw_panel("inspector", remaining_area.split_right(em_to_pixels(20)), [&] {
            draw_inspector(*session_);
            if (has_viewport && begin_section("Timings")) timings.draw(backend_->renderer.get_device_name());
        });
    }
    session_->apply_edits(ImGui::IsMouseDown(ImGuiMouseButton_Left));
    const bool has_lists = session_->get_plane() == nullptr || session_->get_scene().objects.size() > 1;
    if (has_lists && has_space(40, 12))
        draw_panel("outline", remaining_area.split_left(em_to_pixels(15)), [&] { outline_.draw(*session_); });
    const bool has_details = session_->get_plane() == nullptr || session_->get_object().controller_track;
    if (has_viewport && has_details && has_space(24, 34)) {
        const float height =
            std::max(em_to_pixels(12), std::round(ImGui::GetIO().DisplaySize.y * details_height_fraction_));
        draw_panel("details", remaining_area.split_bottom(height), [&] { draw_details(); }, no_scroll_flags);
    }
    if (has_space(16, 12)) {
        const float height = line_height + em_to_pixels(2.6f) + margins + ImGui::GetStyle().ItemSpacing.y;
        draw_panel("timeline", remaining_area.split_bottom(height), [&] { draw_timeline(*session_); }, no_scroll_flags);
    }

    if (has_viewport) {
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
        draw_panel(
            "viewport", remaining_area,
            [&] {
                ImGui::PopStyleVar();
                viewport_.draw(*session_, needs_render, timings);
            },
            no_scroll_flags);
    } else {
        session_->compose_frame(session_->get_viewport_size());
        draw_panel("states", remaining_area, [&] { states_.draw(*session_); }, no_scroll_flags);
    }
    draw_messages(remaining_area);
    draw_dialog();
    draw_discard_prompt();
}

}  // namespace kineo::viewer
