#pragma once

#include "formats/gltf/gltf_file.h"

namespace kineo::test {

/// A 1x1 PNG whose red is `red`.
std::vector<std::byte> make_png(uint8_t red);
/// The signature of a KTX2 file, followed by arbitrary bytes.
std::vector<std::byte> make_ktx2();

/// A file with much that a model has no field for:
/// - nodes 0 "visor" (mesh 0), 1 "eye" (a camera), 2 "lamp" (a light) and 3 "rig", the parent of those; and 4 "spare"
///   in a second scene;
/// - mesh 0: a triangle with one morph, two UV sets, two colour sets, `_HEAT` and a variant; and points;
/// - materials 0 "glass", with a colour map (image 0) and a clearcoat map (image 1, KTX2), and 1 "red";
/// - animation 0 "move" of 2 s: node 0's translation from 0 to (2, 0, 0), and material 0's roughness from 0 to 1.
GltfFile make_full_featured_file();

}  // namespace kineo::test
