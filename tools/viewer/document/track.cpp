#include "track.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kineo/core/clip_timing.h"

namespace kineo::viewer {
namespace {

/// In seconds: much less than any frame, and much more than rounding error.
constexpr double time_epsilon = 2e-6;
constexpr double default_effect_seconds = 8;
constexpr double default_controller_seconds = 10;
/// More markers could not be told apart on the ruler.
constexpr size_t max_marker_count = 2000;

/// One period of a clip, in the clip's time.
struct ClipCycle {
    double length = 0;
    bool is_repeating = true;
    std::vector<Event> events;
    std::vector<Event> frames;
};

ClipCycle make_clip_cycle(const scene::ModelObject& model) {
    if (!model.clip) return {};
    const ClipTiming& timing = model.clip->get_timing();
    ClipCycle cycle{timing.duration, model.wrap != Wrap::once, {timing.events.begin(), timing.events.end()}};
    if (model.wrap != Wrap::ping_pong) return cycle;
    cycle.length *= get_cycles_per_period(model.wrap);
    for (const Event& event : timing.events) cycle.events.push_back({event.name, cycle.length - event.seconds});
    return cycle;
}

ClipCycle make_clip_cycle(const scene::SpriteObject& sprite) {
    const ClipTiming timing = sprite.clip.make_timing();
    const SpriteSequence& sequence = sprite.clip.get_sequence();
    ClipCycle cycle{0, sequence.playback.wrap != Wrap::once, {timing.events.begin(), timing.events.end()}};
    for (const size_t key : sequence.get_play_order()) {
        cycle.frames.push_back({"", cycle.length});
        cycle.length += sequence.keys[key].seconds;
    }
    return cycle;
}

ClipCycle make_clip_cycle(const scene::PlaneObject& plane) {
    return {plane.effect.is_animated() ? default_effect_seconds : 0};
}

/// A crowd has no single cycle, because each member has its own.
ClipCycle make_clip_cycle(const scene::CrowdObject& /*crowd*/) {
    return {};
}

ClipCycle make_clip_cycle(const scene::ControllerTrack& controller_track) {
    ClipCycle cycle{default_controller_seconds, false};
    for (const scene::ParameterKey& key : controller_track.timeline) {
        const auto& parameter = controller_track.controller.get_parameters()[static_cast<size_t>(key.parameter)];
        const std::string label = fmt::format("{} = {:.3g}", parameter.name, key.value);
        if (!cycle.events.empty() && cycle.events.back().seconds == key.seconds) {
            cycle.events.back().name += ", " + label;
        } else {
            cycle.events.push_back({label, key.seconds});
        }
    }
    return cycle;
}

/// Returns each occurrence of the `events` of `cycle` in a scene of `length` seconds, sorted by time.
std::vector<Event> map_to_scene_time(std::span<const Event> events, const ClipCycle& cycle,
                                     const scene::SceneObject& object, double length) {
    std::vector<Event> markers;
    if (object.speed == 0 || cycle.length <= 0) return markers;
    const double period = cycle.length / std::abs(object.speed);
    for (const Event& event : events) {
        double seconds = object.start_seconds + event.seconds / object.speed + (object.speed < 0 ? period : 0);
        if (cycle.is_repeating) seconds -= period * std::floor(seconds / period);
        for (; seconds >= 0 && seconds <= length && markers.size() < max_marker_count; seconds += period) {
            markers.push_back({event.name, seconds});
            if (!cycle.is_repeating) break;
        }
    }
    std::ranges::stable_sort(markers, {}, &Event::seconds);
    return markers;
}

}  // namespace

double Track::get_end_seconds() const {
    return std::max(length - time_epsilon, 0.0);
}

double Track::find_step_time(double seconds, bool is_forward) const {
    if (!frame_starts.empty()) {
        const auto count = std::ssize(frame_starts);
        const auto next_index = std::ranges::upper_bound(frame_starts, seconds + time_epsilon) - frame_starts.begin();
        return frame_starts[static_cast<size_t>((is_forward ? next_index : next_index + 2 * count - 2) % count)] +
               time_epsilon;
    }
    const double step_count = is_forward ? std::floor((seconds + 2 * time_epsilon) / step_seconds) + 1
                                         : std::ceil((seconds - time_epsilon) / step_seconds) - 1;
    if (is_unbounded) return std::max(step_count * step_seconds, 0.0);
    if (is_forward && seconds >= get_end_seconds()) return 0;
    return step_count < 0 ? get_end_seconds() : std::min(step_count * step_seconds, get_end_seconds());
}

Track make_track(const scene::SceneFile& scene, const scene::SceneObject& object, bool is_scene_file, bool is_preview) {
    const ClipCycle cycle =
        object.controller_track
            ? make_clip_cycle(*object.controller_track)
            : std::visit([](const auto& content) { return make_clip_cycle(content); }, object.content);
    Track track{.length = cycle.length,
                .is_unbounded = object.controller_track || std::holds_alternative<scene::PlaneObject>(object.content)};
    if (is_scene_file) track = {.length = scene.duration, .step_seconds = 1 / scene.fps};
    if (is_scene_file && is_preview && cycle.length > 0 && object.speed != 0)
        track.length = std::max(object.start_seconds, 0.0) + cycle.length / std::abs(object.speed);
    track.markers =
        map_to_scene_time(cycle.events, cycle, object, track.is_unbounded ? INFINITY : track.length - time_epsilon);
    if (is_scene_file) return track;
    for (const Event& frame : cycle.frames) track.frame_starts.push_back(frame.seconds);
    return track;
}

double to_object_seconds(const scene::SceneObject& object, double seconds) {
    return (seconds - object.start_seconds) * object.speed;
}

}  // namespace kineo::viewer
