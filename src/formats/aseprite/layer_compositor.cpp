#include "formats/aseprite/layer_compositor.h"

#include <algorithm>
#include <array>
#include <bit>
#include <glm/common.hpp>

#include "formats/aseprite/draw_commands.h"
#include "formats/deflate/inflater.h"
#include "source/pixel_regions.h"

namespace kineo::formats::aseprite {
namespace {

uint64_t compute_decoded_size(const PixelData& pixel_data) {
    return pixel_data.width * pixel_data.height * pixel_data.element_bytes;
}

const Tileset& get_tileset(const Document& document, const Layer& layer) {
    const auto found = layer.tileset ? document.tilesets.find(*layer.tileset) : document.tilesets.end();
    if (found == document.tilesets.end()) throw_error("the layer's tileset does not exist");
    if (!found->second.pixel_data)
        throw_error(ErrorCode::unsupported, "the layer's tileset is in an external file; expected an embedded tileset");
    return found->second;
}

/// On the background layer of an indexed sprite, the transparent index is an ordinary colour.
bool has_indexed_background(const Document& document) {
    const std::vector<Layer>& layers = document.layers;
    return !layers.empty() && layers[0].is_background && layers[0].is_visible && document.pixel_bytes == 1;
}

/// The part of the canvas that `commands` can draw on.
PixelRect find_drawn_region(const Document& document, std::span<const DrawCommand> commands) {
    if (has_indexed_background(document)) return {0, 0, document.size.x, document.size.y};
    PixelRect region;
    for (const DrawCommand& command : commands) {
        if (command.cel == nullptr) continue;
        glm::i64vec2 size(command.cel->pixel_data.width, command.cel->pixel_data.height);
        if (command.cel->tile_masks) {
            size *= with_context([&] { return get_tileset(document, *command.layer).tile_size; }, "layer \"{}\"",
                                 command.layer->name);
        }
        region = source::unite_rects(region, source::clip_to_canvas(command.cel->position, size, document.size));
    }
    return region;
}

/// With linked cels and groups, a small file can require unbounded compositing work.
void check_blend_limits(const Document& document) {
    const glm::ivec2 frame_size = document.size * document.pixel_ratio;
    check_limit(std::max(frame_size.x, frame_size.y), limits::max_image_dimension, "pixels per side");

    uint64_t decoded = 0;
    for (const auto& [id, tileset] : document.tilesets) {
        if (tileset.pixel_data) decoded += compute_decoded_size(*tileset.pixel_data);
        check_limit(decoded, limits::max_decoded_bytes, "bytes of tiles");
    }

    uint64_t blended_pixel_count = 0;
    uint64_t composed_pixel_count = 0;
    for (const Frame& frame : document.frames) {
        const std::vector<DrawCommand> commands = list_draw_commands(document, frame);
        const PixelRect region = with_context([&] { return find_drawn_region(document, commands); }, "frame {}",
                                              &frame - document.frames.data());
        uint32_t depth = 0;
        uint32_t max_depth = 0;
        for (const auto& [kind, layer, cel] : commands) {
            if (kind == DrawCommand::Kind::begin_group) max_depth = std::max(max_depth, ++depth);
            if (kind == DrawCommand::Kind::end_group) --depth;
            if (cel != nullptr) blended_pixel_count += cel->pixel_data.width * cel->pixel_data.height;
            if (cel == nullptr || cel->tile_masks) blended_pixel_count += source::count_pixels(region);
        }
        composed_pixel_count += source::count_pixels(region) * document.pixel_ratio.x * document.pixel_ratio.y;
        check_limit(std::max(blended_pixel_count, composed_pixel_count), limits::max_blended_pixel_count,
                    "pixels to blend");
        PixelBudget().consume(region.width, region.height, max_depth + 1);
    }
}

Image upscale_nearest(Image image, glm::uvec2 factor) {
    if (factor == glm::uvec2(1)) return image;
    Image scaled(image.width * factor.x, image.height * factor.y);
    for (uint32_t y = 0; y < scaled.height; ++y) {
        for (uint32_t x = 0; x < scaled.width; ++x) scaled.at(x, y) = image.at(x / factor.x, y / factor.y);
    }
    return scaled;
}

class LayerCompositor {
public:
    explicit LayerCompositor(const Document& document) : document_(document) {}

