#include "gpu/device.h"

#include <array>
#include <vector>

#include "support/error.h"

namespace kineo::gpu {

Device::Device(const DeviceOptions& options) : instance_(options.on_validation_message, options.window_extensions) {
    const bool needs_swapchain = !options.window_extensions.empty();
    if (options.make_surface && !needs_swapchain) {
        throw_error(ErrorCode::invalid_argument, "make_surface is set, but window_extensions is empty");
    }
    vk::raii::SurfaceKHR surface = nullptr;
    if (options.make_surface) surface = instance_.create_surface(options.make_surface);

    std::vector<vk::raii::PhysicalDevice> devices = instance_.enumerate_devices();
    std::vector<DeviceCapabilities> capabilities;
    std::vector<DeviceCandidate> candidates;
    for (const vk::raii::PhysicalDevice& device : devices) {
        capabilities.push_back(query_capabilities(device, needs_swapchain, *surface));
        candidates.push_back(capabilities.back().candidate);
    }
    const size_t device_index = select_device(candidates, options.selector);
    capabilities_ = std::move(capabilities[device_index]);
    physical_device_ = std::move(devices[device_index]);
    device_ = create_logical_device(physical_device_, capabilities_, needs_swapchain);
    queue_ = device_.getQueue(capabilities_.queue_family_index, 0);
    command_pool_ = device_.createCommandPool(
        {.flags = vk::CommandPoolCreateFlagBits::eTransient, .queueFamilyIndex = capabilities_.queue_family_index});
}

void Device::check_limit(std::string_view quantity, uint64_t value, std::string_view limit_name, uint64_t limit) const {
    if (value <= limit) return;
    throw_error(ErrorCode::limit_exceeded, "{} is {}; expected at most {}, the {} of {}", quantity, value, limit,
                limit_name, get_name());
}

vk::raii::DeviceMemory Device::allocate_memory(const vk::MemoryRequirements& requirements,
                                               vk::MemoryPropertyFlags required,
                                               vk::MemoryPropertyFlags preferred) const {
    check_limit("allocation size in bytes", requirements.size, "maxMemoryAllocationSize",
                capabilities_.max_allocation_size);
    const auto properties = physical_device_.getMemoryProperties();
    const vk::MemoryAllocateFlagsInfo flags_info{.flags = vk::MemoryAllocateFlagBits::eDeviceAddress};
    for (const auto flags : {required | preferred, required}) {
        for (uint32_t type_index = 0; type_index < properties.memoryTypeCount; ++type_index) {
            const bool is_allowed = (requirements.memoryTypeBits >> type_index & 1) != 0;
            if (!is_allowed || (properties.memoryTypes[type_index].propertyFlags & flags) != flags) continue;
            return device_.allocateMemory(
                {.pNext = &flags_info, .allocationSize = requirements.size, .memoryTypeIndex = type_index});
        }
    }
    throw_error(ErrorCode::device_failure, "{} has no memory type with the property flags {:#x}", get_name(),
                static_cast<uint32_t>(required));
}

void Device::submit_and_wait(const std::function<void(const CommandBuffer&)>& record) const {
    using Stage = vk::PipelineStageFlagBits2;
    using AccessFlag = vk::AccessFlagBits2;
    const vk::raii::CommandBuffers buffers(device_, {.commandPool = *command_pool_, .commandBufferCount = 1});
    const CommandBuffer& commands = buffers.front();
    commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    record(commands);
    record_memory_barrier(commands, {Stage::eAllCommands, AccessFlag::eMemoryWrite},
                          {Stage::eAllCommands | Stage::eHost,
                           AccessFlag::eMemoryRead | AccessFlag::eMemoryWrite | AccessFlag::eHostRead});
    commands.end();
    queue_.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands});
    queue_.waitIdle();
}

double Device::measure_seconds(const std::function<void(const CommandBuffer&)>& record) const {
    if (!capabilities_.has_timestamps) {
        throw_error(ErrorCode::device_failure, "cannot time a frame: timestampValidBits of {} is 0", get_name());
    }
    const vk::raii::QueryPool timestamps(device_, {.queryType = vk::QueryType::eTimestamp, .queryCount = 2});
    submit_and_wait([&](const CommandBuffer& commands) {
        commands.resetQueryPool(*timestamps, 0, 2);
        commands.writeTimestamp2(vk::PipelineStageFlagBits2::eAllCommands, *timestamps, 0);
        record(commands);
        commands.writeTimestamp2(vk::PipelineStageFlagBits2::eAllCommands, *timestamps, 1);
    });
    const auto flags = vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait;
    // The result is a std::pair or a vk::ResultValue, depending on the release of Vulkan-Hpp.
    const auto [status, ticks] = timestamps.getResult<std::array<uint64_t, 2>>(0, 2, sizeof(uint64_t), flags);
    return static_cast<double>(ticks[1] - ticks[0]) * capabilities_.limits.timestampPeriod * 1e-9;
}

std::vector<DeviceCandidate> list_devices() {
    const Instance instance;
    std::vector<DeviceCandidate> candidates;
    for (const vk::raii::PhysicalDevice& device : instance.enumerate_devices()) {
        candidates.push_back(query_capabilities(device, false, nullptr).candidate);
    }
    return candidates;
}

void record_memory_barrier(const CommandBuffer& commands, const MemoryAccess& source, const MemoryAccess& destination) {
    const vk::MemoryBarrier2 barrier{.srcStageMask = source.stages,
                                     .srcAccessMask = source.access_flags,
                                     .dstStageMask = destination.stages,
                                     .dstAccessMask = destination.access_flags};
    commands.pipelineBarrier2({.memoryBarrierCount = 1, .pMemoryBarriers = &barrier});
}

void throw_vulkan_error(const vk::SystemError& error) {
    // The text of `error` is the function's name and the numeric VkResult.
    switch (static_cast<vk::Result>(error.code().value())) {
        case vk::Result::eErrorOutOfDeviceMemory:
            throw_error(ErrorCode::out_of_memory, "the GPU is out of memory");
        case vk::Result::eErrorOutOfHostMemory:
            throw_error(ErrorCode::out_of_memory, "the Vulkan driver is out of host memory");
        case vk::Result::eErrorDeviceLost:
            throw_error(ErrorCode::device_failure, "the Vulkan device was lost ({})", error.what());
        case vk::Result::eErrorTooManyObjects:
            throw_error(ErrorCode::device_failure,
                        "maxMemoryAllocationCount or maxSamplerAllocationCount is exceeded ({})", error.what());
        default:
            throw_error(ErrorCode::device_failure, "a Vulkan call failed with a VkResult: {}", error.what());
    }
}

}  // namespace kineo::gpu
