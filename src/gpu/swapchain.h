#pragma once

#include <vector>

#include "gpu/device.h"

namespace kineo::gpu {

/// A window's swapchain, which is recreated when it is out of date or the window's size changes.
class Swapchain {
public:
    /// Creates and owns the surface. `device` must have been created with window extensions.
    Swapchain(const Device& device, const SurfaceFactory& make_surface);

    /// Returns the sRGB format of the images.
    vk::Format get_format() const { return format_.format; }

    using RecordCallback = std::function<void(const CommandBuffer&, vk::Extent2D)>;
    /// Calls `record` in a render pass that must cover the entire image, and presents the image. Returns false if no
    /// image is available.
    bool present_frame(vk::Extent2D window_extent, const RecordCallback& record);

private:
    bool recreate_images(vk::Extent2D window_extent);
    void render_image(uint32_t image, const RecordCallback& record) const;

    const Device* device_;
    vk::raii::SurfaceKHR surface_;
    vk::SurfaceFormatKHR format_;
    vk::raii::Fence acquire_fence_;
    vk::raii::SwapchainKHR swapchain_ = nullptr;
    std::vector<vk::Image> images_;
    std::vector<vk::raii::ImageView> views_;
    /// The window's size when the images were made, and 0 once they are out of date.
    vk::Extent2D requested_extent_;
    vk::Extent2D extent_;
};

}  // namespace kineo::gpu
