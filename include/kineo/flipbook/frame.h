#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kineo/core/vector.h"

namespace kineo {

/// The geometry and UVs of one frame. It is 64 bytes, and an array of frames uploads without conversion, for
/// `SpriteInstance::frame` to index.
struct SpriteFrame {
    /// The trimmed quad relative to the pivot: left, bottom, right and top, in source pixels with +Y up.
    Vec4 quad{0};
    /// The UVs of the quad's corners: bottom left, bottom right, top right, top left. They undo any rotation in the
    /// page.
    std::array<Vec2, 4> uvs{};
    /// The size of the untrimmed frame, in source pixels.
    Vec2 size{0};
    /// An index into `Flipbook::pages`.
    uint32_t page = 0;
    /// The index of this frame in `Flipbook::frames`.
    uint32_t index = 0;

    /// Returns a corner of `quad`. `corner_index` is from 0 to 3, counterclockwise in the order of `uvs`.
    Vec2 get_corner(size_t corner_index) const {
        return {corner_index == 1 || corner_index == 2 ? quad.z : quad.x, corner_index >= 2 ? quad.w : quad.y};
    }
    /// Returns whether `quad` has no area, so that there is nothing to draw.
    bool empty() const { return quad.x == quad.z || quad.y == quad.w; }
};

}  // namespace kineo
