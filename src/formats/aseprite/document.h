#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/aseprite/blend.h"
#include "formats/aseprite/byte_reader.h"
#include "kineo/core/sprite.h"

// A file's chunks, as views of its bytes. Pixels stay compressed.
namespace kineo::formats::aseprite {

struct Layer {
    std::string_view name;
    bool is_group = false;
    bool is_background = false;
    /// False too for a reference layer, and inside a hidden group.
    bool is_visible = true;
    std::optional<uint32_t> parent;
    /// The drawing order among the layers of one compositing group. A cel's z-index is added to it.
    int32_t draw_order = 0;
    BlendMode mode = BlendMode::normal;
    uint8_t opacity = 255;
    std::optional<uint32_t> tileset;
};

/// Rows of pixels or of tiles.
struct PixelData {
    uint32_t width = 0;
    uint64_t height = 0;
    size_t element_bytes = 0;
    bool compressed = true;
    Bytes bytes;
};

/// The bit masks of a tilemap element.
struct TileMasks {
    uint32_t index = 0;
    uint32_t flip_x = 0;
    uint32_t flip_y = 0;
    uint32_t flip_diagonal = 0;
};

struct Cel {
    uint32_t layer = 0;
    glm::ivec2 position{0};
    uint8_t opacity = 255;
    int32_t z_index = 0;
    PixelData pixel_data;
    std::optional<TileMasks> tile_masks;
    /// The user data text, which linked cels share.
    std::string_view text;
};

struct Tileset {
    glm::ivec2 tile_size{0};
    uint32_t count = 0;
    bool is_first_tile_empty = true;
    /// The tiles, stacked vertically. Empty for an external tileset.
    std::optional<PixelData> pixel_data;
};

struct Frame {
    double seconds = 0;
    /// By layer.
    std::map<uint32_t, Cel> cels;
    /// Palette entries that apply from this frame on.
    std::vector<std::pair<uint8_t, Rgba8>> palette_changes;
};

struct Tag {
    std::string_view name;
    uint32_t first = 0;
    uint32_t last = 0;
    SpritePlayback playback;
};

struct Document {
    glm::ivec2 size{0};
    /// 1 for indexed colour, 2 for greyscale and 4 for RGBA.
    size_t pixel_bytes = 4;
    uint8_t transparent_index = 0;
    /// A pixel's width and height, in lowest terms.
    glm::ivec2 pixel_ratio{1};
    /// Whether each group is composited separately, with its own blend mode and opacity.
    bool has_group_blending = false;
    /// Files store no version, but before Aseprite 1.3.5 they stored the palette in two chunk types.
    bool is_before_1_3_5 = false;
    /// From the bottom up, each group before its members.
    std::vector<Layer> layers;
    std::vector<Frame> frames;
    std::map<uint32_t, Tileset> tilesets;
    std::vector<Tag> tags;
    std::vector<SpriteSlice> slices;
};

/// Throws for invalid input. The layer index of every cel in the result is valid.
Document parse_document(Bytes bytes);

}  // namespace kineo::formats::aseprite
