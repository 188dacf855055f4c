#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kineo/core/result.h"

namespace kineo::render {

/// The kind of a Vulkan device. By default, a renderer prefers the kinds in this order.
enum class DeviceType : uint8_t { discrete_gpu, integrated_gpu, virtual_gpu, other, cpu };

/// A Vulkan device of this machine.
struct DeviceInfo {
    std::string name;
    DeviceType type = DeviceType::other;
    /// Why the renderer cannot use the device: a missing feature, or a limit with its actual and required values.
    /// Empty if the device is usable.
    std::string unsupported_reason;
};

/// Returns every Vulkan device, usable or not. `RendererOptions::device` accepts an index into this list. Fails with
/// `ErrorCode::device_failure` if no Vulkan loader or driver is installed.
Result<std::vector<DeviceInfo>> list_devices();

/// Formats `devices` with one indented line each, as in `  0: llvmpipe (CPU)`, and no final line feed. The line of an
/// unusable device ends with its `unsupported_reason`.
std::string format_device_list(const std::vector<DeviceInfo>& devices);

}  // namespace kineo::render
