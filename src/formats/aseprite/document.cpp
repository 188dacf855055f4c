#include "formats/aseprite/document.h"

#include <algorithm>
#include <numeric>

#include "kineo/formats/aseprite.h"
#include "support/checks.h"

namespace kineo::formats::aseprite {
namespace {

enum class ChunkType : uint16_t {
    legacy_palette = 0x0004,
    legacy_six_bit_palette = 0x0011,
    layer = 0x2004,
    cel = 0x2005,
    cel_extra = 0x2006,
    tags = 0x2018,
    palette = 0x2019,
    user_data = 0x2020,
    slice = 0x2022,
    tileset = 0x2023,
};

enum class CelKind : uint16_t { raw, linked, compressed, tilemap };
enum class LayerKind : uint16_t { image, group, tilemap };

constexpr uint16_t frame_signature = 0xF1FA;

constexpr bool has_bit(uint32_t flags, int bit) {
    return (flags >> bit & 1) != 0;
}

void read_legacy_palette(ByteReader reader, bool has_six_bit_channels, Frame& frame) {
    const auto read_channel = [&] {
        const uint8_t value = reader.read_u8();
        return has_six_bit_channels ? static_cast<uint8_t>(value << 2 | value >> 4) : value;
    };
    size_t index = 0;
    for (size_t packet_count = reader.read_u16(); packet_count > 0; --packet_count) {
        index += reader.read_u8();
        const size_t count = reader.read_u8();
        for (const size_t end = index + (count == 0 ? 256 : count); index < end; ++index) {
            const Rgba8 color{read_channel(), read_channel(), read_channel(), 255};
            if (index < 256) frame.palette_changes.emplace_back(index, color);
        }
    }
}

void read_palette(ByteReader reader, Frame& frame) {
    reader.read_bytes(4);
    const uint32_t first = reader.read_u32();
    const uint32_t last = std::min(reader.read_u32(), 255U);
    reader.read_bytes(8);
    for (uint32_t index = first; index <= last; ++index) {
        const bool has_name = has_bit(reader.read_u16(), 0);
        frame.palette_changes.emplace_back(
            index, Rgba8{reader.read_u8(), reader.read_u8(), reader.read_u8(), reader.read_u8()});
        if (has_name) reader.read_string();
    }
}

void read_tags(ByteReader reader, std::vector<Tag>& tags) {
    const size_t count = reader.read_u16();
    check_limit(tags.size() + count, limits::max_clip_count, "tags");
    reader.read_bytes(8);
    for (size_t index = 0; index < count; ++index) {
        Tag tag{.first = reader.read_u16(), .last = reader.read_u16()};
        const uint8_t direction = reader.read_u8();
        tag.playback = {has_bit(direction, 1) ? Wrap::ping_pong : Wrap::loop, has_bit(direction, 0), reader.read_u16()};
        reader.read_bytes(10);
        tag.name = reader.read_string();
        if (direction > 3) throw_error("tag \"{}\": direction is {}; expected 0 to 3", tag.name, direction);
        tags.push_back(tag);
    }
}

SpriteSlice read_slice(ByteReader reader) {
    const uint32_t count = reader.read_u32();
    const uint32_t flags = reader.read_u32();
    reader.read_bytes(4);
    SpriteSlice slice{.name = std::string(reader.read_string())};
    const auto read_rect = [&] {
        return PixelRect{reader.read_i32(), reader.read_i32(), reader.read_i32(), reader.read_i32()};
    };
    for (uint32_t index = 0; index < count; ++index) {
        SpriteSlice::Key key{.frame = reader.read_u32(), .rect = read_rect()};
        if (has_bit(flags, 0)) key.centre = read_rect();
        if (has_bit(flags, 1)) key.pivot = glm::ivec2{reader.read_i32(), reader.read_i32()};
        slice.keys.push_back(key);
    }
    std::ranges::stable_sort(slice.keys, {}, &SpriteSlice::Key::frame);
    return slice;
}

class DocumentParser {
public:
    Document parse_document(ByteReader reader) && {
        const size_t frame_count = read_header(ByteReader(reader.read_bytes(128)));
        for (size_t frame = 0; frame < frame_count; ++frame)
            with_context([&] { read_frame(reader.read_block()); }, "frame {}", frame);
        return std::move(document_);
    }

private:
    struct GroupStackEntry {
        std::optional<uint32_t> layer;
        int32_t member_count = 0;
    };

