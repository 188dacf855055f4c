#include "formats/aseprite/read_aseprite.h"

#include <algorithm>

#include "formats/aseprite/layer_compositor.h"
#include "kineo/formats/aseprite.h"
#include "source/slice_pivots.h"
#include "support/checks.h"

namespace kineo::formats {
namespace aseprite {
namespace {

/// The events that each frame starts with: the user data of its cels.
std::vector<std::vector<std::string_view>> list_frame_events(const Document& document) {
    // Unity's importer requires this prefix on an event name.
    constexpr std::string_view prefix = "event:";
    std::vector<std::vector<std::string_view>> events;
    for (const Frame& frame : document.frames) {
        events.emplace_back();
        for (const auto& [layer, cel] : frame.cels) {
            const std::string_view name = cel.text.substr(cel.text.starts_with(prefix) ? prefix.size() : 0);
            if (!name.empty()) events.back().push_back(name);
        }
    }
    return events;
}

/// Aseprite keeps tags that extend past the last frame, and plays the frames that exist.
std::vector<Tag> list_playable_tags(const Document& document, std::vector<std::string>& warnings) {
    const auto last_frame = static_cast<uint32_t>(document.frames.size() - 1);
    std::vector<Tag> tags;
    size_t key_count = 0;
    for (Tag tag : document.tags) {
        tag.last = std::min(tag.last, last_frame);
        if (tag.first > tag.last) {
            warnings.push_back(fmt::format("tag \"{}\" is left out: the tag has no frames", tag.name));
            continue;
        }
        key_count += tag.last - tag.first + 1;
        tags.push_back(tag);
    }
    check_limit(key_count, limits::max_sprite_key_count, "keys");
    if (tags.empty()) tags.push_back({.last = last_frame});
    return tags;
}

void add_clips(const Document& document, source::Sprites& sprites) {
    const auto events = list_frame_events(document);
    size_t event_bytes = 0;
    for (const Tag& tag : list_playable_tags(document, sprites.warnings)) {
        SpriteSequence clip{.name = std::string(tag.name), .playback = tag.playback};
        double start = 0;
        for (uint32_t frame = tag.first; frame <= tag.last; ++frame) {
            for (const std::string_view name : events[frame]) {
                check_limit(event_bytes += name.size(), limits::max_sprite_key_count, "bytes of events");
                clip.events.push_back({std::string(name), start});
            }
            clip.keys.push_back({frame, document.frames[frame].seconds});
            start += document.frames[frame].seconds;
        }
        sprites.clips.push_back(std::move(clip));
    }
}

void scale_slice_key(glm::ivec2 factor, SpriteSlice::Key& key) {
    const auto scale_pair = [&](int32_t& x, int32_t& y) {
        const glm::i64vec2 scaled = glm::i64vec2(x, y) * glm::i64vec2(factor);
        x = static_cast<int32_t>(std::clamp<int64_t>(scaled.x, INT32_MIN, INT32_MAX));
        y = static_cast<int32_t>(std::clamp<int64_t>(scaled.y, INT32_MIN, INT32_MAX));
    };
    for (PixelRect* rect : {&key.rect, key.centre ? &*key.centre : nullptr}) {
        if (rect == nullptr) continue;
        scale_pair(rect->x, rect->y);
        scale_pair(rect->width, rect->height);
    }
    if (key.pivot) scale_pair(key.pivot->x, key.pivot->y);
}

}  // namespace

source::Sprites read_stored_sprites(std::span<const std::byte> bytes, source::FrameImageStore& store) {
    Document document = parse_document(bytes);
    if (document.frames.empty()) throw_error("there are no frames");
    source::Sprites sprites{.slices = std::move(document.slices)};
    for (SpriteSlice& slice : sprites.slices) {
        for (SpriteSlice::Key& key : slice.keys) scale_slice_key(document.pixel_ratio, key);
    }
    add_clips(document, sprites);
    sprites.frames = composite_frames(document, store);
    source::apply_slice_pivots(sprites);
    return sprites;
}

}  // namespace aseprite

bool is_aseprite(std::span<const std::byte> bytes) {
    return bytes.size() >= 6 && as_text(bytes).substr(4, 2) == "\xE0\xA5";
}

Result<source::Sprites> read_aseprite(std::span<const std::byte> bytes) {
    return catch_to_result([&] {
        source::FrameImageStore store;
        source::Sprites sprites = aseprite::read_stored_sprites(bytes, store);
        return std::move(store).attach_pages(std::move(sprites));
    });
}

}  // namespace kineo::formats
