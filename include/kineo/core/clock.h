#pragma once

#include <cstdint>

namespace kineo {

/// A time as an integer count of 1 / `ticks_per_second` seconds, so that its precision does not degrade as it grows.
using Ticks = int64_t;

/// The tick rate. A frame at every common rate (24, 25, 30, 60, 90, 120, 144, 240 and more) is an integer number of
/// ticks, and so is a millisecond.
inline constexpr Ticks ticks_per_second = 705'600'000;

/// The magnitude at which times saturate, about 200 years, so that the sum of two times cannot overflow.
inline constexpr Ticks max_ticks = (Ticks{1} << 62) - 1024;

/// Rounds `seconds` to the nearest tick, clamped to plus or minus `max_ticks`. NaN gives 0.
Ticks to_ticks(double seconds);

/// Converts `ticks` to seconds.
constexpr double to_seconds(Ticks ticks) {
    return static_cast<double>(ticks) / ticks_per_second;
}

/// Returns `time + step`, clamped to plus or minus `max_ticks`. Both arguments must be in that range.
constexpr Ticks add_ticks_saturated(Ticks time, Ticks step) {
    const Ticks sum = time + step;
    if (sum < -max_ticks) return -max_ticks;
    return sum > max_ticks ? max_ticks : sum;
}

/// Game time: real time, scaled and paused. One clock can drive every kind of animation.
class Clock {
public:
    /// The seconds of game time for each second of real time. It may be negative.
    double time_scale = 1;
    /// While this is set, `advance` does not change the time.
    bool paused = false;

    /// Advances by `real_seconds` of real time, and returns the game time that passed, in seconds. NaN counts as 0.
    double advance(double real_seconds) {
        step_ = paused ? 0 : to_ticks(real_seconds * time_scale);
        now_ = add_ticks_saturated(now_, step_);
        return get_step_seconds();
    }
    /// Sets the game time to `seconds`.
    void seek(double seconds) { now_ = to_ticks(seconds); }

    /// Returns the game time in ticks.
    Ticks get_ticks() const { return now_; }
    /// Returns the game time in seconds.
    double seconds() const { return to_seconds(now_); }
    /// Returns the game time that passed in the last `advance`, in seconds.
    double get_step_seconds() const { return to_seconds(step_); }

private:
    Ticks now_ = 0;
    Ticks step_ = 0;
};

}  // namespace kineo