    /// Call it for each frame in order, because palette changes persist.
    AtlasRegion composite_frame(const Frame& frame, source::FrameImageStore& store) {
        for (const auto& [index, color] : frame.palette_changes) palette_[index] = color;
        const std::vector<DrawCommand> commands = list_draw_commands(document_, frame);
        const PixelRect region = find_drawn_region(document_, commands);
        origin_ = {region.x, region.y};
        const glm::ivec2 ratio = document_.pixel_ratio;
        const glm::ivec2 size(region.width, region.height);
        const AtlasRegion frame_region{.rect = {0, 0, size.x * ratio.x, size.y * ratio.y},
                                       .size = document_.size * ratio,
                                       .offset = origin_ * ratio,
                                       .seconds = frame.seconds};
        return store.add_frame(frame_region, upscale_nearest(execute_commands(commands, size), ratio));
    }

private:
    Image execute_commands(std::span<const DrawCommand> commands, glm::ivec2 size) {
        std::vector<Image> images;
        images.emplace_back(size.x, size.y,
                            has_indexed_background(document_) ? palette_[document_.transparent_index] : Rgba8{});
        for (const DrawCommand& command : commands) {
            if (command.kind == DrawCommand::Kind::begin_group) {
                images.emplace_back(size.x, size.y);
            } else if (command.kind == DrawCommand::Kind::end_group) {
                const Image group = std::move(images.back());
                images.pop_back();
                const auto get_color = [&](glm::ivec2 position) { return group.at(position.x, position.y); };
                draw_rectangle({0, 0}, size, get_blend_settings(*command.layer), get_color, images.back());
            } else {
                with_context([&] { draw_cel(*command.layer, *command.cel, images.back()); }, "layer \"{}\"",
                             command.layer->name);
            }
        }
        return std::move(images.back());
    }

    BlendSettings get_blend_settings(const Layer& layer, int cel_opacity = 255) const {
        return {layer.mode, multiply_unorm8(cel_opacity, layer.opacity), document_.is_before_1_3_5};
    }

    std::vector<uint8_t> decode_pixels(const PixelData& pixel_data) const {
        const uint64_t size = compute_decoded_size(pixel_data);
        check_limit(size, limits::max_decoded_bytes, "bytes of pixels");
        if (size == 0) return {};
        if (size > pixel_data.bytes.size() * (pixel_data.compressed ? max_deflate_ratio : 1)) {
            throw_error("{} bytes cannot hold {}x{} pixels", pixel_data.bytes.size(), pixel_data.width,
                        pixel_data.height);
        }
        const auto* bytes = reinterpret_cast<const uint8_t*>(pixel_data.bytes.data());
        if (!pixel_data.compressed) return {bytes, bytes + size};
        std::vector<uint8_t> decoded(size);
        if (!inflater_.inflate(pixel_data.bytes, std::as_writable_bytes(std::span(decoded)))) {
            throw_error("the compressed pixels are corrupt");
        }
        return decoded;
    }

    Rgba8 decode_color(const std::vector<uint8_t>& pixels, size_t index) const {
        const uint8_t* pixel = &pixels[index * document_.pixel_bytes];
        if (document_.pixel_bytes == 4) return {pixel[0], pixel[1], pixel[2], pixel[3]};
        if (document_.pixel_bytes == 2) return {pixel[0], pixel[0], pixel[0], pixel[1]};
        return *pixel == document_.transparent_index ? Rgba8{} : palette_[*pixel];
    }

