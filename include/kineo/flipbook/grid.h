#pragma once

#include <cstdint>

#include "kineo/core/result.h"
#include "kineo/core/vector.h"
#include "kineo/core/wrap.h"

namespace kineo {

/// A flipbook that a shader plays from a uniform grid of cells, with the functions of `shaders/kineo/flipbook.glsl`.
/// The member functions run those same functions on the CPU.
struct GridFlipbook {
    uint32_t columns = 1;
    uint32_t rows = 1;
    /// The number of cells to play. 0 plays every cell from `first_frame` on.
    uint32_t frame_count = 0;
    /// The index of the first cell to play, counted in rows from the top left.
    uint32_t first_frame = 0;
    /// In frames per second. A negative rate plays a loop backwards.
    double rate = 12;
    Wrap wrap = Wrap::loop;

    /// Fails with `ErrorCode::invalid_argument` unless `columns` and `rows` are from 1 to
    /// `limits::max_image_dimension`, the frames fit in the grid and `rate` is finite. The other member functions
    /// require a valid grid.
    Result<void> validate() const;
    /// Returns the number of cells that play, resolving a `frame_count` of 0.
    uint32_t get_frame_count() const { return frame_count != 0 ? frame_count : columns * rows - first_frame; }

    /// Returns the shader's `now` argument for the clock time `seconds`. An instance keeps exact time for 2^31 frames:
    /// over a year at 60 frames per second.
    glm::uvec2 now_at(double seconds) const;
    /// Returns the shader's `start` argument for an instance that starts at the clock time `seconds`.
    glm::uvec2 start_at(double seconds) const;

    /// Returns the cell that is displayed at the clock time `seconds`, for an instance that started at `start_seconds`.
    uint32_t get_cell_index(double seconds, double start_seconds = 0) const;
    /// Returns the UV rectangle of cell number `cell`: left, top, right and bottom.
    Vec4 get_cell_uvs(uint32_t cell) const;
};

}  // namespace kineo
