#include "source/frame_image_store.h"

#include <xxhash.h>

#include <array>

#include "source/pixel_regions.h"

namespace kineo::source {
namespace {

/// Returns the whole frame, and sets `cell` to refer to it.
Image expand_frame(const Image& page, AtlasRegion& cell) {
    Image frame_image = cell.extract_image(page);
    cell.rect = {0, 0, cell.size.x, cell.size.y};
    cell.rotated = false;
    cell.offset = {0, 0};
    return frame_image;
}

}  // namespace

AtlasRegion FrameImageStore::add_frame(AtlasRegion cell, const Image& page) {
    Image image = options_.trim ? trim_frame(page, cell) : expand_frame(page, cell);
    image.zero_transparent_pixels();
    cell.page = static_cast<uint32_t>(sizes_.size());
    if (options_.deduplicate) {
        const std::span pixels(image.pixels);
        const XXH128_hash_t hash = XXH3_128bits_withSeed(pixels.data(), pixels.size_bytes(), image.width);
        cell.page = indices_by_hash_.try_emplace({hash.high64, hash.low64}, cell.page).first->second;
        if (cell.page < sizes_.size()) return cell;
    }
    budget_.consume(image.width, image.height);
    sizes_.emplace_back(image.width, image.height);
    if (options_.keep_pixels) images_.push_back({.image = std::move(image)});
    return cell;
}

template <class OnLastUse>
void FrameImageStore::add_frames_by_page(std::span<AtlasRegion> frames, std::span<const SpritePage> pages,
                                         const OnLastUse& on_last_use) {
    // Frames may overlap, so a small file could ask for any amount of work.
    size_t max_pixel_count = limits::max_decoded_bytes / sizeof(Rgba8);
    for (const SpritePage& page : pages) max_pixel_count += page.image.pixels.size();
    size_t pixel_count = 0;
    std::vector<size_t> use_counts(pages.size());
    for (const AtlasRegion& frame : frames) ++use_counts[frame.page];

    std::map<std::array<int32_t, 10>, const AtlasRegion*> frames_by_source;
    for (AtlasRegion& frame : frames) {
        const uint32_t page = frame.page;
        const PixelRect rect = frame.rect;
        const AtlasRegion*& duplicate =
            frames_by_source[{static_cast<int32_t>(page), rect.x, rect.y, rect.width, rect.height,
                              frame.rotated ? 1 : 0, frame.offset.x, frame.offset.y, frame.size.x, frame.size.y}];
        if (duplicate != nullptr && options_.deduplicate) {
            frame.page = duplicate->page;
            frame.rect = duplicate->rect;
            frame.rotated = false;
            frame.offset = duplicate->offset;
        } else {
            pixel_count += count_pixels(options_.trim ? rect : PixelRect{0, 0, frame.size.x, frame.size.y});
            check_limit(pixel_count, max_pixel_count, "pixels in overlapping or untrimmed frames");
            frame = add_frame(std::move(frame), pages[page].image);
            duplicate = &frame;
        }
        if (--use_counts[page] == 0) on_last_use(page);
    }
}

void FrameImageStore::add_frames(std::span<AtlasRegion> frames, std::span<const SpritePage> pages) {
    add_frames_by_page(frames, pages, [](uint32_t) {});
}

void FrameImageStore::move_frames_from(Sprites& sprites) {
    if (sprites.pages.empty()) return;
    add_frames_by_page(sprites.frames, sprites.pages, [&](uint32_t page) { sprites.pages[page].image = Image(); });
    sprites.pages.clear();
    sprites.is_prepacked = false;
}

Sprites FrameImageStore::attach_pages(Sprites sprites) && {
    if (sprites.pages.empty()) sprites.pages = std::move(images_);
    value_or_throw(validate(sprites));
    return sprites;
}

}  // namespace kineo::source
