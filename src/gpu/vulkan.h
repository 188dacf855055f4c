#pragma once

// The only file that includes Vulkan-Hpp, so that every translation unit has the same configuration. It is precompiled.
// Each macro removes code that Kineo does not use and that is slow to parse.
#define VK_NO_PROTOTYPES
#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_NO_TO_STRING
#include <vulkan/vulkan_raii.hpp>

namespace kineo::gpu {

using CommandBuffer = vk::raii::CommandBuffer;

/// Returns the size of `range` as the 32-bit count that Vulkan takes.
template <class Range>
uint32_t get_count(const Range& range) {
    return static_cast<uint32_t>(std::size(range));
}

}  // namespace kineo::gpu
