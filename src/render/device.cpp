#include "kineo/render/device.h"

#include "gpu/device.h"

namespace kineo::render {

static_assert(static_cast<int>(DeviceType::cpu) == static_cast<int>(gpu::DeviceType::cpu));

Result<std::vector<DeviceInfo>> list_devices() {
    return gpu::catch_device_errors([] {
        std::vector<DeviceInfo> devices;
        for (const auto& [name, type, unsupported_reason] : gpu::list_devices()) {
            devices.push_back({name, static_cast<DeviceType>(type), unsupported_reason});
        }
        return devices;
    });
}

std::string format_device_list(const std::vector<DeviceInfo>& devices) {
    std::vector<gpu::DeviceCandidate> candidates;
    candidates.reserve(devices.size());
    for (const auto& [name, type, unsupported_reason] : devices) {
        candidates.push_back({name, static_cast<gpu::DeviceType>(type), unsupported_reason});
    }
    return gpu::format_device_list(candidates);
}

}  // namespace kineo::render
