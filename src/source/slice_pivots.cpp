#include "source/slice_pivots.h"

#include <algorithm>

#include "kineo/support/text.h"

namespace kineo::source {
namespace {

const SpriteSlice* find_pivot_slice(const std::vector<SpriteSlice>& slices) {
    std::vector<const SpriteSlice*> slices_with_pivots;
    for (const SpriteSlice& slice : slices) {
        if (std::ranges::none_of(slice.keys, [](const SpriteSlice::Key& key) { return key.pivot.has_value(); }))
            continue;
        if (to_lower_case(slice.name) == "pivot") return &slice;
        slices_with_pivots.push_back(&slice);
    }
    return slices_with_pivots.size() == 1 ? slices_with_pivots[0] : nullptr;
}

}  // namespace

void apply_slice_pivots(Sprites& sprites) {
    const SpriteSlice* slice = find_pivot_slice(sprites.slices);
    if (slice == nullptr) return;
    // Where the slice is hidden or has not started, the nearest pivot applies, so that the sprite does not jump.
    std::vector<SpriteSlice::Key> keys = slice->keys;
    std::erase_if(keys, [](const SpriteSlice::Key& key) { return !key.pivot || key.rect.empty(); });
    if (keys.empty()) return;
    auto key = keys.begin();
    for (uint32_t frame = 0; frame < sprites.frames.size(); ++frame) {
        while (key + 1 != keys.end() && key[1].frame <= frame) ++key;
        AtlasRegion& cell = sprites.frames[frame];
        cell.pivot = (Vec2(key->rect.x, key->rect.y) + Vec2(*key->pivot)) / Vec2(cell.size);
    }
}

}  // namespace kineo::source
