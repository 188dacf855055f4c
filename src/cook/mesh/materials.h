#pragma once

#include "kineo/skeletal/character.h"
#include "kineo/source/model.h"

namespace kineo::cooking {

/// Fills the materials and textures of `character`, whose instances are cooked already, and appends to its warnings.
/// A default material follows those of `model` if an instance refers to that index.
void cook_materials(const source::Model& model, Character& character);

}  // namespace kineo::cooking
