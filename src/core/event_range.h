#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "kineo/core/clip_timing.h"

namespace kineo::detail {

/// Positions in a clip that repeats are cycles in 32.32 fixed point, so the low half is the phase.
inline constexpr int64_t one_cycle = int64_t{1} << 32;

/// A range that spans more cycles than this reports only its last cycles, which bounds the time of a step.
inline constexpr int64_t max_reported_cycle_count = 1 << 16;

/// Calls `visit(marker)` for each marker between the positions `from` and `to`, in playback order, forwards or
/// backwards. `to` is included, and `from` only if `include_start` is set, so that consecutive ranges visit each marker
/// exactly once. `markers` are sorted by their `phase`, a uint32_t.
template <class Markers, class Visitor>
void for_each_event_in_range(const Markers& markers, int64_t from, int64_t to, bool include_start, Visitor&& visit) {
    const int64_t direction = to < from ? -1 : 1;
    const int64_t first = include_start ? from : from + direction;
    const int64_t low = direction > 0 ? first : to;
    const int64_t high = direction > 0 ? to : first;
    if (low > high) return;

    const int64_t last_cycle = to >> 32;
    const int64_t cycle_count = std::min((high >> 32) - (low >> 32), max_reported_cycle_count);
    for (int64_t remaining_count = cycle_count; remaining_count >= 0; --remaining_count) {
        const int64_t cycle_start = (last_cycle - direction * remaining_count) * one_cycle;
        for (size_t index = 0, count = markers.size(); index < count; ++index) {
            const auto& marker = markers[direction > 0 ? index : count - 1 - index];
            if (cycle_start + marker.phase >= low && cycle_start + marker.phase <= high) visit(marker);
        }
    }
}

/// A conservative test that rules out most calls to `dispatch_events`: those whose range stays inside one cycle and
/// clear of every event. `from` and `to` are in cycles.
inline bool may_contain_event(const ClipTiming& clip, Wrap wrap, double from, double to) {
    if (clip.events.empty()) return false;
    constexpr double margin = 1e-6;
    const double low = wrap_phase(wrap, std::min(from, to)) - margin;
    const double high = low + std::abs(to - from) + 2 * margin;
    if (wrap == Wrap::ping_pong || low <= 0 || high >= 1) return true;
    const Event* next = clip.events.begin();
    while (next != clip.events.end() && next->seconds < low * clip.duration) ++next;
    return next != clip.events.end() && next->seconds <= high * clip.duration;
}

}  // namespace kineo::detail
