// The commands of the keyboard shortcuts and the toolbar.
#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include "timeline.h"
#include "viewer/document/labels.h"
#include "workspace.h"

namespace kineo::viewer {

struct Workspace::Command {
    const char* name;
    const char* keys;
    int key;
    int modifiers = 0;
    /// A command has either a function or an overlay to toggle.
    void (*execute)(Workspace&, Session&) = nullptr;
    bool Overlays::* overlay = nullptr;
    bool is_repeatable = false;
};

std::span<const Workspace::Command> Workspace::get_commands() {
    using enum FileDialog::Purpose;
    constexpr int control = GLFW_MOD_CONTROL;
    // clang-format off
    static constexpr auto commands = std::to_array<Command>({
        {"Play or pause", "Space", GLFW_KEY_SPACE, 0,
         [](Workspace&, Session& session) { session.transport.toggle_playback(session.get_track()); }},
        {"Step back", "←", GLFW_KEY_LEFT, 0,
         [](Workspace&, Session& session) { step_frame(session, false); }, nullptr, true},
        {"Step forward", "→", GLFW_KEY_RIGHT, 0,
         [](Workspace&, Session& session) { step_frame(session, true); }, nullptr, true},
        {"To the start", "Home", GLFW_KEY_HOME, 0,
         [](Workspace&, Session& session) { session.transport.seconds = 0; }},
        {"To the end", "End", GLFW_KEY_END, 0,
         [](Workspace&, Session& session) { session.transport.pause_at(session.get_track().get_end_seconds()); }},
        {"Previous clip", "↑", GLFW_KEY_UP, 0,
         [](Workspace&, Session& session) { play_adjacent_clip(session, -1); }},
        {"Next clip", "↓", GLFW_KEY_DOWN, 0,
         [](Workspace&, Session& session) { play_adjacent_clip(session, 1); }},
        {"Slower", "[", GLFW_KEY_LEFT_BRACKET, 0,
         [](Workspace&, Session& session) { session.transport.scale_speed(0.5f); }},
        {"Faster", "]", GLFW_KEY_RIGHT_BRACKET, 0,
         [](Workspace&, Session& session) { session.transport.scale_speed(2); }},
        {"Loop", "L", GLFW_KEY_L, 0,
         [](Workspace&, Session& session) { session.transport.is_looping = !session.transport.is_looping; }},
        {"Frame", "F", GLFW_KEY_F, 0,
         [](Workspace&, Session& session) { session.frame_selection(); }},
        {"Reset the camera", "R", GLFW_KEY_R, 0,
         [](Workspace&, Session& session) { session.reset_camera(); }},
        {.name = "Skeleton", .keys = "S", .key = GLFW_KEY_S, .overlay = &Overlays::skeleton},
        {.name = "Weights", .keys = "W", .key = GLFW_KEY_W, .overlay = &Overlays::weights},
        {.name = "Bind pose", .keys = "T", .key = GLFW_KEY_T, .overlay = &Overlays::bind_pose},
        {.name = "Bounds", .keys = "B", .key = GLFW_KEY_B, .overlay = &Overlays::bounds},
        {.name = "Probes", .keys = "P", .key = GLFW_KEY_P, .overlay = &Overlays::probes},
        {"Hide the panels", "Tab", GLFW_KEY_TAB, 0,
         [](Workspace& workspace, Session&) { workspace.shows_panels_ = !workspace.shows_panels_; }},
        {"Dismiss", "Esc", GLFW_KEY_ESCAPE, 0,
         [](Workspace& workspace, Session&) { workspace.dismiss_overlays(); }},
        {"Open", "Ctrl+O", GLFW_KEY_O, control,
         [](Workspace& workspace, Session& session) { workspace.dialog_.open_for(open, session); }},
        {"Reload", "F5", GLFW_KEY_F5, 0,
         [](Workspace& workspace, Session&) { workspace.requests.reload = true; }},
        {"Save picture", "Ctrl+P", GLFW_KEY_P, control,
         [](Workspace& workspace, Session& session) { workspace.dialog_.open_for(save_screenshot, session); }},
        {"Save scene", "Ctrl+S", GLFW_KEY_S, control,
         [](Workspace& workspace, Session& session) { workspace.dialog_.open_for(save_scene, session); }},
        {"Keys", "F1", GLFW_KEY_F1, 0,
         [](Workspace& workspace, Session&) { workspace.shows_shortcuts_ = !workspace.shows_shortcuts_; }},
        {"Quit", "Ctrl+Q", GLFW_KEY_Q, control,
         [](Workspace& workspace, Session&) { workspace.request_close({.quit = true}); }},
    });
    // clang-format on
    return commands;
}

void Workspace::dismiss_overlays() {
    // If a list or a color picker is open, the key closes only that.
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return ImGui::ClosePopupsOverWindow(nullptr, false);
    shows_shortcuts_ = false;
    session_->error_message.clear();
    session_->selected_joint.reset();
}

void Workspace::handle_shortcut(const KeyEvent& key) {
    // Letter shortcuts follow the keyboard layout, not the key's physical position.
    const char* key_name =
        key.key >= GLFW_KEY_SPACE && key.key < GLFW_KEY_ESCAPE ? glfwGetKeyName(key.key, 0) : nullptr;
    const int code =
        key_name != nullptr && key_name[0] >= 'a' && key_name[0] <= 'z' ? GLFW_KEY_A + key_name[0] - 'a' : key.key;
    for (const Command& command : get_commands()) {
        if (command.key != code || command.modifiers != key.modifiers) continue;
        if (unconfirmed_request_ && command.key != GLFW_KEY_Q) continue;
        if (key.action == GLFW_REPEAT && !command.is_repeatable) continue;
        if (command.execute != nullptr) command.execute(*this, *session_);
        if (command.overlay != nullptr) viewport_.overlays.*command.overlay ^= true;
    }
}

void Workspace::draw_command_button(std::string_view name) {
    const Command& command = *std::ranges::find(get_commands(), name, &Command::name);
    ImGui::SameLine();
    if (command.overlay != nullptr) {
        add_toggle_button(command.name, viewport_.overlays.*command.overlay);
    } else if (ImGui::Button(command.name)) {
        command.execute(*this, *session_);
    }
    add_tooltip(command.keys);
}

void Workspace::draw_toolbar() {
    const auto add_spacing = [] {
        ImGui::SameLine();
        ImGui::Dummy({em_to_pixels(0.6f), 0});
    };
    ImGui::Dummy({0, ImGui::GetFrameHeight()});
    for (const char* name : {"Open", "Save picture", "Save scene"}) draw_command_button(name);
    add_spacing();
    ImGui::BeginDisabled(session_->get_model() == nullptr);
    for (const char* name : {"Skeleton", "Weights", "Bind pose"}) draw_command_button(name);
    ImGui::EndDisabled();
    draw_command_button("Bounds");
    ImGui::BeginDisabled(!session_->get_scene().probes);
    draw_command_button("Probes");
    ImGui::EndDisabled();
    add_spacing();
    for (const char* name : {"Frame", "Keys"}) draw_command_button(name);
    ImGui::SameLine();
    const std::string name = format_document_label(session_->get_document());
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::max(ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(name.c_str()).x, 0.0f));
    add_text(name, palette::disabled_text);
}

void Workspace::draw_shortcut_list(const ScreenRect& viewport_area) {
    ImGui::SetNextWindowPos(to_imgui(viewport_area.get_point(0.5f, 0.5f)), ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::Begin("keys", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs);
    std::vector<std::pair<const char*, const char*>> lines{{"Drag", "Orbit"}, {"Right drag", "Pan"}, {"Wheel", "Zoom"}};
    for (const Command& command : get_commands()) lines.emplace_back(command.keys, command.name);
    const size_t row_count = (lines.size() + 1) / 2;
    for (size_t row = 0; row < row_count; ++row) {
        for (size_t line_height = row; line_height < lines.size(); line_height += row_count) {
            const float column_x = line_height == row ? 0 : em_to_pixels(15);
            if (line_height != row) ImGui::SameLine(column_x);
            add_text(lines[line_height].first, palette::accent);
            ImGui::SameLine(column_x + em_to_pixels(line_height == row ? 6 : 4));
            add_text(lines[line_height].second);
        }
    }
    ImGui::End();
}

}  // namespace kineo::viewer
