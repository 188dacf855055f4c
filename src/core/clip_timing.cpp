#include "kineo/core/clip_timing.h"

#include <algorithm>
#include <cmath>

#include "core/event_range.h"

namespace kineo {
namespace {

using detail::one_cycle;

/// Rounds to 2^-24 of a cycle, so that a sum of steps that should land on an event does so.
int64_t to_fixed_point(double cycles) {
    return static_cast<int64_t>(cycles * 0x1p24 + std::copysign(0.5, cycles)) * (one_cycle >> 24);
}

/// A clip's events as markers on one period. The period of a ping-pong has each event twice.
struct EventMarkers {
    struct Marker {
        uint32_t phase;
        /// Null for the reverse pass's copy of an event at either end, which fires only once per period.
        const Event* event;
    };

    size_t size() const { return clip.events.size() * (is_ping_pong ? 2 : 1); }

    Marker operator[](size_t index) const {
        const bool is_reverse_pass = index >= clip.events.size();
        const Event& event = clip.events[is_reverse_pass ? size() - 1 - index : index];
        const double phase = clip.duration > 0 ? event.seconds / clip.duration : 0;
        const double forward_phase = is_ping_pong ? phase / 2 : phase;
        const int64_t position = to_fixed_point(is_reverse_pass ? 1 - forward_phase : forward_phase);
        return {static_cast<uint32_t>(std::min(position, one_cycle - 1)),
                is_reverse_pass && (phase == 0 || phase == 1) ? nullptr : &event};
    }

    const ClipTiming& clip;
    bool is_ping_pong;
};

}  // namespace

void dispatch_events(const ClipTiming& clip, Wrap wrap, double from_cycles, double to_cycles, bool include_start,
                     FunctionRef<void(const Event&)> on_event) {
    const auto to_position = [wrap](double cycles) {
        const int64_t position = to_fixed_point(wrap == Wrap::ping_pong ? cycles / 2 : cycles);
        return wrap == Wrap::once ? std::clamp<int64_t>(position, 0, one_cycle - 1) : position;
    };
    int64_t start = to_position(from_cycles);
    const int64_t end = to_position(to_cycles);
    // A loop that starts in reverse on the boundary between two cycles is at the end of the earlier one.
    if (include_start && wrap == Wrap::loop && end < start && start % one_cycle == 0) --start;
    const EventMarkers markers{clip, wrap == Wrap::ping_pong};
    detail::for_each_event_in_range(markers, start, end, include_start, [&](const EventMarkers::Marker& marker) {
        if (marker.event != nullptr) on_event(*marker.event);
    });
}

}  // namespace kineo
