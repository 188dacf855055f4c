#include "gpu/capabilities.h"

#include <fmt/format.h>
#include <vulkan/vulkan_beta.h>

#include <algorithm>

#include "gpu/instance.h"

namespace kineo::gpu {
namespace {

/// The headers name this value only with VK_ENABLE_BETA_EXTENSIONS, which would add every beta extension to Vulkan-Hpp.
constexpr int32_t portability_features_structure_type = 1000163000;
/// Of shaders/skinning/pose.comp and shaders/crowd/crowd_impostors.comp. Vulkan guarantees only 128.
constexpr uint32_t splatting_group_size = 256;

/// The chained feature structures of a Vulkan 1.3 device. C structures avoid instantiating `vk::StructureChain`.
struct FeatureChain {
    explicit FeatureChain(bool has_portability_subset) {
        if (has_portability_subset) vulkan13.pNext = &portability;
    }
    FeatureChain(const FeatureChain&) = delete;
    FeatureChain& operator=(const FeatureChain&) = delete;

    void query_device(const vk::raii::PhysicalDevice& device) {
        device.getDispatcher()->vkGetPhysicalDeviceFeatures2(static_cast<VkPhysicalDevice>(*device), &core);
    }

    VkPhysicalDevicePortabilitySubsetFeaturesKHR portability{
        .sType = static_cast<VkStructureType>(portability_features_structure_type)};
    VkPhysicalDeviceVulkan13Features vulkan13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features vulkan12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                              .pNext = &vulkan13};
    VkPhysicalDeviceFeatures2 core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &vulkan12};
};

DeviceType to_device_type(vk::PhysicalDeviceType type) {
    switch (type) {
        case vk::PhysicalDeviceType::eDiscreteGpu:
            return DeviceType::discrete_gpu;
        case vk::PhysicalDeviceType::eIntegratedGpu:
            return DeviceType::integrated_gpu;
        case vk::PhysicalDeviceType::eVirtualGpu:
            return DeviceType::virtual_gpu;
        case vk::PhysicalDeviceType::eCpu:
            return DeviceType::cpu;
        default:
            return DeviceType::other;
    }
}

/// Whether `format` can be a sampled attachment, with one sample and with four.
bool supports_multisampled_attachment(const vk::raii::PhysicalDevice& device, VkFormat format,
                                      VkImageUsageFlags attachment_usage) {
    VkImageFormatProperties properties{};
    const VkResult result = device.getDispatcher()->vkGetPhysicalDeviceImageFormatProperties(
        static_cast<VkPhysicalDevice>(*device), format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
        attachment_usage | VK_IMAGE_USAGE_SAMPLED_BIT, 0, &properties);
    return result == VK_SUCCESS && (properties.sampleCounts & VK_SAMPLE_COUNT_4_BIT) != 0;
}

void query_memory_limits(const vk::raii::PhysicalDevice& device, DeviceCapabilities& capabilities) {
    VkPhysicalDeviceVulkan13Properties vulkan13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties vulkan11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                                .pNext = &vulkan13};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &vulkan11};
    device.getDispatcher()->vkGetPhysicalDeviceProperties2(static_cast<VkPhysicalDevice>(*device), &properties);
    capabilities.max_allocation_size = vulkan11.maxMemoryAllocationSize;
    capabilities.max_buffer_size = vulkan13.maxBufferSize;
}

/// Returns whether a suitable queue family exists, and stores it in `capabilities`.
bool query_queue_family(const vk::raii::PhysicalDevice& device, vk::SurfaceKHR surface,
                        DeviceCapabilities& capabilities) {
    constexpr auto required_flags = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
    const std::vector<vk::QueueFamilyProperties> properties = device.getQueueFamilyProperties();
    std::vector<QueueFamily> families(properties.size());
    for (uint32_t index = 0; index < families.size(); ++index) {
        families[index] = {(properties[index].queueFlags & required_flags) == required_flags,
                           !surface || device.getSurfaceSupportKHR(index, surface) == VK_TRUE};
    }
    const std::optional<uint32_t> family_index = select_queue_family(families);
    if (!family_index) return false;
    capabilities.queue_family_index = *family_index;
    capabilities.has_timestamps = properties[*family_index].timestampValidBits > 0;
    return true;
}

DeviceRequirements get_splatting_requirements(const vk::raii::PhysicalDevice& device, const FeatureChain& features,
                                              const vk::PhysicalDeviceLimits& limits) {
    return {.features = {{"sampleRateShading", features.core.features.sampleRateShading != 0},
                         {"shaderInt64", features.core.features.shaderInt64 != 0},
                         {"shaderBufferInt64Atomics", features.vulkan12.shaderBufferInt64Atomics != 0},
                         {"standardSampleLocations", limits.standardSampleLocations != 0},
                         {"R16G16B16A16_UNORM attachments with 4 samples",
                          supports_multisampled_attachment(device, VK_FORMAT_R16G16B16A16_UNORM,
                                                           VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)}},
            .limits = {{"maxComputeWorkGroupInvocations", limits.maxComputeWorkGroupInvocations, splatting_group_size},
                       {"maxComputeWorkGroupSize[0]", limits.maxComputeWorkGroupSize[0], splatting_group_size}}};
}

}  // namespace