    /// Returns the number of frames.
    size_t read_header(ByteReader reader) {
        reader.read_bytes(6);
        const size_t frame_count = reader.read_u16();
        document_.size = {reader.read_u16(), reader.read_u16()};
        if (document_.size.x == 0 || document_.size.y == 0) {
            throw_error("the canvas size is {}x{}; expected at least 1x1", document_.size.x, document_.size.y);
        }
        const size_t depth = reader.read_u16();
        if (depth != 8 && depth != 16 && depth != 32)
            throw_error("the colour depth is {} bits; expected 8, 16 or 32", depth);
        document_.pixel_bytes = depth / 8;
        const uint32_t flags = reader.read_u32();
        layers_have_opacity_ = has_bit(flags, 0);
        document_.has_group_blending = has_bit(flags, 1);
        if (const uint16_t milliseconds = reader.read_u16(); milliseconds > 0) default_milliseconds_ = milliseconds;
        reader.read_bytes(8);
        document_.transparent_index = reader.read_u8();
        reader.read_bytes(5);
        const glm::ivec2 pixel{reader.read_u8(), reader.read_u8()};
        if (pixel.x > 0 && pixel.y > 0) document_.pixel_ratio = pixel / std::gcd(pixel.x, pixel.y);
        return frame_count;
    }

    void read_frame(ByteReader reader) {
        if (const uint16_t signature = reader.read_u16(); signature != frame_signature) {
            throw_error("the frame signature is {:#06x}; expected {:#06x}", signature, frame_signature);
        }
        const uint32_t legacy_chunk_count = reader.read_u16();
        const uint16_t milliseconds = reader.read_u16();
        reader.read_bytes(2);
        const uint32_t extended_chunk_count = reader.read_u32();
        document_.frames.push_back({.seconds = (milliseconds > 0 ? milliseconds : default_milliseconds_) / 1000.0});
        last_cel_ = nullptr;
        const uint32_t chunk_count = extended_chunk_count > 0 ? extended_chunk_count : legacy_chunk_count;
        for (uint32_t chunk_index = 0; chunk_index < chunk_count; ++chunk_index)
            with_context([&] { read_chunk(reader.read_block()); }, "chunk {}", chunk_index);
    }

    void read_chunk(ByteReader reader) {
        const ChunkType kind{reader.read_u16()};
        Frame& frame = document_.frames.back();
        if (kind != ChunkType::user_data && kind != ChunkType::cel_extra) last_cel_ = nullptr;
        switch (kind) {
            case ChunkType::legacy_palette:
            case ChunkType::legacy_six_bit_palette:
                document_.is_before_1_3_5 |= has_new_palette_;
                if (!has_new_palette_) read_legacy_palette(reader, kind == ChunkType::legacy_six_bit_palette, frame);
                break;
            case ChunkType::palette:
                has_new_palette_ = true;
                return read_palette(reader, frame);
            case ChunkType::layer:
                return read_layer(reader);
            case ChunkType::cel:
                return read_cel(reader);
            case ChunkType::tags:
                return read_tags(reader, document_.tags);
            case ChunkType::slice:
                return document_.slices.push_back(read_slice(reader));
            case ChunkType::tileset:
                return read_tileset(reader);
            case ChunkType::user_data:
                if (last_cel_ != nullptr && has_bit(reader.read_u32(), 0)) last_cel_->text = reader.read_string();
                break;
            default:
                break;
        }
    }

    void read_layer(ByteReader reader) {
        check_limit(document_.layers.size() + 1, limits::max_node_count, "layers");
        const uint16_t flags = reader.read_u16();
        const LayerKind kind{reader.read_u16()};
        const size_t depth = reader.read_u16();
        reader.read_bytes(4);
        const uint16_t mode = reader.read_u16();
        const uint8_t opacity = reader.read_u8();
        reader.read_bytes(3);
        Layer layer{.name = reader.read_string(),
                    .is_group = kind == LayerKind::group,
                    .is_background = has_bit(flags, 3),
                    .is_visible = has_bit(flags, 0) && !has_bit(flags, 6)};
        if (kind == LayerKind::tilemap) layer.tileset = reader.read_u32();
        if (mode > static_cast<uint16_t>(BlendMode::divide)) {
            throw_error(ErrorCode::unsupported, "layer \"{}\": blend mode is {}; expected 0 to {}", layer.name, mode,
                        static_cast<int>(BlendMode::divide));
        }
        if (!layer.is_background) layer.mode = static_cast<BlendMode>(mode);
        if (!layer.is_background && layers_have_opacity_) layer.opacity = opacity;
        add_layer(layer, depth);
    }

