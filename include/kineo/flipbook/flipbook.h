#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/core/image.h"
#include "kineo/core/result.h"
#include "kineo/flipbook/clip.h"

namespace kineo {

/// Cooked sprites: atlas pages, the frames in them and the clips that play those frames. Any number of threads may
/// share a const flipbook.
struct Flipbook {
    std::string name;
    /// The atlas pages, with straight alpha.
    std::vector<Image> pages;
    /// The atlas region of each frame, in file order. Names are unique.
    std::vector<AtlasRegion> cells;
    /// The quad and UVs of each element of `cells`, followed by one empty frame for keys that display nothing.
    SharedArray<SpriteFrame> frames;
    /// At least one clip. Names are unique.
    std::vector<SpriteClip> clips;
    std::vector<SpriteSlice> slices;
    /// One message for each feature of the source file that was not imported.
    std::vector<std::string> warnings;

    /// Returns the clip called `clip_name`, or `ErrorCode::not_found` with a message that suggests existing names.
    Result<SpriteClip> clip(std::string_view clip_name) const;
    /// Returns a frame as an untrimmed, upright image in which transparent pixels are zero. If `frame_index` is not
    /// less than `cells.size()`, returns a transparent image of the size of the first frame.
    Image get_frame_image(size_t frame_index) const;
};

/// Returns `Flipbook::frames` for `cells`, which refer to `pages`. `resolution` is the number of page pixels per source
/// pixel.
SharedArray<SpriteFrame> make_frames(std::span<const AtlasRegion> cells, std::span<const Image> pages,
                                     double resolution = 1);

}  // namespace kineo
