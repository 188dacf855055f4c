#include "gpu/arena.h"

#include <algorithm>
#include <cassert>

namespace kineo::gpu {
namespace {

/// The largest buffer offset alignment that Vulkan allows a device to require.
constexpr vk::DeviceSize alignment = 256;
constexpr vk::DeviceSize first_page_size = 1 << 20;
constexpr size_t max_page_doubling_count = 7;

}  // namespace

BufferSlice Arena::allocate(vk::DeviceSize size) {
    if (size == 0) return {};
    const vk::DeviceSize padded_size = (size + alignment - 1) / alignment * alignment;
    auto page = std::ranges::find_if(
        pages_, [&](const Page& candidate) { return candidate.range.size - candidate.used_size >= padded_size; });
    if (page == pages_.end()) {
        const vk::DeviceSize default_size = first_page_size << std::min(pages_.size(), max_page_doubling_count);
        page = pages_.insert(page, make_page(std::max(padded_size, default_size)));
    }
    const vk::DeviceSize offset = std::exchange(page->used_size, page->used_size + padded_size);
    return {.buffer = page->range.buffer,
            .offset = offset,
            .size = size,
            .address = page->range.address + offset,
            .mapped = location_ == MemoryLocation::host ? page->range.mapped + offset : nullptr};
}

void Arena::reset() {
    std::erase_if(pages_, [](const Page& page) { return page.used_size == 0; });
    for (Page& page : pages_) page.used_size = 0;
}

BufferSlice Arena::write_bytes(std::span<const std::byte> bytes) {
    assert(location_ == MemoryLocation::host);
    const BufferSlice slice = allocate(bytes.size());
    std::ranges::copy(bytes, slice.mapped);
    return slice;
}

Arena::Page Arena::make_page(vk::DeviceSize size) const {
    using enum vk::BufferUsageFlagBits;
    using enum vk::MemoryPropertyFlagBits;
    const auto usage = eTransferSrc | eTransferDst | eUniformBuffer | eIndexBuffer | eVertexBuffer | eIndirectBuffer |
                       eShaderDeviceAddress;
    device_->check_limit("buffer size in bytes", size, "maxBufferSize", device_->get_capabilities().max_buffer_size);
    vk::raii::Buffer buffer(device_->get_handle(), vk::BufferCreateInfo{.size = size, .usage = usage});
    const auto requirements = buffer.getMemoryRequirements();
    auto memory = location_ == MemoryLocation::host
                      ? device_->allocate_memory(requirements, eHostVisible | eHostCoherent, eHostCached)
                      : device_->allocate_memory(requirements, eDeviceLocal);
    buffer.bindMemory(*memory, 0);
    const BufferSlice range{
        .buffer = *buffer,
        .size = size,
        .address = device_->get_handle().getBufferAddress({.buffer = *buffer}),
        .mapped = location_ == MemoryLocation::host ? static_cast<std::byte*>(memory.mapMemory(0, size)) : nullptr};
    return {std::move(memory), std::move(buffer), range};
}

BufferSlice TransferContext::copy(const BufferSlice& source, Arena& destination) const {
    const BufferSlice slice = destination.allocate(source.size);
    if (!slice.empty()) {
        commands.copyBuffer(source.buffer, slice.buffer, vk::BufferCopy{source.offset, slice.offset, source.size});
    }
    return slice;
}

void submit_transfer(const Device& device, const std::function<void(const TransferContext&)>& record) {
    Arena staging(device, MemoryLocation::host);
    device.submit_and_wait([&](const CommandBuffer& commands) { record({device, commands, staging}); });
}

}  // namespace kineo::gpu
