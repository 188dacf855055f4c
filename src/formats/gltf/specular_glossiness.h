#pragma once

#include "document/json/json.h"
#include "kineo/core/image.h"
#include "kineo/core/material.h"

// Converts KHR_materials_pbrSpecularGlossiness, whose object is `extension`, to metallic-roughness.
namespace kineo::formats::gltf {

/// Sets the colour, metallic and roughness factors of `material` from the extension's factors. With a specular map the
/// factors do not determine the surface, so the material becomes a non-metal of medium roughness.
void convert_specular_glossiness_factors(const Json& extension, Material& material);

/// Maps for a material whose colour, metallic and roughness factors are 1.
struct MetallicRoughnessMaps {
    Image colour;
    Image metallic_roughness;
};

/// Converts each texel, with the extension's factors applied. `diffuse` may be empty. Each result has the larger of the
/// two widths and the larger of the two heights.
MetallicRoughnessMaps convert_specular_glossiness_maps(const Json& extension, const Image& diffuse,
                                                       const Image& specular_glossiness);

}  // namespace kineo::formats::gltf
