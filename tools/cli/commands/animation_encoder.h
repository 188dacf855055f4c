#pragma once

#include <functional>
#include <vector>

#include "kineo/flipbook/clip.h"
#include "kineo/formats/image.h"

// Encodes an animation from a function that draws the frame at a given time.
namespace kineo::cli {

/// The time at which a frame is sampled, and its display duration.
struct FrameTime {
    double seconds = 0;
    double duration_seconds = 1;
};

using FrameTimes = std::vector<FrameTime>;
using DrawFrame = std::function<Result<Image>(double seconds)>;

/// Returns evenly spaced times for one loop of `duration`, beginning at `start`. Omits the end, which equals the
/// beginning.
Result<FrameTimes> make_uniform_frame_times(double duration, double start, double fps);
/// Returns a time for each key that `clip` displays, in one cycle of a loop or else until its end, beginning with the
/// key at `start`.
Result<FrameTimes> make_key_frame_times(const SpriteClip& clip, double start);

/// Returns the bytes of a looping animation. Encodes each frame while the next one is drawn.
Result<std::vector<std::byte>> encode_animation(const DrawFrame& draw_frame, const FrameTimes& frame_times,
                                                formats::AnimationWriter writer);

}  // namespace kineo::cli