    /// Blends the part of a rectangle that lies inside `image`. `get_color` takes a position relative to `origin`.
    template <class ColorFunction>
    static void draw_rectangle(glm::ivec2 origin, glm::i64vec2 size, const BlendSettings& settings,
                               const ColorFunction& get_color, Image& image) {
        const glm::ivec2 end = glm::min(glm::i64vec2(origin) + size, glm::i64vec2(image.width, image.height));
        for (int32_t y = std::max(origin.y, 0); y < end.y; ++y) {
            for (int32_t x = std::max(origin.x, 0); x < end.x; ++x) {
                const Rgba8 color = get_color(glm::ivec2(x, y) - origin);
                if (color.a != 0) image.at(x, y) = blend_pixel(image.at(x, y), color, settings);
            }
        }
    }

    void draw_cel(const Layer& layer, const Cel& cel, Image& image) {
        const std::vector<uint8_t> elements = decode_pixels(cel.pixel_data);
        const size_t width = cel.pixel_data.width;
        const glm::i64vec2 size(width, cel.pixel_data.height);
        const BlendSettings settings = get_blend_settings(layer, cel.opacity);
        if (!cel.tile_masks) {
            const auto get_color = [&](glm::ivec2 position) {
                return decode_color(elements, position.y * width + position.x);
            };
            return draw_rectangle(cel.position - origin_, size, settings, get_color, image);
        }

        const Tileset& tileset = get_tileset(document_, layer);
        std::vector<uint8_t>& tiles = tiles_[&tileset];
        if (tiles.empty()) tiles = decode_pixels(*tileset.pixel_data);
        const auto get_color = [&](glm::ivec2 position) {
            const glm::ivec2 tile_position = position / tileset.tile_size;
            const size_t bytes = cel.pixel_data.element_bytes;
            ByteReader element(
                std::as_bytes(std::span(elements)).subspan((tile_position.y * width + tile_position.x) * bytes));
            const auto pixel = find_tile_pixel_index(tileset, *cel.tile_masks, element.read_unsigned(bytes),
                                                     position % tileset.tile_size);
            return pixel ? decode_color(tiles, *pixel) : Rgba8{};
        };
        draw_rectangle(cel.position - origin_, size * glm::i64vec2(tileset.tile_size), settings, get_color, image);
    }

    /// The index of the tileset pixel at `position` in `tile`, or nothing if that pixel is empty.
    static std::optional<size_t> find_tile_pixel_index(const Tileset& tileset, const TileMasks& masks, uint32_t tile,
                                                       glm::ivec2 position) {
        const size_t index = uint64_t{tile & masks.index} >> std::countr_zero(masks.index);
        if (index >= tileset.count || (index == 0 && tileset.is_first_tile_empty)) return std::nullopt;
        const glm::ivec2 size = tileset.tile_size;
        if ((tile & masks.flip_x) != 0) position.x = size.x - 1 - position.x;
        if ((tile & masks.flip_y) != 0) position.y = size.y - 1 - position.y;
        if ((tile & masks.flip_diagonal) != 0) std::swap(position.x, position.y);
        if (position.x >= size.x || position.y >= size.y) return std::nullopt;
        return (index * size.y + position.y) * size.x + position.x;
    }

    const Document& document_;
    /// The canvas position of the region that is being composited.
    glm::ivec2 origin_{0};
    std::array<Rgba8, 256> palette_{};
    std::map<const Tileset*, std::vector<uint8_t>> tiles_;
    Inflater inflater_;
};

}  // namespace

std::vector<AtlasRegion> composite_frames(const Document& document, source::FrameImageStore& store) {
    check_blend_limits(document);
    LayerCompositor compositor(document);
    std::vector<AtlasRegion> regions;
    regions.reserve(document.frames.size());
    for (const Frame& frame : document.frames) {
        regions.push_back(
            with_context([&] { return compositor.composite_frame(frame, store); }, "frame {}", regions.size()));
    }
    return regions;
}

}  // namespace kineo::formats::aseprite
