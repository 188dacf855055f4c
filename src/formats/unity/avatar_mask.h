#pragma once

#include "formats/unity/project.h"
#include "kineo/formats/controller.h"

namespace kineo::formats::unity {

/// Gives the layer the mask of an `AvatarMask` object, in the names of the target's joints if it has any.
void apply_mask(const Yaml& mask, const std::optional<ControllerTarget>& target, Project& project, spec::Layer& layer);

}  // namespace kineo::formats::unity
