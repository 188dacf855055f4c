#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "kineo/core/shared_array.h"

namespace kineo {

/// A .kineo file whose address is a multiple of this number of bytes is used in place. A mapped file always is.
inline constexpr size_t archive_alignment = 64;

/// A standard allocator that aligns to `archive_alignment`.
template <class T>
struct ArchiveAllocator {
    using value_type = T;

    ArchiveAllocator() = default;
    template <class Other>
    ArchiveAllocator(const ArchiveAllocator<Other>& /*other*/) {}

    T* allocate(size_t count) {
        return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{archive_alignment}));
    }
    void deallocate(T* values, size_t /*count*/) { ::operator delete(values, std::align_val_t{archive_alignment}); }
    bool operator==(const ArchiveAllocator&) const = default;
};

/// A vector to read a .kineo file into, so that it can be used in place.
using AlignedBytes = std::vector<std::byte, ArchiveAllocator<std::byte>>;

/// The bytes of a .kineo file, at any alignment. Assets that are opened from them keep pointing into them, so they
/// must not change.
class ArchiveBytes {
public:
    /// A span or a named container is borrowed, and must outlive every asset that is opened from it. A container that
    /// is moved in is kept alive by those assets.
    template <std::convertible_to<std::span<const std::byte>> Bytes>
    ArchiveBytes(Bytes&& bytes) {
        // Equivalent to `std::ranges::borrowed_range`, without the cost of including <ranges>.
        if constexpr (std::is_lvalue_reference_v<Bytes> ||
                      std::ranges::enable_borrowed_range<std::remove_cvref_t<Bytes>>) {
            bytes_ = {bytes, nullptr};
        } else {
            const auto owner = std::make_shared<const Bytes>(std::forward<Bytes>(bytes));
            bytes_ = {*owner, owner};
        }
    }
    /// References `bytes`, and keeps `owner`, such as a file mapping, alive as long as any asset uses them.
    ArchiveBytes(std::span<const std::byte> bytes, std::shared_ptr<const void> owner)
        : bytes_(bytes, std::move(owner)) {}

    /// Returns the bytes together with their owner, which is null if they are borrowed.
    const SharedArray<std::byte>& get_shared_array() const { return bytes_; }

private:
    SharedArray<std::byte> bytes_;
};

}  // namespace kineo
