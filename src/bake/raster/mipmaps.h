#pragma once

#include <vector>

#include "kineo/core/image.h"
#include "kineo/core/material.h"

namespace kineo::bake::raster {

/// A texture at each half size down to one texel.
class Mipmaps {
public:
    /// `is_srgb` says that its red, green and blue are in sRGB.
    Mipmaps(Image image, bool is_srgb);

    /// Returns a linear colour with straight alpha. `area` is the footprint to average, as a fraction of the texture's
    /// area.
    Vec4 sample_texture(const Sampler& sampler, Vec2 uv, float area) const;

private:
    Vec4 decode_texel(Rgba8 texel) const;
    Image downsample_level(const Image& image) const;

    bool is_srgb_;
    std::vector<Image> levels_;
};

}  // namespace kineo::bake::raster
