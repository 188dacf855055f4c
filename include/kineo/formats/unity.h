#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/core/result.h"
#include "kineo/source/sprites.h"

namespace kineo::formats {

/// A file of a Unity project, and the .meta file beside it.
struct UnityAsset {
    /// The file name, without a directory.
    std::string name;
    /// The contents of the file.
    std::vector<std::byte> bytes;
    /// The contents of the .meta file.
    std::vector<std::byte> meta;
};

/// A callback that reads the asset whose .meta file has `guid`. An empty function means that no other asset is
/// available. Return `ErrorCode::unsupported` for an asset that exists but is unusable, so that it is not reported as
/// missing.
using UnityAssetResolver = std::function<Result<UnityAsset>(std::string_view guid)>;

/// Returns whether `bytes` start as a Unity .anim file in text serialisation.
bool is_unity_clip(std::span<const std::byte> bytes);

/// Reads the sprite animation .anim file in `bytes` as one clip and the sprites that it references. `find_asset` reads
/// the textures. Fails if the clip has no sprite curve. Errors do not include the name of the .anim file.
Result<source::Sprites> read_unity_clip(std::span<const std::byte> bytes, const UnityAssetResolver& find_asset);

/// Reads the sprites that the .meta file of `texture` defines, or the whole texture as one sprite if it defines none.
/// Each frame lasts `seconds`.
Result<source::Sprites> read_unity_texture(const UnityAsset& texture, double seconds);

}  // namespace kineo::formats
