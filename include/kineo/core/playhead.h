#pragma once

#include <cstdint>
#include <optional>

#include "kineo/core/clock.h"
#include "kineo/core/wrap.h"

namespace kineo {

/// The wrap mode, speed and start time with which a clip plays.
struct PlayOptions {
    /// If empty, the clip's own wrap mode applies, or `Wrap::loop` for a `Playhead`.
    std::optional<Wrap> wrap;
    /// Multiplies time. A negative speed plays in reverse, from the end of the clip.
    double speed = 1;
    /// Seconds of the clip to skip, in the direction of play.
    double offset = 0;
};

/// A playback position in one clip. It wraps with `wrap_phase`, as `Animator` does, and counts integer ticks, so it
/// does not drift however long it plays and however time is divided into steps.
class Playhead {
public:
    Playhead() = default;
    /// Starts playing a clip of `duration` seconds. A negative or NaN `duration` counts as 0.
    explicit Playhead(double duration, const PlayOptions& options = {});

    /// Advances by `seconds * get_speed()`, which may be negative or longer than the clip. NaN counts as 0.
    void advance(double seconds);
    /// Jumps to `seconds` from the start of the clip, wrapped, and resets the loop count.
    void seek(double seconds);
    /// Sets the multiplier of time for later calls to `advance`. A negative `speed` plays in reverse.
    void set_speed(double speed) { speed_ = speed; }

    /// Returns the time at which to sample the clip, from 0 to its duration.
    double get_seconds() const;
    /// Returns `get_seconds()` as a fraction of the duration, or 0 if the duration is 0.
    double get_phase() const;
    /// Returns how many times playback has crossed an end of the clip since the last `seek`: positive forwards,
    /// negative in reverse.
    int64_t get_loop_count() const;
    /// Returns whether the wrap mode is `Wrap::once` and playback has reached the end in its direction.
    bool is_finished() const;
    /// Returns the multiplier of time.
    double get_speed() const { return speed_; }

private:
    /// Not wrapped, except that `Wrap::once` clamps it to the clip.
    Ticks position_ = 0;
    Ticks duration_ticks_ = 0;
    int64_t first_loop_index_ = 0;
    double duration_ = 0;
    double speed_ = 1;
    Wrap wrap_ = Wrap::once;
};

}  // namespace kineo
