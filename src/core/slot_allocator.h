#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace kineo::detail {

/// Allocates indices into the caller's arrays. The most recently released index is reused first.
class SlotAllocator {
public:
    /// After this, `release` does not allocate memory while there are at most `capacity` slots.
    void reserve(size_t capacity) { free_indices_.reserve(capacity); }

    /// Returns a released index, or else the next unused one.
    uint32_t allocate() {
        if (free_indices_.empty()) return slot_count_++;
        const uint32_t index = free_indices_.back();
        free_indices_.pop_back();
        return index;
    }
    void release(uint32_t index) { free_indices_.push_back(index); }

    /// Returns the high-water mark: every index that was ever allocated is less than this.
    uint32_t get_slot_count() const { return slot_count_; }
    size_t get_allocated_count() const { return slot_count_ - free_indices_.size(); }

private:
    std::vector<uint32_t> free_indices_;
    uint32_t slot_count_ = 0;
};

}  // namespace kineo::detail
