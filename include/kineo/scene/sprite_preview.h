#pragma once

#include <optional>

#include "kineo/flipbook/flipbook.h"
#include "kineo/render/scene.h"

namespace kineo::scene {

/// Draws one sprite clip on a transparent image, with the pivots of all frames at one position. Pixels are copied on
/// the CPU, so they are exact.
class SpritePreview {
public:
    /// Borrows `flipbook`. Without `size`, the image is the smallest that contains every frame of `clip`. With `size`,
    /// in pixels, the frames are scaled to fit and centered: pixels are repeated to enlarge and averaged to shrink.
    /// Fails if `size` is not drawable, or if the frames span more than `limits::max_image_dimension`.
    static Result<SpritePreview> create(const Flipbook& flipbook, SpriteClip clip,
                                        std::optional<render::Size> size = {});

    /// Returns the image of the frame that the clip shows at `seconds`.
    Image draw(double seconds) const;

private:
    SpritePreview(const Flipbook& flipbook, SpriteClip clip) : flipbook_(&flipbook), clip_(std::move(clip)) {}

    const Flipbook* flipbook_;
    SpriteClip clip_;
    /// In unscaled pixels.
    glm::ivec2 extent_{0};
    glm::ivec2 pivot_{0};
    std::optional<render::Size> size_;
};

}  // namespace kineo::scene
