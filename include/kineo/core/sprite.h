#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kineo/core/events.h"
#include "kineo/core/image.h"
#include "kineo/core/playhead.h"
#include "kineo/core/vector.h"

// Sprite data that source and cooked assets share. Pixel coordinates start at the top left.
namespace kineo {

/// A rectangle in pixels. `x` and `y` are its top left corner.
struct PixelRect {
    int32_t x = 0;
    int32_t y = 0;
    int32_t width = 0;
    int32_t height = 0;

    bool empty() const { return width <= 0 || height <= 0; }
    /// Returns whether the rectangle is inside an image of `columns` by `rows` pixels.
    bool is_inside_image(int64_t columns, int64_t rows) const {
        return x >= 0 && y >= 0 && width >= 0 && height >= 0 && int64_t{x} + width <= columns &&
               int64_t{y} + height <= rows;
    }
    bool operator==(const PixelRect&) const = default;
};

/// One frame of a sprite: its rectangle in an atlas page, its trim and its pivot.
struct AtlasRegion {
    std::string name;
    /// The index of the atlas page.
    uint32_t page = 0;
    /// The stored pixels, in page coordinates. Empty if the frame is fully transparent.
    PixelRect rect;
    /// Whether the pixels are stored rotated 90 degrees clockwise, so that `rect.width` is the trimmed height.
    bool rotated = false;
    /// The size of the untrimmed frame, in pixels.
    glm::ivec2 size{0};
    /// The top left corner of the stored pixels in the untrimmed, upright frame. The rest of the frame is transparent.
    glm::ivec2 offset{0};
    /// The sprite's origin, as a fraction of `size` from the top left.
    Vec2 pivot{0.5f};
    /// The duration of the frame when all frames play in file order.
    double seconds = 0.1;

    /// Returns the rectangle of the untrimmed, upright frame that is stored.
    PixelRect get_trim_rect() const {
        return {offset.x, offset.y, rotated ? rect.height : rect.width, rotated ? rect.width : rect.height};
    }
    /// Returns the untrimmed, upright frame. `page_image` is the atlas page with index `page`.
    Image extract_image(const Image& page_image) const;
};

/// One step of a sprite clip: a frame and its duration.
struct SpriteKey {
    /// The index of the frame. If empty, nothing is displayed.
    std::optional<uint32_t> frame;
    double seconds = 0.1;

    bool operator==(const SpriteKey&) const = default;
};

/// The order in which a sprite clip's keys play, and how many times.
struct SpritePlayback {
    /// `Wrap::ping_pong` does not repeat the end keys: 0 1 2 1 0 1 2.
    Wrap wrap = Wrap::loop;
    /// Whether playback starts at the last key and runs backwards.
    bool reverse = false;
    /// The number of passes after which a loop or ping-pong holds its last key. Each direction is one pass. 0 repeats
    /// forever.
    uint32_t repeats = 0;

    bool operator==(const SpritePlayback&) const = default;
};

/// The keys, playback mode, events and root motion from which a `SpriteClip` is made.
struct SpriteSequence {
    std::string name;
    std::vector<SpriteKey> keys;
    SpritePlayback playback;
    /// Timed against the keys played once, forwards. Each event stays attached to its key under any playback mode.
    std::vector<Event> events;
    /// Root motion for an `Animator` to report: empty, or at least two samples of x, y, z and yaw, evenly spaced over
    /// the keys played once, forwards. Sprite bakes write metres, with +X to the right and +Z towards the viewer.
    std::vector<Vec4> root_path;

    /// Returns the indices into `keys` for one cycle, with `playback.reverse` and ping-pong applied.
    std::vector<size_t> get_play_order() const;
};

/// A named rectangle that an artist drew over the frames, such as a hit box or a nine-slice border.
struct SpriteSlice {
    /// The shape of the slice from `frame` until the frame of the next key.
    struct Key {
        uint32_t frame = 0;
        PixelRect rect;
        /// The centre region of a nine-slice, relative to `rect`.
        std::optional<PixelRect> centre;
        /// The pivot in pixels, relative to `rect`.
        std::optional<glm::ivec2> pivot;
    };

    std::string name;
    std::vector<Key> keys;
};

}  // namespace kineo