    void add_layer(Layer layer, size_t depth) {
        check_limit(depth, limits::max_nesting_depth, "levels of nested groups");
        if (depth >= group_stack_.size())
            throw_error("layer \"{}\": child level is {}; expected less than {}", layer.name, depth,
                        group_stack_.size());
        group_stack_.resize(depth + 1);
        const auto index = static_cast<uint32_t>(document_.layers.size());
        layer.parent = group_stack_.back().layer;
        layer.draw_order =
            document_.has_group_blending ? group_stack_.back().member_count++ : static_cast<int32_t>(index);
        if (layer.parent) layer.is_visible &= document_.layers[*layer.parent].is_visible;
        if (layer.is_group) group_stack_.push_back({index});
        document_.layers.push_back(layer);
    }

    void read_cel(ByteReader reader) {
        Cel cel{.layer = reader.read_u16(),
                .position = {reader.read_i16(), reader.read_i16()},
                .opacity = reader.read_u8()};
        check_index(cel.layer, document_.layers.size(), "layer");
        const CelKind kind{reader.read_u16()};
        cel.z_index = reader.read_i16();
        reader.read_bytes(5);
        if (kind > CelKind::tilemap)
            throw_error(ErrorCode::unsupported, "cel type is {}; expected 0 to 3", static_cast<int>(kind));
        if (kind == CelKind::linked) {
            const size_t frame = reader.read_u16();
            check_index(frame, document_.frames.size() - 1, "earlier frame");
            const auto linked_cel = document_.frames[frame].cels.find(cel.layer);
            if (linked_cel == document_.frames[frame].cels.end()) return;
            cel.pixel_data = linked_cel->second.pixel_data;
            cel.tile_masks = linked_cel->second.tile_masks;
            cel.text = linked_cel->second.text;
        } else {
            cel.pixel_data = {reader.read_u16(), reader.read_u16(), document_.pixel_bytes, kind != CelKind::raw};
            if (kind == CelKind::tilemap) read_tile_masks(reader, cel);
            cel.pixel_data.bytes = reader.get_remaining_bytes();
        }
        last_cel_ = &(document_.frames.back().cels[cel.layer] = cel);
    }

    static void read_tile_masks(ByteReader& reader, Cel& cel) {
        const size_t bits = reader.read_u16();
        if (bits != 8 && bits != 16 && bits != 32) throw_error("the tile size is {} bits; expected 8, 16 or 32", bits);
        cel.pixel_data.element_bytes = bits / 8;
        cel.tile_masks = TileMasks{reader.read_u32(), reader.read_u32(), reader.read_u32(), reader.read_u32()};
        reader.read_bytes(10);
    }

    void read_tileset(ByteReader reader) {
        Tileset& tileset = document_.tilesets[reader.read_u32()];
        const uint32_t flags = reader.read_u32();
        tileset = {.count = reader.read_u32(), .is_first_tile_empty = has_bit(flags, 2)};
        const glm::uvec2 size{reader.read_u16(), reader.read_u16()};
        tileset.tile_size = size;
        reader.read_bytes(16);
        reader.read_string();
        if (has_bit(flags, 0)) reader.read_bytes(8);
        if (has_bit(flags, 1)) {
            tileset.pixel_data = {size.x, uint64_t{size.y} * tileset.count, document_.pixel_bytes, true,
                                  reader.read_bytes(reader.read_u32())};
        }
        check_limit(std::max(size.x, size.y), limits::max_image_dimension, "pixels per side");
    }

    Document document_;
    bool layers_have_opacity_ = false;
    bool has_new_palette_ = false;
    uint16_t default_milliseconds_ = 100;
    /// The root, followed by the groups that enclose the last layer.
    std::vector<GroupStackEntry> group_stack_{GroupStackEntry{}};
    /// The cel that a following user data chunk belongs to.
    Cel* last_cel_ = nullptr;
};

}  // namespace

Document parse_document(Bytes bytes) {
    if (!is_aseprite(bytes)) throw_error("this is not an Aseprite file");
    return DocumentParser().parse_document(ByteReader(bytes));
}

}  // namespace kineo::formats::aseprite
