#pragma once

#include "formats/gltf/write/textures.h"

namespace kineo::formats::glb {

/// The glTF material that a material of the model was read from.
struct MaterialOrigin {
    /// Null for a new material.
    SourceFile* original = nullptr;
    uint32_t index = 0;
};

/// `Material` is a runtime type and has no `Origin`, so this infers one for each material of the model. A material of
/// the base file is matched once: by equal values, else by name, else by index. A material of another file is matched
/// through a mesh instance from that file.
std::vector<MaterialOrigin> find_material_origins(const TextureWriter& textures, ExportContext& output);

/// Whether `map` equals `original_map`, a map of a material of `original`.
bool is_same_map(const std::optional<TextureBinding>& map, const SourceFile& original,
                 const std::optional<TextureBinding>& original_map, const TextureWriter& textures);

}  // namespace kineo::formats::glb
