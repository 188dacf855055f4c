#pragma once

#include "kineo/core/image.h"

namespace kineo::bake {

/// Returns `normals` normalized and with the alpha of `colors`, so that the two pack identically. An outline pixel
/// takes the adjacent normals.
Image mask_normals(const Image& colors, const Image& normals);

/// Makes a packed page opaque, since engines that premultiply would shorten its edges' normals. Unused parts are flat.
Image make_opaque_normal_map(Image page);

}  // namespace kineo::bake
