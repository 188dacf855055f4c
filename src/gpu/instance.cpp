#include "gpu/instance.h"

#include <algorithm>
#include <bit>

#include "gpu/device_selection.h"
#include "support/error.h"

namespace kineo::gpu {
namespace {

vk::raii::Instance make_instance(const vk::raii::Context& context, bool validates,
                                 std::span<const char* const> requested_extensions = {}) {
    const vk::ApplicationInfo application{.pEngineName = "Kineo", .apiVersion = VK_API_VERSION_1_3};
    vk::InstanceCreateInfo info{.pApplicationInfo = &application};
    std::vector extensions(requested_extensions.begin(), requested_extensions.end());

    // Without this flag, the loader hides drivers that implement only the portability subset.
    constexpr std::string_view portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    if (has_extension(context.enumerateInstanceExtensionProperties(), portability)) {
        info.flags = vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
        std::erase(extensions, portability);
        extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    }

    const char* const validation_layer = "VK_LAYER_KHRONOS_validation";
    const auto synchronization = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
    const vk::ValidationFeaturesEXT validation_features{.enabledValidationFeatureCount = 1,
                                                        .pEnabledValidationFeatures = &synchronization};
    if (validates) {
        info.pNext = &validation_features;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &validation_layer;
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
        extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
    }
    info.enabledExtensionCount = get_count(extensions);
    info.ppEnabledExtensionNames = extensions.data();
    try {
        return {context, info};
    } catch (const vk::IncompatibleDriverError&) {
        throw_driver_error("no driver is installed");
    } catch (const vk::LayerNotPresentError&) {
        throw_error(ErrorCode::device_failure, "the Vulkan validation layers are not installed");
    }
}

vk::raii::Context open_loader() {
    try {
        return {};
    } catch (const std::exception&) {
        throw_driver_error("the Vulkan loader is not installed");
    }
}

/// Drivers are unloaded with the last instance, and NVIDIA's driver fails after about thirty unloads in one process.
/// One instance is therefore never destroyed.
vk::raii::Context open_persistent_loader() {
    static const auto* const persistent_loader = new vk::raii::Context(open_loader());
    [[maybe_unused]] static const auto* const volatile persistent_instance =
        new vk::raii::Instance(make_instance(*persistent_loader, false));
    return open_loader();
}

VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* sink) {
    (*static_cast<MessageSink*>(sink))(data->pMessage);
    return VK_FALSE;
}

vk::raii::DebugUtilsMessengerEXT make_messenger(const vk::raii::Instance& instance, MessageSink& sink) {
    if (!sink) return nullptr;
    // Filled in as a C struct, because the callback's C++ type differs between releases of Vulkan-Hpp.
    const VkDebugUtilsMessengerCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                  .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                     VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                  .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                  .pfnUserCallback = forward_message,
                                                  .pUserData = &sink};
    return {instance, std::bit_cast<vk::DebugUtilsMessengerCreateInfoEXT>(info)};
}

}  // namespace

Instance::Instance(MessageSink on_validation_message, std::span<const char* const> extensions)
    : on_validation_message_(std::move(on_validation_message)),
      context_(open_persistent_loader()),
      instance_(make_instance(context_, on_validation_message_ != nullptr, extensions)),
      messenger_(make_messenger(instance_, on_validation_message_)) {}

std::vector<vk::raii::PhysicalDevice> Instance::enumerate_devices() const {
    try {
        return instance_.enumeratePhysicalDevices();
    } catch (const vk::InitializationFailedError&) {
        // The loader reports this when no installed driver finds a device.
        return {};
    }
}

vk::raii::SurfaceKHR Instance::create_surface(const SurfaceFactory& make_surface) const {
    const uint64_t surface = make_surface(static_cast<VkInstance>(*instance_));
    if (surface == 0) throw_error(ErrorCode::device_failure, "cannot create a Vulkan surface for the window");
    return {instance_, std::bit_cast<VkSurfaceKHR>(surface)};
}

bool has_extension(std::span<const vk::ExtensionProperties> extensions, std::string_view name) {
    return std::ranges::any_of(
        extensions, [&](const vk::ExtensionProperties& extension) { return extension.extensionName.data() == name; });
}

}  // namespace kineo::gpu
