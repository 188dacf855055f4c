#pragma once

#include <cstddef>
#include <span>

#include "kineo/core/result.h"
#include "kineo/formats/file_resolver.h"
#include "kineo/source/model.h"

namespace kineo::formats {

/// Options of `read_fbx`.
struct FbxOptions {
    /// Whether to decode separate metalness, roughness and opacity images and combine them into the material's maps.
    /// If false, no image is decoded, and materials lack the maps that would need it.
    bool pack_maps = true;
};

/// Returns whether `bytes` start as a binary or ASCII FBX file of any version.
bool is_fbx(std::span<const std::byte> bytes);

/// Reads the binary or ASCII FBX 7.x file in `bytes`, converted to metres with +Y up. `resolver` reads textures that
/// are not embedded; a missing texture is a warning. An older version fails with `ErrorCode::unsupported`. Errors do
/// not include the file name.
Result<source::Model> read_fbx(std::span<const std::byte> bytes, const Neighbours& resolver = {},
                               const FbxOptions& options = {});

}  // namespace kineo::formats
