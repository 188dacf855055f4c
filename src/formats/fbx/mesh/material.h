#pragma once

#include "formats/fbx/mesh/map_packer.h"
#include "formats/fbx/mesh/material_inputs.h"

namespace kineo::formats::fbx {

/// The nearest metallic-roughness material to a Material object, on a mesh whose UV sets have `uv_set_names`.
Material read_material(Scene& scene, const MaterialInputs& inputs, std::span<const std::string_view> uv_set_names,
                       TextureTable& textures, MapPacker& packer);

}  // namespace kineo::formats::fbx
