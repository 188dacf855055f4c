#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "kineo/source/sprites.h"
#include "support/pixel_budget.h"

namespace kineo::source {

struct FrameImageStoreOptions {
    /// If false, each image is a whole frame with its transparent margins.
    bool trim = true;
    /// Whether equal images are stored once.
    bool deduplicate = true;
    /// If false, only the images' sizes are stored.
    bool keep_pixels = true;
};

/// The trimmed, distinct images of frames that are not laid out: upright, with every transparent pixel zero. Readers
/// add one frame at a time, so that memory and `limits::max_decoded_bytes` go by these images and not by the canvas.
///
/// "Stored sprites" are `Sprites` without pages, whose frames' `page` is the index of an image in a store.
class FrameImageStore {
public:
    explicit FrameImageStore(const FrameImageStoreOptions& options = {}) : options_(options) {}

    /// Stores the pixels that `cell` has in `page`, and returns the cell that refers to the stored image.
    AtlasRegion add_frame(AtlasRegion cell, const Image& page);
    /// Calls `add_frame` on each of `frames`, which must be valid cells of `pages`, and replaces it with the result.
    void add_frames(std::span<AtlasRegion> frames, std::span<const SpritePage> pages);
    /// Converts valid `sprites` to stored sprites, freeing each page after its last frame. Stored ones do not change.
    void move_frames_from(Sprites& sprites);

    bool keeps_pixels() const { return options_.keep_pixels; }
    /// Each image's size in pixels. That of a fully transparent frame is 0x0 once trimmed.
    std::span<const glm::ivec2> get_sizes() const { return sizes_; }
    const Image& get_image(size_t index) const { return images_[index].image; }
    /// Frees an image's pixels. No frame may be added afterwards.
    void release_image(size_t index) { images_[index].image = Image(); }
    /// Makes the images the pages of `sprites`, if those are stored sprites, and validates the result.
    Sprites attach_pages(Sprites sprites) &&;

private:
    template <class OnLastUse>
    void add_frames_by_page(std::span<AtlasRegion> frames, std::span<const SpritePage> pages,
                            const OnLastUse& on_last_use);

    FrameImageStoreOptions options_;
    std::vector<SpritePage> images_;
    std::vector<glm::ivec2> sizes_;
    /// By 128-bit hash, since the pixels may not be there to compare.
    std::map<std::pair<uint64_t, uint64_t>, uint32_t> indices_by_hash_;
    PixelBudget budget_;
};

/// Throws the error of `validate`, for pages of `page_sizes` instead of `sprites.pages`.
void check_sprites(const Sprites& sprites, std::span<const glm::ivec2> page_sizes);

}  // namespace kineo::source
