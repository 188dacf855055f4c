#pragma once

#include <array>
#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "kineo/render/scene.h"

struct GLFWwindow;

// In the viewer, failures throw ErrorException, and screen lengths are in framebuffer pixels.
namespace kineo::viewer {

/// The fields are GLFW's codes.
struct KeyEvent {
    int key = 0;
    int action = 0;
    int modifiers = 0;
};

/// The input of one frame that the viewer handles itself, in addition to Dear ImGui.
struct FrameInput {
    /// A key that was pressed while no text field had the focus.
    std::optional<KeyEvent> shortcut;
    std::vector<std::filesystem::path> dropped_files;
    bool had_any_event = false;
    /// Whether there was an event other than a repaint or a mouse move without a button.
    bool had_user_action = false;
};

/// Owns the GLFW window and the Dear ImGui context, and queues the window's events.
class PlatformWindow {
public:
    explicit PlatformWindow(std::optional<render::Size> size);
    PlatformWindow(const PlatformWindow&) = delete;
    PlatformWindow& operator=(const PlatformWindow&) = delete;
    ~PlatformWindow();

    std::span<const char* const> get_vulkan_extensions() const;
    uint64_t make_surface(void* instance) const;

    render::Size get_size() const;
    float get_content_scale() const;
    bool is_minimized() const;
    /// Returns whether the user has asked to close the window since the last call.
    bool take_close_request();
    void set_title(const std::string& title);

    /// Blocks until an event arrives or `timeout_seconds` have passed.
    void wait_for_events(double timeout_seconds) const;
    bool has_events() const { return !events_.empty(); }
    /// Passes the events of one frame to Dear ImGui. It samples keys and buttons once per frame, so each change gets
    /// its own frame, and none is lost at a low frame rate.
    FrameInput process_events();

private:
    struct MouseMoveEvent {
        Vec2 position;
    };
    struct MouseButtonEvent {
        int button;
        bool is_pressed;
    };
    struct ScrollEvent {
        double offset;
    };
    struct CharacterEvent {
        unsigned code_point;
    };
    struct DropEvent {
        std::vector<std::filesystem::path> files;
    };
    struct RepaintEvent {};
    using Event =
        std::variant<MouseMoveEvent, MouseButtonEvent, ScrollEvent, CharacterEvent, KeyEvent, DropEvent, RepaintEvent>;

    static void post_event(GLFWwindow* window, Event event);
    void install_callbacks();
    /// Returns whether the same frame may process the next event.
    bool process_event(Event& event, FrameInput& input);

    GLFWwindow* window_ = nullptr;
    std::deque<Event> events_;
    std::string title_;
    Vec2 mouse_position_{-1};
    std::array<bool, 3> pressed_buttons_{};
};

}  // namespace kineo::viewer
