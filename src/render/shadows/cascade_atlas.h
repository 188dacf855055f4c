#pragma once

#include <deque>

#include "gpu/texture.h"
#include "render/shadows/cascades.h"

namespace kineo::render {

/// A texture with a tile for each cascade, which grows to fit them.
class CascadeAtlas {
public:
    /// One texel of this atlas spans `downscale` texels of the shadow map.
    CascadeAtlas(const gpu::Device& device, vk::Format format, vk::ImageUsageFlags attachment_usage,
                 uint32_t downscale);

    gpu::Texture& get_texture() { return textures_.back(); }
    vk::Rect2D get_tile_rect(const Cascade& cascade) const;
    /// Starts a pass over the tiles, of which there is at least one.
    void begin_pass(const gpu::CommandBuffer& commands, std::span<const Cascade> cascades, bool clears_depth = true);
    /// Transitions the atlas for sampling, even if nothing was drawn, and returns its view.
    vk::ImageView get_sampled_view(const gpu::CommandBuffer& commands);

private:
    const gpu::Device* device_;
    uint32_t downscale_;
    /// Pending commands may use the smaller, earlier textures. Sizes double, so those are few and small.
    std::deque<gpu::Texture> textures_;
};

}  // namespace kineo::render
