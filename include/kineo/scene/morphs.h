#pragma once

#include <string>
#include <vector>

#include "kineo/skeletal/character.h"

namespace kineo::scene {

/// Returns a unique name for each morph weight in a pose of `character`, as the "morphs" key of a scene file takes it.
/// If several mesh instances have a morph of one name, each gets its instance's name and a slash as a prefix.
std::vector<std::string> make_unique_morph_names(const Character& character);

}  // namespace kineo::scene
