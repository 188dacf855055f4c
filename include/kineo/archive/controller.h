#pragma once

#include "kineo/animator/controller.h"

namespace kineo {

/// Compiles the controller of a .kineo file for the asset that it plays: `character`, or else `flipbook`. Either
/// pointer may be null; if both are, the controller has no asset. Fails as `Controller::create` does.
Result<Controller> create_archive_controller(const spec::Controller& spec, const Character* character,
                                             const Flipbook* flipbook);

}  // namespace kineo
