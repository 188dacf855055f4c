#pragma once

#include <cstddef>
#include <vector>

#include "kineo/core/result.h"
#include "kineo/source/model.h"

namespace kineo::formats {

/// A list of UV sets, each with one coordinate pair per vertex.
using UvSets = std::vector<std::vector<Vec2>>;

/// Encodes `model` as a self-contained glTF 2.0 binary with the same poses, to float precision. The output is
/// deterministic.
///
/// A model from `read_gltf` is written as its retained file with the model's changes applied: everything else is
/// preserved, at its index in that file. For any other model, nodes, materials and clips keep their indices in the
/// model, and extra nodes that glTF requires come last. docs/formats.md has the details.
///
/// In new or changed data, a discontinuity in a curve lasts one float step, invalid UTF-8 in a name becomes U+FFFD, and
/// colours and material factors are clamped to glTF's ranges. Data that cannot be rendered is omitted: meshes without
/// triangles, the normal map of a mesh without normals, and textures from other formats that are missing or are neither
/// decodable nor KTX2.
///
/// Root motion is baked into the clip's tracks. Frame rate, wrap and events are stored in the animation's `extras`.
///
/// Fails if `source::validate` rejects `model`, the file would exceed `limits::max_file_bytes`, or a UV transform is
/// sheared.
Result<std::vector<std::byte>> write_glb(const source::Model& model);

}  // namespace kineo::formats
