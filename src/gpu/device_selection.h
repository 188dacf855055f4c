#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Device and queue selection as pure functions of queried values, with no Vulkan calls.
namespace kineo::gpu {

/// In order of preference.
enum class DeviceType : uint8_t { discrete_gpu, integrated_gpu, virtual_gpu, other, cpu };

struct DeviceCandidate {
    std::string name;
    DeviceType type = DeviceType::other;
    /// Empty if the device is usable.
    std::string unsupported_reason;
};

/// Required features and limits, with one device's values.
struct DeviceRequirements {
    struct Feature {
        std::string_view name;
        bool is_supported = false;
    };
    struct Limit {
        std::string_view name;
        uint64_t actual = 0;
        uint64_t required = 0;
    };

    std::vector<Feature> features;
    std::vector<Limit> limits;
};

struct QueueFamily {
    bool has_graphics_and_compute = false;
    /// True if the family can present to the window, or if there is no window.
    bool can_present = true;
};

/// Names every missing feature, and every insufficient limit with both values. Returns an empty string if all are met.
std::string describe_unmet_requirements(const DeviceRequirements& requirements);

/// Returns the index of the first family that supports graphics, compute and presentation.
std::optional<uint32_t> select_queue_family(std::span<const QueueFamily> families);

/// Returns the index of the usable device with the most preferred type, among those that `selector` matches. An empty
/// `selector` matches every device. One or two digits are an index; any other text matches the names that contain it,
/// ignoring ASCII case. Throws `not_found` if nothing matches and `device_failure` if no match is usable.
size_t select_device(std::span<const DeviceCandidate> devices, std::string_view selector);

/// Formats one indented line for each device, with no final line feed.
std::string format_device_list(std::span<const DeviceCandidate> devices);

/// Throws `device_failure` with `cause` and instructions for installing a driver.
[[noreturn]] void throw_driver_error(std::string_view cause);

}  // namespace kineo::gpu
