#pragma once

#include <optional>
#include <string>

#include "gpu/device_selection.h"
#include "gpu/vulkan.h"

namespace kineo::gpu {

/// The queried properties of one physical device. Members after `candidate` are valid only if the device is usable.
struct DeviceCapabilities {
    DeviceCandidate candidate;
    /// Why compute shaders cannot splat multisampled surfels, which GPU crowds do. Empty if they can.
    std::string splatting_unsupported_reason;
    vk::PhysicalDeviceLimits limits;
    /// In bytes: `maxMemoryAllocationSize` and `maxBufferSize`.
    uint64_t max_allocation_size = 0, max_buffer_size = 0;
    uint32_t queue_family_index = 0;
    bool has_timestamps = false;
    /// 1 if the device has no anisotropic filtering, and on a CPU: with more, lavapipe blurs even a texture that faces
    /// the camera.
    float max_anisotropy = 1;
};

/// Checks `device` against every requirement beyond the minimums that Vulkan 1.3 guarantees. If `surface` is not null,
/// the device must also present to it.
DeviceCapabilities query_capabilities(const vk::raii::PhysicalDevice& device, bool needs_swapchain,
                                      vk::SurfaceKHR surface);

/// Creates the logical device with one queue, the required features and the optional ones that `device` supports.
vk::raii::Device create_logical_device(const vk::raii::PhysicalDevice& device, const DeviceCapabilities& capabilities,
                                       bool needs_swapchain);

std::optional<vk::SurfaceFormatKHR> find_srgb_format(const vk::raii::PhysicalDevice& device, vk::SurfaceKHR surface);

}  // namespace kineo::gpu
