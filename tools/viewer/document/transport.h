#pragma once

#include <algorithm>

#include "track.h"

namespace kineo::viewer {

/// The playback time and its controls.
struct Transport {
    static constexpr float min_speed = 1.0f / 16;
    static constexpr float max_speed = 4;

    double seconds = 0;
    bool is_playing = true;
    bool is_looping = true;
    float speed = 1;

    void advance(double elapsed_seconds, const Track& track);
    void toggle_playback(const Track& track);
    void scale_speed(float factor) { speed = std::clamp(speed * factor, min_speed, max_speed); }
    void pause_at(double time_seconds) {
        seconds = time_seconds;
        is_playing = false;
    }
};

}  // namespace kineo::viewer
