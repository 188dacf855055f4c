#include "kineo/flipbook/grid.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/shader_language.h"
#include "flipbook/frame_time_epsilon.h"
#include "kineo/core/limits.h"

namespace kineo::glsl {
#include "kineo/flipbook.glsl"
}  // namespace kineo::glsl

namespace kineo {

static_assert(static_cast<uint32_t>(Wrap::once) == glsl::kineo_once &&
              static_cast<uint32_t>(Wrap::loop) == glsl::kineo_loop &&
              static_cast<uint32_t>(Wrap::ping_pong) == glsl::kineo_ping_pong);

Result<void> GridFlipbook::validate() const {
    if (columns == 0 || rows == 0 || columns > limits::max_image_dimension || rows > limits::max_image_dimension) {
        return format_error(ErrorCode::invalid_argument, "the grid is {}x{}; expected 1 to {} columns and rows",
                            columns, rows, limits::max_image_dimension);
    }
    const uint32_t cell_count = columns * rows;
    if (first_frame >= cell_count || frame_count > cell_count - first_frame) {
        return format_error(ErrorCode::invalid_argument, "{} frames from frame {} do not fit a grid of {}x{}",
                            std::max(frame_count, 1U), first_frame, columns, rows);
    }
    if (!std::isfinite(rate))
        return format_error(ErrorCode::invalid_argument, "rate is {}; expected a finite number", rate);
    return {};
}

glm::uvec2 GridFlipbook::start_at(double seconds) const {
    const double elapsed = std::remainder(seconds * rate, 0x1p32);
    if (std::isnan(elapsed)) return {0, 0};
    const double integer_part = std::floor(elapsed);
    return {static_cast<uint32_t>(static_cast<int64_t>(integer_part)),
            std::min((elapsed - integer_part) * 0x1p32, 0x1p32 - 1)};
}

glm::uvec2 GridFlipbook::now_at(double seconds) const {
    return start_at(seconds + detail::frame_time_epsilon);
}

uint32_t GridFlipbook::get_cell_index(double seconds, double start_seconds) const {
    const int elapsed = glsl::kineo_frames_since(start_at(start_seconds), now_at(seconds));
    return first_frame + glsl::kineo_flipbook_frame(elapsed, get_frame_count(), static_cast<uint32_t>(wrap));
}

Vec4 GridFlipbook::get_cell_uvs(uint32_t cell) const {
    return glsl::kineo_grid_cell(cell, columns, rows);
}

}  // namespace kineo
