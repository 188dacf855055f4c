#pragma once

#include "render/crowd/records.h"

namespace kineo::render {

/// The camera and then each cascade. The cascades' texels follow one another in the shadow splats.
std::vector<ViewRecord> make_crowd_views(const Camera& camera, Size size, std::span<const Cascade> cascades);

}  // namespace kineo::render
