#include "platform_window.h"

#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <bit>
#include <utility>

#include "imgui_compatibility.h"
#include "kineo/core/math.h"
#include "kineo/support/exception.h"

namespace kineo::viewer {
namespace {

[[noreturn]] void throw_no_display() {
    const char* description = "";
    glfwGetError(&description);
    throw ErrorException(
        {fmt::format(
             "there is no display to open a window on ({}). To draw to a file, use: kineo render FILE -o out.webp",
             description != nullptr ? description : "GLFW gave no description"),
         ErrorCode::device_failure});
}

render::Size compute_default_window_size() {
    constexpr glm::ivec2 preferred_size(1360, 860);
    glm::ivec2 work_area_size = preferred_size;
    Vec2 scale(1);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &work_area_size.x, &work_area_size.y);
        glfwGetMonitorContentScale(monitor, &scale.x, &scale.y);
    }
    const glm::uvec2 dimensions(glm::min(Vec2(preferred_size) * scale, Vec2(work_area_size) * 0.92f));
    return {dimensions.x, dimensions.y};
}

}  // namespace

PlatformWindow::PlatformWindow(std::optional<render::Size> size) {
    if (glfwInit() == GLFW_FALSE) throw_no_display();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Kineo");
    const render::Size dimensions = size.value_or(compute_default_window_size());
    window_ = glfwCreateWindow(static_cast<int>(dimensions.width), static_cast<int>(dimensions.height), "Kineo",
                               nullptr, nullptr);
    if (window_ == nullptr) throw_no_display();
    ImGui::CreateContext();
    configure_imgui();
    ImGui_ImplGlfw_InitForVulkan(window_, false);
    install_callbacks();
}

PlatformWindow::~PlatformWindow() {
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
}

void PlatformWindow::post_event(GLFWwindow* window, Event event) {
    static_cast<PlatformWindow*>(glfwGetWindowUserPointer(window))->events_.push_back(std::move(event));
}

void PlatformWindow::install_callbacks() {
    glfwSetWindowUserPointer(window_, this);
    glfwSetCursorPosCallback(
        window_, [](GLFWwindow* window, double x, double y) { post_event(window, MouseMoveEvent{Vec2(x, y)}); });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int /*modifiers*/) {
        post_event(window, MouseButtonEvent{button, action == GLFW_PRESS});
    });
    glfwSetScrollCallback(window_,
                          [](GLFWwindow* window, double /*x*/, double y) { post_event(window, ScrollEvent{y}); });
    glfwSetCharCallback(
        window_, [](GLFWwindow* window, unsigned code_point) { post_event(window, CharacterEvent{code_point}); });
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*scancode*/, int action, int modifiers) {
        post_event(window, KeyEvent{key, action, modifiers});
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        post_event(window, DropEvent{{paths, paths + count}});
    });
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { post_event(window, RepaintEvent{}); });
    glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int, int) { post_event(window, RepaintEvent{}); });
    glfwSetWindowIconifyCallback(window_, [](GLFWwindow* window, int) { post_event(window, RepaintEvent{}); });
}

std::span<const char* const> PlatformWindow::get_vulkan_extensions() const {
    uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    return {names, count};
}

uint64_t PlatformWindow::make_surface(void* instance) const {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    glfwCreateWindowSurface(static_cast<VkInstance>(instance), window_, nullptr, &surface);
    return std::bit_cast<uint64_t>(surface);
}

render::Size PlatformWindow::get_size() const {
    glm::ivec2 dimensions(0);
    glfwGetFramebufferSize(window_, &dimensions.x, &dimensions.y);
    return {static_cast<uint32_t>(dimensions.x), static_cast<uint32_t>(dimensions.y)};
}

float PlatformWindow::get_content_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    return scale;
}

bool PlatformWindow::is_minimized() const {
    const render::Size dimensions = get_size();
    return dimensions.width == 0 || dimensions.height == 0 ||
           glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE ||
           glfwGetWindowAttrib(window_, GLFW_VISIBLE) == GLFW_FALSE;
}

bool PlatformWindow::take_close_request() {
    const bool was_requested = glfwWindowShouldClose(window_) == GLFW_TRUE;
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    return was_requested;
}

void PlatformWindow::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void PlatformWindow::wait_for_events(double timeout_seconds) const {
    if (timeout_seconds > 0) {
        glfwWaitEventsTimeout(timeout_seconds);
    } else {
        glfwPollEvents();
    }
}

bool PlatformWindow::process_event(Event& event, FrameInput& input) {
    ImGuiIO& io = ImGui::GetIO();
    if (const auto* move = std::get_if<MouseMoveEvent>(&event)) {
        mouse_position_ = move->position;
        input.had_user_action |= pressed_buttons_ != decltype(pressed_buttons_){};
        return true;
    }
    if (const auto* character = std::get_if<CharacterEvent>(&event)) {
        io.AddInputCharacter(character->code_point);
        return true;
    }
    if (const auto* key = std::get_if<KeyEvent>(&event)) {
        submit_key_event(window_, *key);
        // WantTextInput stays true for two frames after a text field closes.
        if (io.WantTextInput && ImGui::IsAnyItemActive())
            return key->key < GLFW_KEY_ESCAPE && (key->modifiers & GLFW_MOD_CONTROL) == 0;
        if (key->action == GLFW_RELEASE) return false;
        input.shortcut = *key;
    }
    input.had_user_action |= !std::holds_alternative<RepaintEvent>(event);
    if (const auto* scroll = std::get_if<ScrollEvent>(&event)) submit_scroll_event(static_cast<float>(scroll->offset));
    if (auto* drop = std::get_if<DropEvent>(&event)) input.dropped_files = std::move(drop->files);
    if (const auto* button = std::get_if<MouseButtonEvent>(&event);
        button != nullptr && button->button < std::ssize(pressed_buttons_)) {
        pressed_buttons_[static_cast<size_t>(button->button)] = button->is_pressed;
    }
    return std::holds_alternative<ScrollEvent>(event) || std::holds_alternative<RepaintEvent>(event);
}

FrameInput PlatformWindow::process_events() {
    FrameInput input;
    for (bool accepts_more_events = true; accepts_more_events && !events_.empty(); events_.pop_front()) {
        // Dear ImGui must process a mouse move in one frame before it gets a button event at the new position.
        if (input.had_any_event && std::holds_alternative<MouseButtonEvent>(events_.front())) break;
        input.had_any_event = true;
        accepts_more_events = process_event(events_.front(), input);
    }
    ImGui_ImplGlfw_NewFrame();
    ImGuiIO& io = ImGui::GetIO();
    const Vec2 framebuffer_scale(io.DisplayFramebufferScale.x, io.DisplayFramebufferScale.y);
    io.DisplaySize = {io.DisplaySize.x * framebuffer_scale.x, io.DisplaySize.y * framebuffer_scale.y};
    io.DisplayFramebufferScale = {1, 1};
    submit_mouse_state(mouse_position_ * framebuffer_scale, pressed_buttons_);
    return input;
}

}  // namespace kineo::viewer
