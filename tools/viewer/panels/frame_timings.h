#pragma once

#include <chrono>
#include <deque>
#include <string>

namespace kineo::viewer {

class Stopwatch {
public:
    double get_elapsed_seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The durations of the most recent frames. Arguments are in seconds.
class FrameTimings {
public:
    /// `pose_seconds` is CPU time, and `draw_seconds` is measured on the GPU.
    void add_frame(double pose_seconds, double draw_seconds);
    /// `interval` is the time between two frames during playback.
    void add_interval(double interval);

    void draw(const std::string& device_name) const;

private:
    /// In milliseconds.
    std::deque<float> pose_times_;
    std::deque<float> draw_times_;
    std::deque<float> frame_intervals_;
};

}  // namespace kineo::viewer
