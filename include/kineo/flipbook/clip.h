#pragma once

#include <memory>
#include <span>
#include <string>

#include "kineo/core/clip_timing.h"
#include "kineo/core/shared_array.h"
#include "kineo/core/sprite.h"
#include "kineo/flipbook/frame.h"

namespace kineo {

namespace detail {
class SpriteTimeline;
}

/// A timed sequence of sprite frames. Immutable; copies share their data.
class SpriteClip {
public:
    /// `frames` is a flipbook's `Flipbook::frames`, which ends with the empty frame. The keys of `sequence` must have
    /// positive durations. Aborts if there are no keys or no frames.
    SpriteClip(SpriteSequence sequence, SharedArray<SpriteFrame> frames);

    const std::string& get_name() const { return sequence_->name; }
    /// Returns the keys, playback mode and events from which the clip was made.
    const SpriteSequence& get_sequence() const { return *sequence_; }
    /// Returns the duration of one loop, or of both directions of a ping-pong, in seconds.
    double cycle() const;
    /// Returns the time at which the clip stops, in seconds, or infinity if it repeats forever.
    double get_duration() const;

    /// Returns the frame that is displayed `seconds` after the start. An endless clip extends periodically to negative
    /// times. A finite clip holds its first key before the start and its last key after the end. NaN counts as 0.
    const SpriteFrame& sample(double seconds) const noexcept;

    /// Returns a clip with the same keys and the given `playback`. Allocates.
    SpriteClip with(const SpritePlayback& playback) const;

    /// Returns the duration, events and root motion that an `Animator` uses, with the playback mode applied: for the
    /// full duration of a finite clip, and for one cycle of an endless clip. Allocates.
    ClipTiming make_timing() const;

    /// Returns the internal lookup table from time to frame.
    const std::shared_ptr<const detail::SpriteTimeline>& get_timeline() const { return timeline_; }
    /// Returns the frames of the flipbook to which the clip belongs.
    std::span<const SpriteFrame> get_frames() const { return frames_; }

private:
    std::shared_ptr<const SpriteSequence> sequence_;
    std::shared_ptr<const detail::SpriteTimeline> timeline_;
    SharedArray<SpriteFrame> frames_;
};

}  // namespace kineo
