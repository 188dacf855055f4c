#pragma once

#include "kineo/skeletal/mesh.h"
#include "kineo/skeletal/skinning.h"

namespace kineo {

/// Returns `mesh` with only as many of each vertex's strongest influences as `quality` allows, which is cheaper to
/// skin. The result shares all but its weights with `mesh`, and those too if no vertex has too many. Allocates, so call
/// it once.
Mesh with_quality(const Mesh& mesh, Quality quality);

}  // namespace kineo
