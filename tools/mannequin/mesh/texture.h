#pragma once

#include "mesh/surface.h"

namespace kineo::mannequin {

/// Paints the figure's outfit into textures, and adds them with the material that uses them.
void add_material(const Surface& surface, source::Model& model);

}  // namespace kineo::mannequin
