#include "gpu/device_selection.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "support/error.h"

namespace kineo::gpu {
namespace {

constexpr std::array<std::string_view, 5> device_type_names{"discrete GPU", "integrated GPU", "virtual GPU", "other",
                                                            "CPU"};

/// Longer numbers are model numbers, such as 4090.
constexpr size_t max_index_digit_count = 2;

std::optional<size_t> parse_device_index(std::string_view selector) {
    size_t index = 0;
    const char* const end = selector.data() + selector.size();
    const auto [parsed_end, error] = std::from_chars(selector.data(), end, index);
    if (error != std::errc() || parsed_end != end || selector.size() > max_index_digit_count) return std::nullopt;
    return index;
}

bool contains_case_insensitive(std::string_view text, std::string_view pattern) {
    const auto to_lower = [](unsigned char character) { return std::tolower(character); };
    return std::ranges::contains_subrange(text, pattern, {}, to_lower, to_lower);
}

}  // namespace

std::string describe_unmet_requirements(const DeviceRequirements& requirements) {
    std::string description;
    const auto append_reason = [&](const std::string& reason) {
        description += description.empty() ? reason : "; " + reason;
    };
    for (const auto& [name, is_supported] : requirements.features) {
        if (!is_supported) append_reason(fmt::format("lacks {}", name));
    }
    for (const auto& [name, actual, required] : requirements.limits) {
        if (actual < required) append_reason(fmt::format("{} is {}, expected at least {}", name, actual, required));
    }
    return description;
}

std::optional<uint32_t> select_queue_family(std::span<const QueueFamily> families) {
    for (uint32_t index = 0; index < families.size(); ++index) {
        if (families[index].has_graphics_and_compute && families[index].can_present) return index;
    }
    return std::nullopt;
}

size_t select_device(std::span<const DeviceCandidate> devices, std::string_view selector) {
    if (devices.empty()) throw_driver_error("the installed drivers report no device");
    const std::optional<size_t> requested_index = parse_device_index(selector);
    std::optional<size_t> best_index;
    bool has_match = false;
    for (size_t index = 0; index < devices.size(); ++index) {
        const DeviceCandidate& device = devices[index];
        if (requested_index ? index != *requested_index : !contains_case_insensitive(device.name, selector)) continue;
        has_match = true;
        if (!device.unsupported_reason.empty()) continue;
        if (!best_index || device.type < devices[*best_index].type) best_index = index;
    }
    if (best_index) return *best_index;

    const std::string device_list = format_device_list(devices);
    if (selector.empty()) throw_driver_error("no device is usable:\n" + device_list);
    if (has_match) throw_error(ErrorCode::device_failure, "device \"{}\" is not usable:\n{}", selector, device_list);
    throw_error(ErrorCode::not_found, "device is \"{}\"; expected an index or part of a name from this list:\n{}",
                selector, device_list);
}

std::string format_device_list(std::span<const DeviceCandidate> devices) {
    std::string list;
    for (size_t index = 0; index < devices.size(); ++index) {
        const auto& [name, type, unsupported_reason] = devices[index];
        if (index > 0) list += '\n';
        list += fmt::format("  {}: {} ({})", index, name, device_type_names.at(static_cast<size_t>(type)));
        if (!unsupported_reason.empty()) list += ": " + unsupported_reason;
    }
    return list;
}

void throw_driver_error(std::string_view cause) {
    throw_error(ErrorCode::device_failure,
                "drawing needs a Vulkan 1.3 driver: install the driver of your GPU or, to draw on the CPU, Mesa's "
                "lavapipe (on Debian and Ubuntu: apt install mesa-vulkan-drivers). Cause: {}",
                cause);
}

}  // namespace kineo::gpu
