#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "gpu/vulkan.h"

namespace kineo::gpu {

using MessageSink = std::function<void(std::string_view)>;
/// Takes a `VkInstance`, and returns a new `VkSurfaceKHR`, or 0 on failure.
using SurfaceFactory = std::function<uint64_t(void* instance)>;

/// The Vulkan loader and an instance that also enumerates portability devices, such as those of MoltenVK.
class Instance {
public:
    /// If `on_validation_message` is set, enables the validation layers with synchronization checks, and reports to it.
    explicit Instance(MessageSink on_validation_message = {}, std::span<const char* const> extensions = {});
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    std::vector<vk::raii::PhysicalDevice> enumerate_devices() const;
    /// Takes ownership of the surface that `make_surface` returns. Throws if it returns 0.
    vk::raii::SurfaceKHR create_surface(const SurfaceFactory& make_surface) const;

private:
    MessageSink on_validation_message_;
    vk::raii::Context context_;
    vk::raii::Instance instance_;
    vk::raii::DebugUtilsMessengerEXT messenger_;
};

bool has_extension(std::span<const vk::ExtensionProperties> extensions, std::string_view name);

}  // namespace kineo::gpu
