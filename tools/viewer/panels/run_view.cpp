// The viewer's main loop.
#include <fmt/format.h>

#include <utility>

#include "cli/commands/view_command.h"
#include "cli/io/console.h"
#include "kineo/core/limits.h"
#include "kineo/support/exception.h"
#include "viewer/document/labels.h"
#include "workspace.h"

namespace kineo::viewer {
namespace {

constexpr double file_poll_interval = 0.2;
/// Limits the frame rate on displays without vertical sync.
constexpr double min_frame_seconds = 1.0 / 144;
/// A longer frame is a stall, and playback does not skip its time.
constexpr double max_frame_seconds = 0.5;
/// The number of frames that Dear ImGui may need to update its layout after a change.
constexpr int layout_frame_count = 3;

std::string format_title(const Session& session) {
    std::string title = format_document_label(session.get_document());
    const scene::SceneObject& object = session.get_object();
    const std::string active_name = object.controller_track
                                        ? std::string(session.get_object_state().animator->status().state)
                                        : object.get_clip_name();
    if (!active_name.empty()) title += ": " + active_name;
    if (!session.transport.is_playing) title += fmt::format(", paused at {:.2f} s", session.transport.seconds);
    return title + " - Kineo";
}

class Viewer {
public:
    Viewer(const cli::ViewOptions& options, std::function<void(std::string_view)> on_validation_message)
        : scale_(options.scale),
          platform_window_(options.size),
          backend_(platform_window_,
                   {.on_validation_message = std::move(on_validation_message), .device = options.device}),
          session_(backend_, options.files, options.sprites),
          workspace_(session_, backend_) {
        print_diagnostics();
        if (const Result<void> result = options.clip ? session_.preview_clip(*options.clip) : Result<void>(); !result)
            throw ErrorException(result.error().with_context(options.files[0].string()));
        if (options.seconds) {
            const Track& track = session_.get_track();
            session_.transport.pause_at(std::clamp(
                *options.seconds, 0.0, track.is_unbounded ? limits::max_clip_seconds : track.get_end_seconds()));
        }
    }

    void run() {
        while (!workspace_.requests.quit) {
            const bool needs_frame = !platform_window_.is_minimized() &&
                                     (pending_frame_count_ > 0 || is_animating() || platform_window_.has_events());
            platform_window_.wait_for_events(needs_frame ? min_frame_seconds - frame_timer_.get_elapsed_seconds()
                                                         : file_poll_interval);
            if (file_poll_timer_.get_elapsed_seconds() >= file_poll_interval) {
                file_poll_timer_ = {};
                workspace_.requests.reload |= session_.poll_file_changes();
            }
            if (platform_window_.take_close_request()) {
                workspace_.request_close({.quit = true});
                pending_frame_count_ = layout_frame_count;
            }
            if (platform_window_.is_minimized()) continue;
            if (needs_frame || platform_window_.has_events()) run_frame();
            process_load_requests();
        }
    }

private:
    bool is_animating() const { return session_.transport.is_playing && session_.get_track().length > 0; }

    void run_frame() {
        const double elapsed_seconds = std::exchange(frame_timer_, {}).get_elapsed_seconds();
        if (std::exchange(was_animating_, is_animating())) {
            session_.transport.advance(std::min(elapsed_seconds, max_frame_seconds), session_.get_track());
            workspace_.timings.add_interval(elapsed_seconds);
            needs_render_ = true;
        }
        const FrameInput input = platform_window_.process_events();
        needs_render_ |= input.had_user_action;
        // Rendering the scene is slow, so it is skipped while events are queued.
        const bool renders_scene = needs_render_ && !platform_window_.has_events();
        backend_.begin_frame(scale_.value_or(platform_window_.get_content_scale()));
        const std::optional<uint32_t> previous_joint = session_.selected_joint;
        const uint64_t previous_revision = session_.get_revision();
        workspace_.draw(input, renders_scene);
        const bool was_presented = backend_.end_frame(platform_window_.get_size());
        needs_render_ = (needs_render_ && !renders_scene) || previous_joint != session_.selected_joint;
        const bool has_new_revision = previous_revision != session_.get_revision();
        needs_render_ |= has_new_revision;
        pending_frame_count_ = input.had_any_event || has_new_revision || !was_presented
                                   ? layout_frame_count
                                   : std::max(pending_frame_count_ - 1, 0);
        was_animating_ = is_animating();
        platform_window_.set_title(format_title(session_));
    }

    void process_load_requests() {
        const Paths files = std::exchange(workspace_.requests.open, {});
        if (!workspace_.requests.reload && files.empty()) return;
        workspace_.show_notice("Loading…");
        run_frame();
        workspace_.requests.reload = false;
        if (files.empty()) {
            session_.reload_files();
        } else {
            session_.open_files(files);
        }
        workspace_.show_notice("");
        print_diagnostics();
        needs_render_ = true;
        was_animating_ = false;
        pending_frame_count_ = layout_frame_count;
    }

    void print_diagnostics() const {
        if (!session_.error_message.empty()) {
            report({session_.error_message});
            return;
        }
        for (const std::string& warning : session_.get_scene().warnings) cli::print_warning(warning);
    }

    std::optional<float> scale_;
    PlatformWindow platform_window_;
    ImGuiBackend backend_;
    Session session_;
    Workspace workspace_;
    Stopwatch frame_timer_;
    Stopwatch file_poll_timer_;
    int pending_frame_count_ = layout_frame_count;
    bool needs_render_ = true;
    bool was_animating_ = false;
};

}  // namespace
}  // namespace kineo::viewer

namespace kineo::cli {

Result<void> run_view(const ViewOptions& options) {
    size_t message_count = 0;
    std::function<void(std::string_view)> on_message;
    if (options.validate) {
        on_message = [&](std::string_view message) {
            ++message_count;
            print_warning(message);
        };
    }
    return catch_to_result([&] {
        viewer::Viewer(options, on_message).run();
        if (message_count == 0) return;
        throw ErrorException({fmt::format("the validation layers reported {} messages; expected none", message_count),
                              ErrorCode::device_failure});
    });
}

}  // namespace kineo::cli
