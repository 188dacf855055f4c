#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/slot_allocator.h"
#include "flipbook/timeline.h"
#include "kineo/flipbook/batch.h"

namespace kineo::detail {

/// A sprite's position in its clip, as a linear function of the batch's time. It is constant from frame to frame.
struct SpriteTiming {
    double start_position = 0;
    double position_rate = 0;
    const SpriteTimeline* timeline = nullptr;

    double get_position(double seconds) const { return start_position + position_rate * seconds; }
};

/// A batch's sprites, contiguous in draw order. Removals and changes of order are deferred until
/// `flush_pending_changes` applies them in one pass. The data that every frame reads is in separate arrays.
class DrawList {
public:
    /// Changes are tracked for chunks of this many sprites.
    static constexpr size_t chunk_size = 64;

    struct StartPoint {
        Ticks time = 0;
        int64_t position = 0;
    };
    struct Record {
        /// Null once the sprite is removed.
        std::shared_ptr<const SpriteTimeline> timeline;
        /// Kept until the first step has reported events, which then include those at the very start.
        std::optional<StartPoint> start;
        uint64_t sequence_number = 0;
        uint32_t slot = 0;
        float order = 0;
        bool needs_sorting = false;
    };

    void reserve(size_t count);
    /// The caller then gives the sprite a timeline.
    SpriteId add(const SpritePlacement& placement, float order);
    void remove(size_t index);
    void set_order(size_t index, float order);
    /// Invalidates indices.
    void flush_pending_changes();

    size_t get_live_count() const { return records.size() - removed_count_; }
    std::optional<size_t> find(SpriteId sprite) const;
    SpriteId get_sprite_id(size_t index) const { return {records[index].slot, slots_[records[index].slot].generation}; }
    void mark_dirty(size_t index) { dirty_chunks[index / chunk_size] = 1; }

    std::vector<SpritePlacement> placements;
    std::vector<SpriteTiming> timings;
    /// The frame of each at the last write.
    std::vector<uint32_t> written_frames;
    std::vector<Record> records;
    std::vector<uint8_t> dirty_chunks;

private:
    struct Slot {
        /// Odd while a sprite has the slot.
        uint32_t generation = 0;
        uint32_t index = 0;
    };

    /// Fills `source_indices_` with the current index of each sprite in the new order, with removed sprites last.
    void compute_permutation();

    std::vector<Slot> slots_;
    SlotAllocator slot_allocator_;
    std::vector<uint32_t> unsorted_indices_;
    std::vector<uint32_t> source_indices_;
    uint64_t next_sequence_number_ = 0;
    size_t removed_count_ = 0;
    bool has_unsorted_ = false;
};

}  // namespace kineo::detail
