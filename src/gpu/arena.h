#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gpu/device.h"

namespace kineo::gpu {

/// A byte range of an arena, usable for vertices, indices, uniforms, indirect commands, copies and, by address,
/// storage. Shaders access storage by address, which has no size limit, whereas a storage descriptor may be limited to
/// 128 MiB.
struct BufferSlice {
    vk::Buffer buffer;
    vk::DeviceSize offset = 0;
    vk::DeviceSize size = 0;
    vk::DeviceAddress address = 0;
    /// Null in device memory.
    std::byte* mapped = nullptr;

    bool empty() const { return size == 0; }
    /// Returns the slice without its first `byte_count` bytes.
    BufferSlice skip_bytes(vk::DeviceSize byte_count) const {
        return {buffer, offset + byte_count, size - byte_count, address + byte_count,
                mapped != nullptr ? mapped + byte_count : nullptr};
    }
    template <class T>
    std::span<T> as_span() const {
        return {reinterpret_cast<T*>(mapped), size / sizeof(T)};
    }
};

enum class MemoryLocation : uint8_t { device, host };

/// A linear allocator over a few large buffers. All slices are freed together.
class Arena {
public:
    Arena(const Device& device, MemoryLocation memory) : device_(&device), location_(memory) {}

    BufferSlice allocate(vk::DeviceSize size);
    /// A slice that holds a copy of `values`. For host memory only.
    template <class T>
    BufferSlice write(std::span<const T> values) {
        return write_bytes(std::as_bytes(values));
    }
    /// Frees all slices; the device must have finished using them. Pages that were in use are kept for reuse.
    void reset();

private:
    struct Page {
        vk::raii::DeviceMemory memory;
        vk::raii::Buffer buffer;
        BufferSlice range;
        vk::DeviceSize used_size = 0;
    };

    BufferSlice write_bytes(std::span<const std::byte> bytes);
    Page make_page(vk::DeviceSize size) const;

    const Device* device_;
    MemoryLocation location_;
    std::vector<Page> pages_;
};

/// Records copies between host and device memory. `staging` holds the host's side until the commands have run.
struct TransferContext {
    const Device& device;
    const CommandBuffer& commands;
    Arena& staging;

    template <class T>
    BufferSlice upload(std::span<const T> values, Arena& destination) const {
        return copy(staging.write(values), destination);
    }
    /// Allocates a slice of `destination`, and records a copy of `source` into it.
    BufferSlice copy(const BufferSlice& source, Arena& destination) const;
};

/// Submits the commands that `record` records, and waits. The staging memory is freed on return.
void submit_transfer(const Device& device, const std::function<void(const TransferContext&)>& record);

}  // namespace kineo::gpu
