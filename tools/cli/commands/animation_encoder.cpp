#include "animation_encoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "cli/io/progress.h"

namespace kineo::cli {
namespace {

/// Ten minutes at 60 frames per second. The file is built in memory, and a clip may last a day.
constexpr size_t max_frame_count = 36'000;

}  // namespace

Result<FrameTimes> make_uniform_frame_times(double duration, double start, double fps) {
    const double count = std::max(std::round(duration * fps), 1.0);
    if (count > max_frame_count) {
        return make_error(ErrorCode::limit_exceeded,
                          fmt::format("{:g} s at {:g} frames per second exceeds the limit of {} frames; lower --fps",
                                      duration, fps, max_frame_count));
    }
    const double duration_seconds = count > 1 ? duration / count : 1;
    FrameTimes frame_times(static_cast<size_t>(count));
    for (size_t index = 0; index < frame_times.size(); ++index) {
        const double seconds = std::clamp(start, 0.0, duration) + duration_seconds * static_cast<double>(index);
        frame_times[index] = {seconds < duration ? seconds : seconds - duration, duration_seconds};
    }
    return frame_times;
}

Result<FrameTimes> make_key_frame_times(const SpriteClip& clip, double start) {
    const std::vector<size_t> order = clip.get_sequence().get_play_order();
    // The file loops, so one cycle represents any number of repeats.
    const bool has_end = std::isfinite(clip.get_duration()) && clip.get_sequence().playback.wrap != Wrap::loop;
    const double end = has_end ? clip.get_duration() : clip.cycle();
    FrameTimes frame_times;
    for (double seconds = 0;; seconds += frame_times.back().duration_seconds) {
        const double duration_seconds = clip.get_sequence().keys[order[frame_times.size() % order.size()]].seconds;
        if (seconds + duration_seconds / 2 > end) break;
        if (frame_times.size() == max_frame_count) {
            return make_error(ErrorCode::limit_exceeded, fmt::format("clip \"{}\" exceeds the limit of {} frames",
                                                                     clip.get_name(), max_frame_count));
        }
        frame_times.push_back({seconds + duration_seconds / 2, duration_seconds});
    }
    const auto ends_before_start = [&](const FrameTime& frame_time) {
        return frame_time.seconds + frame_time.duration_seconds * 0.499 < start;
    };
    std::ranges::rotate(frame_times, std::ranges::partition_point(frame_times, ends_before_start));
    return frame_times;
}

Result<std::vector<std::byte>> encode_animation(const DrawFrame& draw_frame, const FrameTimes& frame_times,
                                                formats::AnimationWriter writer) {
    const ProgressLine progress;
    Result<Image> frame = draw_frame(frame_times.front().seconds);
    for (size_t frame_number = 1; frame_number <= frame_times.size(); ++frame_number) {
        if (!frame) return make_error(frame.error());
        progress.set_text(fmt::format("frame {} of {}", frame_number, frame_times.size()));
        auto encoding = std::async(std::launch::async, [&, image = std::move(*frame)] {
            return writer.add(image, frame_times[frame_number - 1].duration_seconds);
        });
        if (frame_number < frame_times.size()) frame = draw_frame(frame_times[frame_number].seconds);
        if (const Result<void> added = encoding.get(); !added) return make_error(added.error());
    }
    return writer.finish();
}

}  // namespace kineo::cli
