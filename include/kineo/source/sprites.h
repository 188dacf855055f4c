#pragma once

#include <string>
#include <vector>

#include "kineo/core/image.h"
#include "kineo/core/math.h"
#include "kineo/core/result.h"
#include "kineo/core/sprite.h"

namespace kineo::source {

/// An image that contains one or more frames of `Sprites`.
struct SpritePage {
    /// The name of the image file that the page was read from, or empty.
    std::string name;
    Image image;
};

/// Editable sprites: frames, and the clips that play them.
struct Sprites {
    std::string name;
    std::vector<SpritePage> pages;
    /// Whether the pages are already an atlas. If true, cooking keeps them unchanged, so that UVs match the user's own
    /// textures. If false, cooking packs the frames.
    bool is_prepacked = false;
    /// The frames, in file order. Names may be empty or repeated.
    std::vector<AtlasRegion> frames;
    /// The clips. If empty, cooking adds `make_default_clip()`.
    std::vector<SpriteSequence> clips;
    std::vector<SpriteSlice> slices;
    /// Page pixels per pixel of the original art, from 0.001 to 1000: 2 for an atlas exported at double size.
    double resolution = 1;
    /// Messages about content of the file that these sprites lack.
    std::vector<std::string> warnings;

    /// Appends a frame that lasts `seconds`, with `image` as a new page, and returns the frame's index.
    uint32_t add_frame(std::string frame_name, Image image, double seconds = 0.1);
    /// Returns the untrimmed, unrotated image of the frame with index `frame`.
    Image get_frame_image(size_t frame) const;
    /// Returns a clip named `name` that loops over all frames in order.
    SpriteSequence make_default_clip() const;
    /// Whether `clip` uses frames from more than one page.
    bool spans_multiple_pages(const SpriteSequence& clip) const;
};

/// Checks that `sprites` has a frame, that every index and rectangle is in range, and that every clip has keys of
/// positive, finite duration, or fails with `ErrorCode::invalid_data`. Fails with `ErrorCode::limit_exceeded` beyond
/// the limits of `kineo/core/limits.h`. Readers return only valid sprites.
Result<void> validate(const Sprites& sprites);

}  // namespace kineo::source
