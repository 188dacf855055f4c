#pragma once

#include <map>

#include "kineo/formats/unity.h"

namespace kineo::formats::unity {

/// A texture, and the sprite rectangles of its .meta file.
struct Texture {
    source::SpritePage page;
    /// In the order of the .meta file. Without any there, the whole texture.
    std::vector<AtlasRegion> sprites;
    /// Indices into `sprites`, by the file IDs that clips reference.
    std::map<int64_t, size_t> indices_by_file_id;
};

/// Throws for invalid input.
Texture read_texture(const UnityAsset& asset);

}  // namespace kineo::formats::unity
