#pragma once

#include <cstddef>
#include <span>

#include "kineo/core/result.h"
#include "kineo/source/sprites.h"

namespace kineo::formats {

/// Returns whether `bytes` start with the GIF signature.
bool is_gif(std::span<const std::byte> bytes);

/// Reads the GIF file in `bytes` as browsers play it: fully composited frames, and one unnamed clip with the file's
/// loop count. Fails for invalid data or an exceeded limit. Errors do not include the file name.
Result<source::Sprites> read_gif(std::span<const std::byte> bytes);

}  // namespace kineo::formats
