#pragma once

#include <cstdint>

#include "support/budget.h"
#include "support/checks.h"

namespace kineo {

/// Limits the pixels that one file decodes to `limits::max_decoded_bytes`.
class PixelBudget {
public:
    /// Call it before allocating `image_count` images of `width` by `height` pixels. Throws
    /// `ErrorCode::limit_exceeded`.
    void consume(uint64_t width, uint64_t height, uint32_t image_count = 1) {
        check_image_size(width, height);
        byte_budget_.consume(image_count, width * height * sizeof(Rgba8));
    }

private:
    Budget byte_budget_{limits::max_decoded_bytes, "bytes of pixels"};
};

}  // namespace kineo
