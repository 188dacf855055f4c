#pragma once

#include <cstdint>
#include <cstdlib>

// Maps unbounded playback time into a clip. Playhead, Animator and Crowd all use these functions. Time is in cycles:
// 1 is the duration of the clip, played once in one direction.
namespace kineo {

/// What playback does at the end of a clip: hold the last pose, restart, or reverse direction.
enum class Wrap : uint8_t { once, loop, ping_pong };

/// Returns the number of cycles in one period of `wrap`: 2 for `Wrap::ping_pong`, and otherwise 1.
constexpr int get_cycles_per_period(Wrap wrap) {
    return wrap == Wrap::ping_pong ? 2 : 1;
}

/// Returns the fraction of the current period, from 0 to 1, that has elapsed after `cycles` clip durations.
/// `Wrap::once` clamps, and the other modes repeat in both directions. NaN gives 0.
inline double compute_period_phase(Wrap wrap, double cycles) {
    if (wrap == Wrap::once) {
        if (cycles > 1) return 1;
        return cycles >= 0 ? cycles : 0;
    }
    const double periods = wrap == Wrap::loop ? cycles : cycles / 2;
    // Truncation is several times faster than a call to `floor`. A double outside this range has no fraction.
    if (std::abs(periods) < 0x1p62) [[likely]] {
        const double fraction = periods - static_cast<double>(static_cast<int64_t>(periods));
        return fraction < 0 ? fraction + 1 : fraction;
    }
    return 0;
}

/// Returns where to sample a clip after `cycles` clip durations, from 0 (its start) to 1 (its end). `cycles` may be
/// negative. NaN gives 0.
inline double wrap_phase(Wrap wrap, double cycles) {
    const double phase = compute_period_phase(wrap, cycles);
    return wrap == Wrap::ping_pong ? 1 - std::abs(2 * phase - 1) : phase;
}

/// Returns `wrap_phase(wrap, cycles)`, except that a loop that plays in reverse gives 1 instead of 0 on the boundary
/// between two cycles, since it starts each cycle at the end of the clip.
inline double wrap_directed_phase(Wrap wrap, double cycles, bool is_reversed) {
    const double phase = wrap_phase(wrap, cycles);
    return phase == 0 && wrap == Wrap::loop && is_reversed ? 1 : phase;
}

}  // namespace kineo
