#pragma once

#include <optional>

#include "gpu/arena.h"
#include "kineo/core/image.h"
#include "kineo/core/material.h"

namespace kineo::gpu {

/// What a texture is about to be used for.
enum class TextureUsage : uint8_t { none, attachment, sampled, transfer_source, transfer_destination };

struct TextureDesc {
    vk::Extent2D extent;
    vk::Format format = vk::Format::eUndefined;
    vk::ImageUsageFlags usage;
    vk::SampleCountFlagBits samples = vk::SampleCountFlagBits::e1;
    uint32_t level_count = 1;
};

/// An image in device memory. It tracks its last usage, to record the barrier for the next one.
class Texture {
public:
    Texture(const Device& device, const TextureDesc& desc);
    /// A copy of `image` with mipmaps, ready to sample. `format` has four bytes a pixel.
    Texture(const TransferContext& transfer, const Image& image, vk::Format format);
    /// A copy of staged texels, ready to sample, with as many levels of mipmaps as the shape asks for.
    Texture(const TransferContext& transfer, const BufferSlice& texels, const TextureDesc& desc);

    const TextureDesc& get_desc() const { return desc_; }
    vk::ImageView get_view() const { return *view_; }
    bool is_depth() const { return bool(desc_.usage & vk::ImageUsageFlagBits::eDepthStencilAttachment); }

    /// Records the barrier and layout transition for `next_usage`. The attachment usage discards the contents.
    void transition(const CommandBuffer& commands, TextureUsage next_usage);
    /// Records a copy of the pixels, with four channels of 8 or 16 bits, to a slice of the staging arena, and returns
    /// the slice.
    BufferSlice download(const TransferContext& transfer);

private:
    vk::ImageSubresourceRange get_subresource_range(uint32_t first_level, uint32_t level_count) const;
    void record_transition(const CommandBuffer& commands, const vk::ImageSubresourceRange& range,
                           TextureUsage old_usage, TextureUsage new_usage) const;
    vk::BufferImageCopy make_copy_region(const BufferSlice& slice) const;
    void generate_mipmaps(const CommandBuffer& commands);

    TextureDesc desc_;
    vk::raii::DeviceMemory memory_ = nullptr;
    vk::raii::Image image_;
    vk::raii::ImageView view_ = nullptr;
    TextureUsage current_usage_ = TextureUsage::none;
};

/// For a texture with mipmaps. Only a linear filter takes `anisotropy`, which is at most the device's.
vk::raii::Sampler make_sampler(const Device& device, const Sampler& sampler, float anisotropy = 1);
/// Creates a clamped sampler without mipmaps. With `comparison`, it returns the fraction of depth tests that pass.
vk::raii::Sampler make_attachment_sampler(const Device& device, vk::Filter filter,
                                          std::optional<vk::CompareOp> comparison = {});

/// The attachments of a render pass; each may be null. Depth is cleared to 1, and the pass must cover all of `color`.
struct Attachments {
    Texture* color = nullptr;
    Texture* depth = nullptr;
    /// Receives the resolved `color`. If set, `color` and `depth` are not stored.
    Texture* resolve_target = nullptr;
    /// The render area, from the top left. The default is the entire attachment.
    std::optional<vk::Extent2D> extent;
    /// If false, depth is initially undefined, for a pass that first writes every texel.
    bool clears_depth = true;
};

/// Starts drawing into the attachments, until `commands.endRendering()`.
void begin_pass(const CommandBuffer& commands, const Attachments& attachments);
/// Makes clip space cover this part of the attachments.
void set_viewport(const CommandBuffer& commands, const vk::Rect2D& area);

}  // namespace kineo::gpu
