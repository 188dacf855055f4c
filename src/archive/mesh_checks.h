#pragma once

#include "kineo/skeletal/character.h"

namespace kineo::archive {

/// Validates everything in meshes, mesh instances and materials that skinning and drawing do not check.
Result<void> check_meshes(const Character& character);

}  // namespace kineo::archive
