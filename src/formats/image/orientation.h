#pragma once

#include <cstddef>
#include <span>

#include "kineo/core/image.h"
#include "kineo/core/result.h"

namespace kineo::formats {

/// The Exif orientation of a JPEG, PNG or WebP file, from 1 to 8. It is 1 (upright) if the tag is missing or invalid.
uint32_t read_exif_orientation(std::span<const std::byte> bytes);

/// Flips and rotates `stored` into its display orientation. `orientation` is the Exif value, from 1 to 8.
Image apply_exif_orientation(Image stored, uint32_t orientation);

/// Calls `read_image` and applies the file's Exif orientation. For sprites: model textures ignore Exif.
Result<Image> read_upright_image(std::span<const std::byte> bytes);

}  // namespace kineo::formats