DeviceCapabilities query_capabilities(const vk::raii::PhysicalDevice& device, bool needs_swapchain,
                                      vk::SurfaceKHR surface) {
    const vk::PhysicalDeviceProperties properties = device.getProperties();
    DeviceCapabilities capabilities{.candidate = {properties.deviceName.data(), to_device_type(properties.deviceType)},
                                    .limits = properties.limits};
    if (properties.apiVersion < VK_API_VERSION_1_3) {
        capabilities.candidate.unsupported_reason =
            fmt::format("Vulkan version is {}.{}, expected at least 1.3", VK_API_VERSION_MAJOR(properties.apiVersion),
                        VK_API_VERSION_MINOR(properties.apiVersion));
        return capabilities;
    }

    const std::vector<vk::ExtensionProperties> extensions = device.enumerateDeviceExtensionProperties();
    const bool is_subset = has_extension(extensions, VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);
    FeatureChain features(is_subset);
    features.query_device(device);
    const bool has_queue = query_queue_family(device, surface, capabilities);
    capabilities.candidate.unsupported_reason = describe_unmet_requirements(
        {.features = {
             {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, has_extension(extensions, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME)},
             {VK_KHR_SWAPCHAIN_EXTENSION_NAME,
              !needs_swapchain || has_extension(extensions, VK_KHR_SWAPCHAIN_EXTENSION_NAME)},
             {surface ? "a graphics and compute queue that presents to the window" : "a graphics and compute queue",
              has_queue},
             {"an sRGB format for the window", !surface || !has_queue || find_srgb_format(device, surface).has_value()},
             {"bufferDeviceAddress", features.vulkan12.bufferDeviceAddress != 0},
             {"dynamicRendering", features.vulkan13.dynamicRendering != 0},
             {"synchronization2", features.vulkan13.synchronization2 != 0},
             {"D32_SFLOAT attachments with 4 samples",
              supports_multisampled_attachment(device, VK_FORMAT_D32_SFLOAT,
                                               VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)},
             // The shadow map's comparison sampler is a push descriptor, and constant vertex attributes have stride 0.
             {"mutableComparisonSamplers", !is_subset || features.portability.mutableComparisonSamplers != 0},
             {"vertexAttributeAccessBeyondStride",
              !is_subset || features.portability.vertexAttributeAccessBeyondStride != 0}}});
    capabilities.splatting_unsupported_reason =
        describe_unmet_requirements(get_splatting_requirements(device, features, properties.limits));
    query_memory_limits(device, capabilities);
    if (features.core.features.samplerAnisotropy != 0 && capabilities.candidate.type != DeviceType::cpu) {
        capabilities.max_anisotropy = std::min(properties.limits.maxSamplerAnisotropy, 16.0f);
    }
    return capabilities;
}

vk::raii::Device create_logical_device(const vk::raii::PhysicalDevice& device, const DeviceCapabilities& capabilities,
                                       bool needs_swapchain) {
    const bool is_subset =
        has_extension(device.enumerateDeviceExtensionProperties(), VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);
    std::vector<const char*> extensions{VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
    if (needs_swapchain) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    if (is_subset) extensions.push_back(VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);

    FeatureChain supported(is_subset);
    supported.query_device(device);
    FeatureChain enabled(is_subset);
    const auto splats = static_cast<VkBool32>(capabilities.splatting_unsupported_reason.empty());
    enabled.core.features.fullDrawIndexUint32 = supported.core.features.fullDrawIndexUint32;
    enabled.core.features.samplerAnisotropy = supported.core.features.samplerAnisotropy;
    enabled.core.features.sampleRateShading = splats;
    enabled.core.features.shaderInt64 = splats;
    enabled.vulkan12.shaderBufferInt64Atomics = splats;
    enabled.vulkan12.bufferDeviceAddress = VK_TRUE;
    enabled.vulkan13.synchronization2 = VK_TRUE;
    enabled.vulkan13.dynamicRendering = VK_TRUE;
    enabled.portability = supported.portability;

    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{
        .queueFamilyIndex = capabilities.queue_family_index, .queueCount = 1, .pQueuePriorities = &priority};
    return {device, vk::DeviceCreateInfo{.pNext = &enabled.core,
                                         .queueCreateInfoCount = 1,
                                         .pQueueCreateInfos = &queue,
                                         .enabledExtensionCount = get_count(extensions),
                                         .ppEnabledExtensionNames = extensions.data()}};
}

std::optional<vk::SurfaceFormatKHR> find_srgb_format(const vk::raii::PhysicalDevice& device, vk::SurfaceKHR surface) {
    for (const vk::SurfaceFormatKHR& candidate : device.getSurfaceFormatsKHR(surface)) {
        const bool is_srgb =
            candidate.format == vk::Format::eB8G8R8A8Srgb || candidate.format == vk::Format::eR8G8B8A8Srgb;
        if (is_srgb && candidate.colorSpace == vk::ColorSpaceKHR::eSrgbNonlinear) return candidate;
    }
    return std::nullopt;
}

}  // namespace kineo::gpu
