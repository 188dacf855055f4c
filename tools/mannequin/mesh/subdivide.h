#pragma once

#include "mesh/surface.h"

namespace kineo::mannequin {

/// One step of Catmull-Clark subdivision of a closed surface. It rounds the skin weights along with the shape.
Surface subdivide_surface(const Surface& cage);

}  // namespace kineo::mannequin
