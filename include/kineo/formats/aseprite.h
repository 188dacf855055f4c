#pragma once

#include <cstddef>
#include <span>

#include "kineo/core/result.h"
#include "kineo/source/sprites.h"

namespace kineo::formats {

/// Returns whether `bytes` start with the header of an .aseprite or .ase file.
bool is_aseprite(std::span<const std::byte> bytes);

/// Reads the .aseprite or .ase file in `bytes`. Each frame is the composite of its visible layers. Each tag becomes a
/// clip; a file without tags gives one unnamed clip. Fails for invalid data or an exceeded limit. Errors do not include
/// the file name.
Result<source::Sprites> read_aseprite(std::span<const std::byte> bytes);

}  // namespace kineo::formats
