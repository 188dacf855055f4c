#include "gpu/swapchain.h"

#include <algorithm>
#include <bit>

#include "support/error.h"

namespace kineo::gpu {
namespace {

/// A hidden window may never release an image.
constexpr uint64_t acquire_timeout_nanoseconds = 100'000'000;
constexpr vk::ImageSubresourceRange color_subresource{
    .aspectMask = vk::ImageAspectFlagBits::eColor, .levelCount = 1, .layerCount = 1};

vk::SurfaceFormatKHR choose_surface_format(const Device& device, vk::SurfaceKHR surface) {
    const vk::raii::PhysicalDevice& physical_device = device.get_physical_device();
    if (physical_device.getSurfaceSupportKHR(device.get_capabilities().queue_family_index, surface) == VK_TRUE) {
        if (const auto format = find_srgb_format(physical_device, surface)) return *format;
    }
    throw_error(ErrorCode::device_failure,
                "{} cannot present sRGB images to the window; set RendererOptions::make_surface to select a device "
                "that can",
                device.get_name());
}

void transition_layout(const CommandBuffer& commands, vk::Image image, vk::ImageLayout old_layout,
                       vk::ImageLayout new_layout) {
    const vk::ImageMemoryBarrier2 image_barrier{
        .srcStageMask = vk::PipelineStageFlagBits2::eAllCommands,
        .srcAccessMask = vk::AccessFlagBits2::eColorAttachmentWrite,
        .dstStageMask = vk::PipelineStageFlagBits2::eAllCommands,
        .dstAccessMask = vk::AccessFlagBits2::eColorAttachmentRead | vk::AccessFlagBits2::eColorAttachmentWrite,
        .oldLayout = old_layout,
        .newLayout = new_layout,
        .image = image,
        .subresourceRange = color_subresource};
    commands.pipelineBarrier2({.imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &image_barrier});
}

}  // namespace

Swapchain::Swapchain(const Device& device, const SurfaceFactory& make_surface)
    : device_(&device),
      surface_(device.get_instance().create_surface(make_surface)),
      format_(choose_surface_format(device, *surface_)),
      acquire_fence_(device.get_handle(), vk::FenceCreateInfo{}) {}

bool Swapchain::recreate_images(vk::Extent2D window_extent) {
    const vk::SurfaceCapabilitiesKHR supported = device_->get_physical_device().getSurfaceCapabilitiesKHR(*surface_);
    extent_ = vk::Extent2D{
        std::clamp(window_extent.width, supported.minImageExtent.width, supported.maxImageExtent.width),
        std::clamp(window_extent.height, supported.minImageExtent.height, supported.maxImageExtent.height)};
    if (extent_.width == 0 || extent_.height == 0) return false;

    // The lowest bit is "opaque", where that is offered.
    const auto composite_alpha = 1u << std::countr_zero(static_cast<uint32_t>(supported.supportedCompositeAlpha));
    device_->get_queue().waitIdle();
    views_.clear();
    images_.clear();
    swapchain_.clear();
    swapchain_ =
        device_->get_handle().createSwapchainKHR({.surface = *surface_,
                                                  .minImageCount = supported.minImageCount,
                                                  .imageFormat = format_.format,
                                                  .imageColorSpace = format_.colorSpace,
                                                  .imageExtent = extent_,
                                                  .imageArrayLayers = 1,
                                                  .imageUsage = vk::ImageUsageFlagBits::eColorAttachment,
                                                  .preTransform = supported.currentTransform,
                                                  .compositeAlpha = vk::CompositeAlphaFlagBitsKHR{composite_alpha},
                                                  .presentMode = vk::PresentModeKHR::eFifo,
                                                  .clipped = VK_TRUE});
    for (const auto image : swapchain_.getImages()) {
        views_.push_back(device_->get_handle().createImageView({.image = images_.emplace_back(image),
                                                                .viewType = vk::ImageViewType::e2D,
                                                                .format = format_.format,
                                                                .subresourceRange = color_subresource}));
    }
    requested_extent_ = window_extent;
    return true;
}

void Swapchain::render_image(uint32_t image, const RecordCallback& record) const {
    using enum vk::ImageLayout;
    const vk::RenderingAttachmentInfo color_attachment{
        .imageView = *views_[image], .imageLayout = eColorAttachmentOptimal, .loadOp = vk::AttachmentLoadOp::eDontCare};
    device_->submit_and_wait([&](const CommandBuffer& commands) {
        transition_layout(commands, images_[image], eUndefined, eColorAttachmentOptimal);
        commands.beginRendering({.renderArea = {.extent = extent_},
                                 .layerCount = 1,
                                 .colorAttachmentCount = 1,
                                 .pColorAttachments = &color_attachment});
        commands.setViewport(0, vk::Viewport{.width = static_cast<float>(extent_.width),
                                             .height = static_cast<float>(extent_.height),
                                             .maxDepth = 1});
        record(commands, extent_);
        commands.endRendering();
        transition_layout(commands, images_[image], eColorAttachmentOptimal, ePresentSrcKHR);
    });
}

bool Swapchain::present_frame(vk::Extent2D window_extent, const RecordCallback& record) {
    if (window_extent != requested_extent_ && !recreate_images(window_extent)) return false;
    try {
        const auto [result, image] = swapchain_.acquireNextImage(acquire_timeout_nanoseconds, nullptr, *acquire_fence_);
        if (result == vk::Result::eTimeout || result == vk::Result::eNotReady) return false;
        // The host waits here and in `Device::submit_and_wait`, so no semaphore is needed.
        std::ignore = device_->get_handle().waitForFences(*acquire_fence_, VK_TRUE, UINT64_MAX);
        device_->get_handle().resetFences(*acquire_fence_);
        render_image(image, record);
        const vk::Result present_result = device_->get_queue().presentKHR(
            {.swapchainCount = 1, .pSwapchains = &*swapchain_, .pImageIndices = &image});
        if (present_result == vk::Result::eSuboptimalKHR) requested_extent_ = vk::Extent2D{};
        return true;
    } catch (const vk::OutOfDateKHRError&) {
        requested_extent_ = vk::Extent2D{};
        return false;
    }
}

}  // namespace kineo::gpu
