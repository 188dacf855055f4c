#pragma once

#include "kineo/formats/controller.h"
#include "kineo/skeletal/character.h"

namespace kineo {

/// Creates each of `derived_clips` and adds it to `character`. An existing clip of the same name gets the suffix "
/// (take)". Returns the warnings. Throws an `ErrorException` on failure, and leaves `character` unchanged.
std::vector<std::string> add_derived_clips(std::span<const DerivedClip> derived_clips, Character& character);

}  // namespace kineo
