#include "cook/atlas/merge.h"

#include <map>

#include "support/checks.h"
#include "support/names.h"

namespace kineo::atlas {
namespace {

using source::Sprites;

/// Named items from several inputs.
template <class Item>
class NamedItemMerger {
public:
    void add(Item item, const Sprites& input) {
        const auto [owner, is_first] = owners_.emplace(item.name, &input);
        if (!is_first && owner->second != &input) owner->second = nullptr;
        inputs_.push_back(&input);
        items_.push_back(std::move(item));
    }

    /// Returns the items. A name that several inputs use is prefixed with the input's name.
    std::vector<Item> release_items() {
        for (size_t index = 0; index < items_.size(); ++index) {
            std::string& name = items_[index].name;
            const std::string& input = inputs_[index]->name;
            if (owners_[name] != nullptr || input.empty()) continue;
            const bool is_named_after_input = input == name || input.ends_with("/" + name);
            name = is_named_after_input ? input : fmt::format("{}/{}", input, name);
        }
        return std::move(items_);
    }

private:
    std::vector<Item> items_;
    std::vector<const Sprites*> inputs_;
    /// The input that uses each name, or null if several do.
    std::map<std::string, const Sprites*> owners_;
};

std::vector<SpriteSequence> offset_clips(const Sprites& input, uint32_t first_frame) {
    std::vector<SpriteSequence> clips = input.clips;
    if (clips.empty() && input.frames.size() > 1) clips.push_back(input.make_default_clip());
    for (SpriteSequence& clip : clips) {
        for (SpriteKey& key : clip.keys) {
            if (key.frame) *key.frame += first_frame;
        }
    }
    return clips;
}

SpriteSlice offset_slice(SpriteSlice slice, uint32_t first_frame, uint32_t frame_count, bool has_next_input) {
    // A key applies until the next, so an empty one ends the slice before the next input's frames.
    if (has_next_input && !slice.keys.empty()) slice.keys.push_back({.frame = frame_count});
    for (SpriteSlice::Key& key : slice.keys) key.frame += first_frame;
    return slice;
}

double get_common_resolution(std::span<const Sprites> inputs) {
    const auto mismatch = std::ranges::adjacent_find(inputs, std::not_equal_to(), &Sprites::resolution);
    if (mismatch != inputs.end()) {
        throw_error(ErrorCode::invalid_argument,
                    "\"{}\" is at scale {:g} and \"{}\" at {:g}; expected one scale: pack the inputs separately, or "
                    "specify the scale",
                    mismatch[0].name, mismatch[0].resolution, mismatch[1].name, mismatch[1].resolution);
    }
    return inputs.front().resolution;
}

}  // namespace

Sprites merge_stored_sprites(std::span<const Sprites> inputs, std::span<const SpriteSequence> extra_clips,
                             std::optional<double> resolution) {
    Sprites merged{.name = inputs.front().name, .resolution = resolution ? *resolution : get_common_resolution(inputs)};
    NamedItemMerger<SpriteSequence> clips;
    NamedItemMerger<SpriteSlice> slices;
    for (const Sprites& input : inputs) {
        const auto first = static_cast<uint32_t>(merged.frames.size());
        const auto count = static_cast<uint32_t>(input.frames.size());
        check_limit(first + count, limits::max_sprite_frame_count, "frames");
        merged.frames.insert(merged.frames.end(), input.frames.begin(), input.frames.end());

        for (SpriteSequence& clip : offset_clips(input, first)) clips.add(std::move(clip), input);
        for (const SpriteSlice& slice : input.slices) {
            slices.add(offset_slice(slice, first, count, &input != &inputs.back()), input);
        }
        merged.warnings.insert(merged.warnings.end(), input.warnings.begin(), input.warnings.end());
    }
    const Sprites unnamed_input;
    for (const SpriteSequence& clip : extra_clips) clips.add(clip, unnamed_input);
    merged.clips = clips.release_items();
    deduplicate_item_names(merged.clips, "clip");
    merged.slices = slices.release_items();
    return merged;
}

}  // namespace kineo::atlas
