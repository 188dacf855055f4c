#pragma once

#include <algorithm>
#include <span>

#include "kineo/flipbook/frame.h"

namespace kineo::detail {

/// Whether these are the frames of one flipbook, or of two loads of it.
inline bool are_frames_equal(std::span<const SpriteFrame> a, std::span<const SpriteFrame> b) {
    return a.size() == b.size() && (a.data() == b.data() || std::ranges::equal(std::as_bytes(a), std::as_bytes(b)));
}

}  // namespace kineo::detail
