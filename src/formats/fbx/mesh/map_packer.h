#pragma once

#include <array>

#include "formats/fbx/mesh/textures.h"

namespace kineo::formats::fbx {

enum class ImageChannel : uint8_t { red, green, blue, alpha };

/// The source of one channel of a packed map.
struct ChannelSource {
    /// Without a map, the channel is 1.
    std::optional<TextureBinding> map;
    ImageChannel channel = ImageChannel::red;
    /// Whether the result is 1 minus the source.
    bool is_inverted = false;
};

/// The sources of red, green, blue and alpha.
using ChannelSources = std::array<ChannelSource, 4>;

/// Combines separate images into one texture. Each combination is computed once.
class MapPacker {
public:
    MapPacker(Scene& scene, TextureTable& textures) : scene_(scene), textures_(textures) {}

    /// At least one source has a map, and all maps have one UV set. Maps that differ in their UV transform are
    /// resampled over the UV range 0 to 1. Returns none if an image cannot be decoded.
    std::optional<TextureBinding> pack_channels(const ChannelSources& sources);

    /// The index of a texture with the layers of a LayeredTexture object blended onto `base_layer`, its first layer. A
    /// layer whose UVs differ from those of `base_layer` is left out, with a warning.
    uint32_t flatten_layers(const Object& layered_texture, const TextureBinding& base_layer);

private:
    Scene& scene_;
    TextureTable& textures_;
    /// Texture indices, by the numbers that describe their sources.
    std::map<std::vector<double>, std::optional<uint32_t>> packed_textures_;
    std::map<const Object*, uint32_t> flattened_textures_;
};

}  // namespace kineo::formats::fbx
