#pragma once

#include "kineo/cook/flipbook.h"

namespace kineo::test {

inline constexpr double month_seconds = 30 * 24 * 3600;

/// A grid of 8x8 cells that last `1 / frames_per_second` each, with one looping clip unless others are given.
inline Flipbook make_grid_flipbook(int column_count, int row_count, int frame_count, double frames_per_second,
                                   std::vector<SpriteSequence> clips = {}) {
    source::Sprites sprites{
        .pages = {{.image = Image(column_count * 8, row_count * 8)}}, .is_prepacked = true, .clips = std::move(clips)};
    for (int frame = 0; frame < frame_count; ++frame) {
        sprites.frames.push_back({.rect = {frame % column_count * 8, frame / column_count * 8, 8, 8},
                                  .size = {8, 8},
                                  .seconds = 1 / frames_per_second});
    }
    return cook(std::move(sprites)).value();
}

/// Frames 0 to 3, a second each.
inline Flipbook make_four_frame_flipbook(SpritePlayback playback = {}, std::vector<Event> events = {}) {
    return make_grid_flipbook(4, 1, 4, 1, {{"count", {{0, 1}, {1, 1}, {2, 1}, {3, 1}}, playback, std::move(events)}});
}

}  // namespace kineo::test
