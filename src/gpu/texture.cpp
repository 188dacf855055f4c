#include "gpu/texture.h"

#include <algorithm>
#include <array>
#include <bit>

namespace kineo::gpu {
namespace {

struct ImageState {
    MemoryAccess access;
    vk::ImageLayout layout;
};

ImageState get_image_state(TextureUsage next_usage, bool depth) {
    using Stage = vk::PipelineStageFlagBits2;
    using AccessFlag = vk::AccessFlagBits2;
    using vk::ImageLayout;
    switch (next_usage) {
        case TextureUsage::attachment:
            if (depth) {
                return {{Stage::eEarlyFragmentTests | Stage::eLateFragmentTests,
                         AccessFlag::eDepthStencilAttachmentRead | AccessFlag::eDepthStencilAttachmentWrite},
                        ImageLayout::eDepthStencilAttachmentOptimal};
            }
            return {
                {Stage::eColorAttachmentOutput, AccessFlag::eColorAttachmentRead | AccessFlag::eColorAttachmentWrite},
                ImageLayout::eColorAttachmentOptimal};
        case TextureUsage::sampled:
            return {{Stage::eFragmentShader | Stage::eComputeShader, AccessFlag::eShaderRead},
                    ImageLayout::eShaderReadOnlyOptimal};
        case TextureUsage::transfer_source:
            return {{Stage::eTransfer, AccessFlag::eTransferRead}, ImageLayout::eTransferSrcOptimal};
        case TextureUsage::transfer_destination:
            return {{Stage::eTransfer, AccessFlag::eTransferWrite}, ImageLayout::eTransferDstOptimal};
        case TextureUsage::none:
            break;
    }
    return {{}, ImageLayout::eUndefined};
}

vk::ImageSubresourceLayers get_color_subresource(uint32_t level) {
    return {.aspectMask = vk::ImageAspectFlagBits::eColor, .mipLevel = level, .layerCount = 1};
}

std::array<vk::Offset3D, 2> get_level_corners(vk::Extent2D extent, uint32_t level) {
    const auto get_level_size = [&](uint32_t base_size) {
        return static_cast<int32_t>(std::max(base_size >> level, 1u));
    };
    return {vk::Offset3D{}, vk::Offset3D{get_level_size(extent.width), get_level_size(extent.height), 1}};
}

vk::SamplerAddressMode to_vulkan_address_mode(AddressMode mode) {
    using enum vk::SamplerAddressMode;
    if (mode == AddressMode::repeat) return eRepeat;
    return mode == AddressMode::clamp ? eClampToEdge : eMirroredRepeat;
}

vk::RenderingAttachmentInfo make_attachment_info(const CommandBuffer& commands, Texture* texture, bool is_stored) {
    if (texture == nullptr) return {};
    texture->transition(commands, TextureUsage::attachment);
    vk::RenderingAttachmentInfo info{
        .imageView = texture->get_view(),
        .imageLayout = get_image_state(TextureUsage::attachment, texture->is_depth()).layout,
        .loadOp = texture->is_depth() ? vk::AttachmentLoadOp::eClear : vk::AttachmentLoadOp::eDontCare,
        .storeOp = is_stored ? vk::AttachmentStoreOp::eStore : vk::AttachmentStoreOp::eDontCare};
    info.clearValue.depthStencil = vk::ClearDepthStencilValue{.depth = 1};
    return info;
}

vk::raii::Image create_image(const Device& device, const TextureDesc& desc) {
    using enum vk::ImageUsageFlagBits;
    const vk::PhysicalDeviceLimits& limits = device.get_capabilities().limits;
    const auto [width, height] = desc.extent;
    device.check_limit("image size in pixels", std::max(width, height), "maxImageDimension2D",
                       limits.maxImageDimension2D);
    if (desc.usage & (eColorAttachment | eDepthStencilAttachment)) {
        device.check_limit("attachment width", width, "maxFramebufferWidth", limits.maxFramebufferWidth);
        device.check_limit("attachment height", height, "maxFramebufferHeight", limits.maxFramebufferHeight);
    }
    return device.get_handle().createImage({.imageType = vk::ImageType::e2D,
                                            .format = desc.format,
                                            .extent = {width, height, 1},
                                            .mipLevels = desc.level_count,
                                            .arrayLayers = 1,
                                            .samples = desc.samples,
                                            .usage = desc.usage});
}

}  // namespace

Texture::Texture(const Device& device, const TextureDesc& desc) : desc_(desc), image_(create_image(device, desc)) {
    memory_ = device.allocate_memory(image_.getMemoryRequirements(), vk::MemoryPropertyFlagBits::eDeviceLocal);
    image_.bindMemory(*memory_, 0);
    view_ = device.get_handle().createImageView({.image = *image_,
                                                 .viewType = vk::ImageViewType::e2D,
                                                 .format = desc.format,
                                                 .subresourceRange = get_subresource_range(0, desc.level_count)});
}

Texture::Texture(const TransferContext& transfer, const Image& image, vk::Format format)
    : Texture(transfer, transfer.staging.write<Rgba8>(image.pixels),
              {.extent = {image.width, image.height},
               .format = format,
               .usage = vk::ImageUsageFlagBits::eSampled | vk::ImageUsageFlagBits::eTransferSrc |
                        vk::ImageUsageFlagBits::eTransferDst,
               .level_count = static_cast<uint32_t>(std::bit_width(std::max(image.width, image.height)))}) {}

Texture::Texture(const TransferContext& transfer, const BufferSlice& texels, const TextureDesc& desc)
    : Texture(transfer.device, desc) {
    transition(transfer.commands, TextureUsage::transfer_destination);
    transfer.commands.copyBufferToImage(texels.buffer, *image_, vk::ImageLayout::eTransferDstOptimal,
                                        make_copy_region(texels));
    generate_mipmaps(transfer.commands);
    transition(transfer.commands, TextureUsage::sampled);
}

void Texture::transition(const CommandBuffer& commands, TextureUsage next_usage) {
    record_transition(commands, get_subresource_range(0, desc_.level_count), std::exchange(current_usage_, next_usage),
                      next_usage);
}

BufferSlice Texture::download(const TransferContext& transfer) {
    const bool has_16_bit_channels =
        desc_.format == vk::Format::eR16G16B16A16Sfloat || desc_.format == vk::Format::eR16G16B16A16Unorm;
    const size_t bytes_per_pixel = has_16_bit_channels ? 8 : 4;
    const BufferSlice pixels = transfer.staging.allocate(bytes_per_pixel * desc_.extent.width * desc_.extent.height);
    transition(transfer.commands, TextureUsage::transfer_source);
    transfer.commands.copyImageToBuffer(*image_, vk::ImageLayout::eTransferSrcOptimal, pixels.buffer,
                                        make_copy_region(pixels));
    return pixels;
}

vk::ImageSubresourceRange Texture::get_subresource_range(uint32_t first_level, uint32_t level_count) const {
    return {.aspectMask = is_depth() ? vk::ImageAspectFlagBits::eDepth : vk::ImageAspectFlagBits::eColor,
            .baseMipLevel = first_level,
            .levelCount = level_count,
            .layerCount = 1};
}

void Texture::record_transition(const CommandBuffer& commands, const vk::ImageSubresourceRange& range,
                                TextureUsage old_usage, TextureUsage new_usage) const {
    const ImageState old_state = get_image_state(old_usage, is_depth());
    const ImageState new_state = get_image_state(new_usage, is_depth());
    const vk::ImageMemoryBarrier2 image_barrier{
        .srcStageMask = old_state.access.stages,
        .srcAccessMask = old_state.access.access_flags,
        .dstStageMask = new_state.access.stages,
        .dstAccessMask = new_state.access.access_flags,
        .oldLayout = new_usage == TextureUsage::attachment ? vk::ImageLayout::eUndefined : old_state.layout,
        .newLayout = new_state.layout,
        .image = *image_,
        .subresourceRange = range};
    commands.pipelineBarrier2({.imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &image_barrier});
}

vk::BufferImageCopy Texture::make_copy_region(const BufferSlice& slice) const {
    return {.bufferOffset = slice.offset,
            .imageSubresource = get_color_subresource(0),
            .imageExtent = {desc_.extent.width, desc_.extent.height, 1}};
}

void Texture::generate_mipmaps(const CommandBuffer& commands) {
    record_transition(commands, get_subresource_range(0, 1), TextureUsage::transfer_destination,
                      TextureUsage::transfer_source);
    for (uint32_t level = 1; level < desc_.level_count; ++level) {
        const vk::ImageBlit blit{.srcSubresource = get_color_subresource(level - 1),
                                 .srcOffsets = get_level_corners(desc_.extent, level - 1),
                                 .dstSubresource = get_color_subresource(level),
                                 .dstOffsets = get_level_corners(desc_.extent, level)};
        commands.blitImage(*image_, vk::ImageLayout::eTransferSrcOptimal, *image_, vk::ImageLayout::eTransferDstOptimal,
                           blit, vk::Filter::eLinear);
        record_transition(commands, get_subresource_range(level, 1), TextureUsage::transfer_destination,
                          TextureUsage::transfer_source);
    }
    current_usage_ = TextureUsage::transfer_source;
}

vk::raii::Sampler make_sampler(const Device& device, const Sampler& sampler, float anisotropy) {
    // Point filtering applies only to magnification, because point minification aliases.
    return device.get_handle().createSampler(
        {.magFilter = sampler.filter == Filter::point ? vk::Filter::eNearest : vk::Filter::eLinear,
         .minFilter = vk::Filter::eLinear,
         .mipmapMode = vk::SamplerMipmapMode::eLinear,
         .addressModeU = to_vulkan_address_mode(sampler.u),
         .addressModeV = to_vulkan_address_mode(sampler.v),
         .anisotropyEnable = static_cast<vk::Bool32>(anisotropy > 1 && sampler.filter == Filter::linear),
         .maxAnisotropy = anisotropy,
         .maxLod = VK_LOD_CLAMP_NONE});
}

vk::raii::Sampler make_attachment_sampler(const Device& device, vk::Filter filter,
                                          std::optional<vk::CompareOp> comparison) {
    return device.get_handle().createSampler({.magFilter = filter,
                                              .minFilter = filter,
                                              .addressModeU = vk::SamplerAddressMode::eClampToEdge,
                                              .addressModeV = vk::SamplerAddressMode::eClampToEdge,
                                              .compareEnable = static_cast<vk::Bool32>(comparison.has_value()),
                                              .compareOp = comparison.value_or(vk::CompareOp::eNever)});
}

void begin_pass(const CommandBuffer& commands, const Attachments& attachments) {
    const bool has_resolve_target = attachments.resolve_target != nullptr;
    auto color = make_attachment_info(commands, attachments.color, !has_resolve_target);
    auto depth = make_attachment_info(commands, attachments.depth, !has_resolve_target);
    if (!attachments.clears_depth) depth.loadOp = vk::AttachmentLoadOp::eDontCare;
    if (has_resolve_target) {
        attachments.resolve_target->transition(commands, TextureUsage::attachment);
        color.resolveMode = vk::ResolveModeFlagBits::eAverage;
        color.resolveImageView = attachments.resolve_target->get_view();
        color.resolveImageLayout = color.imageLayout;
    }
    const bool has_color = attachments.color != nullptr;
    const vk::Extent2D full_extent = (has_color ? attachments.color : attachments.depth)->get_desc().extent;
    const vk::Rect2D area{.extent = attachments.extent.value_or(full_extent)};
    commands.beginRendering({.renderArea = area,
                             .layerCount = 1,
                             .colorAttachmentCount = has_color ? 1u : 0u,
                             .pColorAttachments = &color,
                             .pDepthAttachment = attachments.depth != nullptr ? &depth : nullptr});
    set_viewport(commands, area);
}

void set_viewport(const CommandBuffer& commands, const vk::Rect2D& area) {
    commands.setScissor(0, area);
    commands.setViewport(0, vk::Viewport{.x = static_cast<float>(area.offset.x),
                                         .y = static_cast<float>(area.offset.y),
                                         .width = static_cast<float>(area.extent.width),
                                         .height = static_cast<float>(area.extent.height),
                                         .maxDepth = 1});
}

}  // namespace kineo::gpu
