#include "flipbook/draw_list.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kineo::detail {
namespace {

float to_sort_key(float order) {
    return std::isnan(order) ? 0 : order;
}

}  // namespace

void DrawList::reserve(size_t count) {
    const auto reserve_arrays = [count](auto&... arrays) { (arrays.reserve(count), ...); };
    reserve_arrays(placements, timings, written_frames, records, slots_, slot_allocator_, unsorted_indices_,
                   source_indices_);
    dirty_chunks.resize(records.capacity() / chunk_size + 1);
}

SpriteId DrawList::add(const SpritePlacement& placement, float order) {
    if (records.size() == records.capacity() && removed_count_ > records.size() / 8) flush_pending_changes();
    if (records.size() == records.capacity()) reserve(std::max(2 * records.size(), chunk_size));
    const uint32_t slot = slot_allocator_.allocate();
    slots_.resize(slot_allocator_.get_slot_count());
    slots_[slot] = {slots_[slot].generation + 1, static_cast<uint32_t>(records.size())};

    const bool is_in_order =
        records.empty() || (!records.back().needs_sorting && records.back().order <= to_sort_key(order));
    has_unsorted_ |= !is_in_order;
    mark_dirty(records.size());
    records.push_back({.sequence_number = next_sequence_number_++,
                       .slot = slot,
                       .order = to_sort_key(order),
                       .needs_sorting = !is_in_order});
    placements.push_back(placement);
    timings.emplace_back();
    written_frames.emplace_back();
    return get_sprite_id(records.size() - 1);
}

void DrawList::remove(size_t index) {
    ++slots_[records[index].slot].generation;
    slot_allocator_.release(records[index].slot);
    records[index].timeline = nullptr;
    ++removed_count_;
}

void DrawList::set_order(size_t index, float order) {
    if (records[index].order == to_sort_key(order)) return;
    records[index].order = to_sort_key(order);
    records[index].needs_sorting = has_unsorted_ = true;
}

std::optional<size_t> DrawList::find(SpriteId sprite) const {
    if (sprite.slot >= slots_.size() || slots_[sprite.slot].generation != sprite.generation) return {};
    return slots_[sprite.slot].index;
}

void DrawList::compute_permutation() {
    const auto is_drawn_before = [&](uint32_t a, uint32_t b) {
        return std::pair(records[a].order, records[a].sequence_number) <
               std::pair(records[b].order, records[b].sequence_number);
    };
    unsorted_indices_.clear();
    for (uint32_t index = 0; index < records.size(); ++index) {
        if (records[index].timeline && records[index].needs_sorting) unsorted_indices_.push_back(index);
    }
    std::ranges::sort(unsorted_indices_, is_drawn_before);

    source_indices_.clear();
    auto next = unsorted_indices_.begin();
    for (uint32_t index = 0; index < records.size(); ++index) {
        if (!records[index].timeline || records[index].needs_sorting) continue;
        while (next != unsorted_indices_.end() && is_drawn_before(*next, index)) source_indices_.push_back(*next++);
        source_indices_.push_back(index);
    }
    source_indices_.insert(source_indices_.end(), next, unsorted_indices_.end());
    for (uint32_t index = 0; index < records.size(); ++index) {
        if (!records[index].timeline) source_indices_.push_back(index);
    }
}

void DrawList::flush_pending_changes() {
    if (removed_count_ == 0 && !has_unsorted_) return;
    compute_permutation();
    const size_t count = get_live_count();
    for (uint32_t index = 0; index < count; ++index) {
        Record& record = records[source_indices_[index]];
        record.needs_sorting = false;
        slots_[record.slot].index = index;
        if (source_indices_[index] != index) mark_dirty(index);
    }

    // Following each cycle of the permutation needs no second copy of the arrays.
    for (uint32_t start = 0; start < source_indices_.size(); ++start) {
        uint32_t current_index = start;
        while (source_indices_[current_index] != start) {
            const uint32_t source_index = std::exchange(source_indices_[current_index], current_index);
            std::swap(placements[current_index], placements[source_index]);
            std::swap(timings[current_index], timings[source_index]);
            std::swap(records[current_index], records[source_index]);
            current_index = source_index;
        }
        source_indices_[current_index] = current_index;
    }

    const auto resize_arrays = [count](auto&... arrays) { (arrays.resize(count), ...); };
    resize_arrays(placements, timings, written_frames, records);
    removed_count_ = 0;
    has_unsorted_ = false;
}

}  // namespace kineo::detail
