#pragma once

#include "curves_panel.h"
#include "file_dialog.h"
#include "outline_panel.h"
#include "sheet_panel.h"
#include "states_panel.h"
#include "viewport.h"

namespace kineo::viewer {

/// The user's commands that are executed after the frame.
struct DeferredRequests {
    Paths open;
    bool reload = false;
    bool quit = false;
};

/// Lays out the panels in the window, and handles the keyboard shortcuts.
class Workspace {
public:
    /// Borrows `session` and `backend`.
    Workspace(Session& session, ImGuiBackend& backend)
        : session_(&session), backend_(&backend), viewport_(backend.renderer) {}

    /// Draws one frame of the interface. Unless `needs_render`, the viewport reuses its previous image.
    void draw(const FrameInput& input, bool needs_render);
    /// Displays `notice` over the viewport, until the next key or click.
    void show_notice(std::string notice) { notice_ = std::move(notice); }

    /// Makes `request`, which quits or opens other files, after a confirmation if there are unsaved edits.
    void request_close(DeferredRequests request);

    DeferredRequests requests;
    FrameTimings timings;

private:
    struct Command;
    static std::span<const Command> get_commands();
    void dismiss_overlays();
    void handle_shortcut(const KeyEvent& key);
    /// Draws a button for the command called `name`.
    void draw_command_button(std::string_view name);

    void draw_toolbar();
    void draw_details();
    void resize_details(Vec2 corner);
    void draw_messages(const ScreenRect& viewport_area);
    void draw_shortcut_list(const ScreenRect& viewport_area);
    void draw_dialog();
    void draw_discard_prompt();
    void handle_input(const FrameInput& input);

    Session* session_;
    ImGuiBackend* backend_;
    Viewport viewport_;
    OutlinePanel outline_;
    CurvesPanel curves_;
    SheetPanel sheet_;
    StatesPanel states_;
    FileDialog dialog_;
    /// The request that waits for the user to discard the unsaved edits.
    std::optional<DeferredRequests> unconfirmed_request_;
    /// A fraction of the window's height.
    float details_height_fraction_ = 0.24f;
    bool shows_panels_ = true;
    bool shows_shortcuts_ = false;
    std::string notice_;
};

}  // namespace kineo::viewer
