#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "gpu/capabilities.h"
#include "gpu/instance.h"
#include "kineo/support/exception.h"

/// A thin layer over Vulkan 1.3. Failures are thrown, and `catch_device_errors` converts them to a `Result`.
namespace kineo::gpu {

struct DeviceOptions {
    /// See `Instance`.
    MessageSink on_validation_message;
    /// The instance extensions that a window library requires. With any, the device can create a `Swapchain`.
    std::span<const char* const> window_extensions;
    /// See `select_device`.
    std::string_view selector;
    /// If set, only devices and queues that can present to its surface are usable.
    SurfaceFactory make_surface;
};

/// A logical device with one queue. It must outlive every object that is created from it.
class Device {
public:
    explicit Device(const DeviceOptions& options = {});
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    const vk::raii::Device& get_handle() const { return device_; }
    const Instance& get_instance() const { return instance_; }
    const vk::raii::PhysicalDevice& get_physical_device() const { return physical_device_; }
    const vk::raii::Queue& get_queue() const { return queue_; }
    const DeviceCapabilities& get_capabilities() const { return capabilities_; }
    const std::string& get_name() const { return capabilities_.candidate.name; }

    /// Throws `limit_exceeded` if `value` exceeds `limit`. The message names `quantity`, `limit_name` and both values.
    void check_limit(std::string_view quantity, uint64_t value, std::string_view limit_name, uint64_t limit) const;

    /// Allocates memory with the `required` properties, and with the `preferred` ones if such a memory type exists.
    vk::raii::DeviceMemory allocate_memory(const vk::MemoryRequirements& requirements, vk::MemoryPropertyFlags required,
                                           vk::MemoryPropertyFlags preferred = {}) const;

    /// Submits the commands that `record` records, and waits. Their writes are then visible to the host and the device.
    void submit_and_wait(const std::function<void(const CommandBuffer&)>& record) const;
    /// Calls `submit_and_wait`, and returns the execution time in seconds from the device's timestamps.
    double measure_seconds(const std::function<void(const CommandBuffer&)>& record) const;

private:
    Instance instance_;
    DeviceCapabilities capabilities_;
    vk::raii::PhysicalDevice physical_device_ = nullptr;
    vk::raii::Device device_ = nullptr;
    vk::raii::Queue queue_ = nullptr;
    vk::raii::CommandPool command_pool_ = nullptr;
};

/// Returns every physical device, in the order that a selector's index refers to.
std::vector<DeviceCandidate> list_devices();

/// Pipeline stages and their memory accesses.
struct MemoryAccess {
    vk::PipelineStageFlags2 stages;
    vk::AccessFlags2 access_flags;
};

/// Records a global barrier that makes `destination` wait for `source`.
void record_memory_barrier(const CommandBuffer& commands, const MemoryAccess& source, const MemoryAccess& destination);

/// Rethrows an exception of Vulkan-Hpp as an `ErrorException` with `out_of_memory` or `device_failure`.
[[noreturn]] void throw_vulkan_error(const vk::SystemError& error);

/// Returns the value of `function()`, or the error that it or Vulkan-Hpp throws.
template <class Function>
Result<std::invoke_result_t<Function>> catch_device_errors(const Function& function) {
    return catch_to_result([&] {
        try {
            return function();
        } catch (const vk::SystemError& error) {
            throw_vulkan_error(error);
        }
    });
}

}  // namespace kineo::gpu
