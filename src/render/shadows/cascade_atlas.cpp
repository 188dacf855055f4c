#include "render/shadows/cascade_atlas.h"

#include <algorithm>
#include <bit>

#include "support/error.h"

namespace kineo::render {

CascadeAtlas::CascadeAtlas(const gpu::Device& device, vk::Format format, vk::ImageUsageFlags attachment_usage,
                           uint32_t downscale)
    : device_(&device), downscale_(downscale) {
    textures_.emplace_back(device,
                           gpu::TextureDesc{{1, 1}, format, attachment_usage | vk::ImageUsageFlagBits::eSampled});
}

vk::Rect2D CascadeAtlas::get_tile_rect(const Cascade& cascade) const {
    const glm::ivec2 offset(cascade.offset / downscale_);
    return {{offset.x, offset.y}, {cascade.size.x / downscale_, cascade.size.y / downscale_}};
}

void CascadeAtlas::begin_pass(const gpu::CommandBuffer& commands, std::span<const Cascade> cascades,
                              bool clears_depth) {
    glm::uvec2 used_extent(0);
    for (const Cascade& cascade : cascades)
        used_extent = glm::max(used_extent, (cascade.offset + cascade.size) / downscale_);
    gpu::TextureDesc desc = get_texture().get_desc();
    desc.extent = vk::Extent2D{std::max(desc.extent.width, std::bit_ceil(used_extent.x)),
                               std::max(desc.extent.height, std::bit_ceil(used_extent.y))};
    if (desc.extent != get_texture().get_desc().extent) {
        with_context([&] { textures_.emplace_back(*device_, desc); }, "shadow map (reduce shadow_resolution)");
    }

    gpu::Attachments attachments{.extent = vk::Extent2D{used_extent.x, used_extent.y}, .clears_depth = clears_depth};
    (get_texture().is_depth() ? attachments.depth : attachments.color) = &get_texture();
    gpu::begin_pass(commands, attachments);
}

vk::ImageView CascadeAtlas::get_sampled_view(const gpu::CommandBuffer& commands) {
    get_texture().transition(commands, gpu::TextureUsage::sampled);
    return get_texture().get_view();
}

}  // namespace kineo::render
