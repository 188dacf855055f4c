#include "x_display.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

// Xlib's macros and global names clash with the tests', so this file is compiled alone.
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace kineo::test {
namespace {

std::string format_uri_list(const std::vector<std::filesystem::path>& files) {
    std::string list;
    for (const std::filesystem::path& file : files) {
        list += "file://";
        for (const char character : file.string()) {
            list += character == '/' ? "/" : fmt::format("%{:02X}", static_cast<unsigned char>(character));
        }
        list += "\r\n";
    }
    return list;
}

}  // namespace

XDisplay::XDisplay()
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset"}, "") {
    wait_until("Xvfb", [&] { return server_.read_stdout().ends_with('\n') || server_.poll_exit_status(); });
    if (server_.poll_exit_status()) throw std::runtime_error("Xvfb did not start: " + server_.read_stderr());
    name_ = ":" + std::to_string(std::stoi(server_.read_stdout()));
    display_ = XOpenDisplay(name_.c_str());
    if (display_ == nullptr) throw std::runtime_error("can't connect to Xvfb");
    XAutoRepeatOff(display_);
    // A window may be destroyed or resized between two requests. The polling caller then retries.
    XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
}

XDisplay::~XDisplay() {
    XCloseDisplay(display_);
}

unsigned long XDisplay::intern_atom(const char* name) const {
    return XInternAtom(display_, name, False);
}

unsigned long XDisplay::find_window() const {
    Window unused_window = 0;
    Window* children = nullptr;
    unsigned child_count = 0;
    XQueryTree(display_, DefaultRootWindow(display_), &unused_window, &unused_window, &children, &child_count);
    Window viewable_window = 0;
    for (const Window child : std::span(children, child_count)) {
        XWindowAttributes attributes{};
        XGetWindowAttributes(display_, child, &attributes);
        if (attributes.map_state == IsViewable) viewable_window = child;
    }
    XFree(children);
    return viewable_window;
}

std::string XDisplay::get_title() const {
    XTextProperty text{};
    if (XGetTextProperty(display_, find_window(), &text, intern_atom("_NET_WM_NAME")) == 0) return "";
    std::string title(reinterpret_cast<const char*>(text.value), text.nitems);
    XFree(text.value);
    return title;
}

Image XDisplay::take_screenshot() const {
    XWindowAttributes attributes{};
    XGetWindowAttributes(display_, find_window(), &attributes);
    Image image(static_cast<uint32_t>(attributes.width), static_cast<uint32_t>(attributes.height));
    XImage* x_image = XGetImage(display_, find_window(), 0, 0, image.width, image.height, AllPlanes, ZPixmap);
    if (x_image == nullptr) return image;
    const auto* bytes = reinterpret_cast<const uint8_t*>(x_image->data);
    for (Rgba8& pixel : image.pixels) {
        pixel = {bytes[2], bytes[1], bytes[0], 255};
        bytes += 4;
    }
    XDestroyImage(x_image);
    return image;
}

// The source's side of the XDND protocol.
void XDisplay::drop_files(const std::vector<std::filesystem::path>& files) const {
    const Window target = find_window();
    const Window source = XCreateSimpleWindow(display_, DefaultRootWindow(display_), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display_, intern_atom("XdndSelection"), source, CurrentTime);
    const auto send_message = [&](const char* type, std::array<unsigned long, 5> data) {
        XEvent event{
            .xclient = {.type = ClientMessage, .window = target, .message_type = intern_atom(type), .format = 32}};
        std::ranges::copy(data, std::begin(event.xclient.data.l));
        XSendEvent(display_, target, False, NoEventMask, &event);
    };
    constexpr unsigned long version = 5;
    send_message("XdndEnter", {source, version << 24, intern_atom("text/uri-list")});
    send_message("XdndDrop", {source});

    XEvent request_event{};
    wait_until("the window to take the drop",
               [&] { return XCheckTypedEvent(display_, SelectionRequest, &request_event) != 0; });
    const XSelectionRequestEvent& request = request_event.xselectionrequest;
    const std::string list = format_uri_list(files);
    XChangeProperty(display_, target, request.property, request.target, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(list.data()), static_cast<int>(list.size()));
    XEvent reply_event{.xselection = {.type = SelectionNotify,
                                      .requestor = target,
                                      .selection = request.selection,
                                      .target = request.target,
                                      .property = request.property}};
    XSendEvent(display_, target, False, NoEventMask, &reply_event);
    XFlush(display_);
}

void XDisplay::set_minimized(unsigned long window, bool is_minimized) const {
    const std::array<long, 2> attributes{is_minimized ? IconicState : NormalState, 0};
    XChangeProperty(display_, window, intern_atom("WM_STATE"), intern_atom("WM_STATE"), 32, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(attributes.data()), 2);
    (is_minimized ? XUnmapWindow : XMapWindow)(display_, window);
    XSync(display_, False);
}

}  // namespace kineo::test
