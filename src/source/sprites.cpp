#include "kineo/source/sprites.h"

#include <cmath>

#include "source/frame_image_store.h"
#include "support/checks.h"

namespace kineo::source {
namespace {

void check_seconds(double seconds) {
    const bool is_in_range = seconds >= limits::min_sprite_key_seconds && seconds <= limits::max_clip_seconds;
    if (!is_in_range) {
        throw_error("duration is {:g} s; expected {:g} to {:g} s", seconds, limits::min_sprite_key_seconds,
                    limits::max_clip_seconds);
    }
}

void check_frame(const AtlasRegion& cell, std::span<const glm::ivec2> page_sizes) {
    check_index(cell.page, page_sizes.size(), "page");
    const glm::ivec2 page_size = page_sizes[cell.page];
    const PixelRect& rect = cell.rect;
    if (!rect.is_inside_image(page_size.x, page_size.y)) {
        throw_error("the {}x{} rectangle at ({}, {}) is not inside the {}x{} image", rect.width, rect.height, rect.x,
                    rect.y, page_size.x, page_size.y);
    }
    if (cell.size.x <= 0 || cell.size.y <= 0)
        throw_error("size is {}x{}; expected at least 1x1", cell.size.x, cell.size.y);
    check_image_size(cell.size.x, cell.size.y);
    const PixelRect trim = cell.get_trim_rect();
    if (!rect.empty() && !trim.is_inside_image(cell.size.x, cell.size.y)) {
        throw_error("the {}x{} trimmed rectangle at ({}, {}) is not inside the {}x{} frame", trim.width, trim.height,
                    trim.x, trim.y, cell.size.x, cell.size.y);
    }
    check_number(cell.pivot, "pivot");
    check_seconds(cell.seconds);
}

void check_clip(const SpriteSequence& clip, size_t frame_count) {
    if (clip.keys.empty()) throw_error("frame count is 0; expected at least 1");
    for (size_t key = 0; key < clip.keys.size(); ++key) {
        const auto check_key = [&] {
            if (clip.keys[key].frame) check_index(*clip.keys[key].frame, frame_count, "frame");
            check_seconds(clip.keys[key].seconds);
        };
        with_context(check_key, "key {}", key);
    }
    for (const Event& event : clip.events) {
        const bool is_in_range = event.seconds >= 0 && event.seconds <= limits::max_clip_seconds;
        if (!is_in_range) {
            throw_error("event \"{}\" is at {:g} s; expected 0 to {:g} s", event.name, event.seconds,
                        limits::max_clip_seconds);
        }
    }
    if (clip.root_path.size() == 1) throw_error("root_path has 1 sample; expected 0, or at least 2");
    for (const Vec4& sample : clip.root_path) check_number(sample, "a sample of root_path");
}

}  // namespace

uint32_t Sprites::add_frame(std::string frame_name, Image image, double seconds) {
    const glm::ivec2 size(image.width, image.height);
    frames.push_back({.name = std::move(frame_name),
                      .page = static_cast<uint32_t>(pages.size()),
                      .rect = {0, 0, size.x, size.y},
                      .size = size,
                      .seconds = seconds});
    pages.push_back({.image = std::move(image)});
    return static_cast<uint32_t>(frames.size() - 1);
}

Image Sprites::get_frame_image(size_t frame) const {
    return frames[frame].extract_image(pages[frames[frame].page].image);
}

SpriteSequence Sprites::make_default_clip() const {
    SpriteSequence sequence{.name = name};
    for (uint32_t frame = 0; frame < frames.size(); ++frame) sequence.keys.push_back({frame, frames[frame].seconds});
    return sequence;
}

bool Sprites::spans_multiple_pages(const SpriteSequence& clip) const {
    std::optional<uint32_t> page;
    for (const SpriteKey& key : clip.keys) {
        if (!key.frame) continue;
        if (page && page != frames[*key.frame].page) return true;
        page = frames[*key.frame].page;
    }
    return false;
}

void check_sprites(const Sprites& sprites, std::span<const glm::ivec2> page_sizes) {
    if (sprites.frames.empty()) throw_error("there are no frames");
    check_limit(sprites.frames.size(), limits::max_sprite_frame_count, "frames");
    check_limit(sprites.clips.size(), limits::max_clip_count, "clips");
    const bool is_in_range = sprites.resolution >= 1e-3 && sprites.resolution <= 1e3;
    if (!is_in_range) throw_error("scale is {:g}; expected 0.001 to 1000", sprites.resolution);

    for (size_t frame = 0; frame < sprites.frames.size(); ++frame) {
        const AtlasRegion& cell = sprites.frames[frame];
        with_context([&] { check_frame(cell, page_sizes); }, "frame {} \"{}\"", frame, cell.name);
    }
    size_t key_count = 0;
    for (const SpriteSequence& clip : sprites.clips) {
        with_context([&] { check_clip(clip, sprites.frames.size()); }, "clip \"{}\"", clip.name);
        key_count += clip.keys.size();
    }
    check_limit(key_count, limits::max_sprite_key_count, "keys");
}

Result<void> validate(const Sprites& sprites) {
    return catch_to_result([&] {
        std::vector<glm::ivec2> page_sizes;
        for (const SpritePage& page : sprites.pages) {
            with_context([&] { check_image(page.image); }, "image \"{}\"", page.name);
            page_sizes.emplace_back(page.image.width, page.image.height);
        }
        check_sprites(sprites, page_sizes);
    });
}

}  // namespace kineo::source
