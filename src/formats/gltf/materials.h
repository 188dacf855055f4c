#pragma once

#include "formats/gltf/document.h"
#include "kineo/source/model.h"

namespace kineo::formats::gltf {

inline constexpr const char* specular_glossiness_extension = "KHR_materials_pbrSpecularGlossiness";

/// Adds every material to the model, in the file's order, with the images that they use. A texture that is converted
/// from specular-glossiness has an origin index past the file's images.
void read_materials(Document& document, source::Model& model);

}  // namespace kineo::formats::gltf
