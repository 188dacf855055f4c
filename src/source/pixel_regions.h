#pragma once

#include "kineo/core/sprite.h"

namespace kineo::source {

/// The smallest rectangle that contains `first` and `second`. An empty rectangle contributes nothing.
PixelRect unite_rects(const PixelRect& first, const PixelRect& second);

/// The part of the rectangle at `corner` of `size` that is inside a canvas of `canvas_size`. All zero if there is none.
PixelRect clip_to_canvas(glm::i64vec2 corner, glm::i64vec2 size, glm::ivec2 canvas_size);

inline uint64_t count_pixels(const PixelRect& rect) {
    return rect.empty() ? 0 : static_cast<uint64_t>(rect.width) * static_cast<uint64_t>(rect.height);
}

/// The bounds of the pixels in `region` whose alpha is above 0. `region` must be inside `image`.
PixelRect find_visible_bounds(const Image& image, const PixelRect& region);

/// A copy of the pixels in `rect`, rotated 90 degrees anticlockwise if `rotated`. `rect` must be inside `image`.
Image crop_image(const Image& image, const PixelRect& rect, bool rotated = false);

/// Returns the visible pixels of `cell`, upright, and sets its `rect`, `rotated` and `offset` to refer to the result.
Image trim_frame(const Image& page, AtlasRegion& cell);

}  // namespace kineo::source
