#pragma once

#include "formats/fbx/parse/scene.h"

namespace kineo::formats::fbx {

/// For each of `corners`, which is the PolygonVertexIndex array of `geometry`, the index of a corner that represents
/// all those that share its normal. It follows from smoothing groups or from hard edges. Empty if `geometry` has
/// neither.
std::vector<uint32_t> group_smooth_corners(Scene& scene, const Object& geometry, std::span<const int32_t> corners);

}  // namespace kineo::formats::fbx
