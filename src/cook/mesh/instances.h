#pragma once

#include "cook/rig.h"
#include "kineo/skeletal/character.h"

namespace kineo::cooking {

/// Fills the meshes and instances of `character`, apart from the instances' `matrices`. Both keep their indices in
/// `model`. Where instances need different variants of one mesh, the further variants follow the last mesh. Sub-meshes
/// with no material get the index after the last of `model.materials`.
void cook_instances(const source::Model& model, const Rig& rig, Character& character);

}  // namespace kineo::cooking
