#include "formats/unity/texture.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>

#include "formats/image/orientation.h"
#include "formats/unity/yaml.h"
#include "kineo/support/text.h"
#include "support/checks.h"

namespace kineo::formats {
namespace unity {
namespace {

/// The file ID of a single sprite. Before Unity 2019, the IDs of a sheet increased from it in steps of 2.
constexpr int64_t first_sprite_id = 21'300'000;
constexpr int64_t sprite_sheet_mode = 2;

/// The result is relative to the top left. Unity's pivots are relative to the bottom left.
Vec2 read_pivot(const Yaml& alignment, const Yaml& custom_pivot) {
    constexpr std::array<std::array<float, 2>, 9> preset_pivots{
        {{0.5f, 0.5f}, {0, 0}, {0.5f, 0}, {1, 0}, {0, 0.5f}, {1, 0.5f}, {0, 1}, {0.5f, 1}, {1, 1}}};
    const auto index = static_cast<uint64_t>(alignment.as_int64(0));
    if (index > preset_pivots.size()) alignment.throw_error("is {}; expected 0 to 9", static_cast<int64_t>(index));
    if (index == preset_pivots.size()) return {custom_pivot["x"].as_double(), 1 - custom_pivot["y"].as_double()};
    return {preset_pivots[index][0], preset_pivots[index][1]};
}

AtlasRegion read_sprite(const Yaml& sprite, const Image& image) {
    const Yaml rect = sprite["rect"];
    const glm::dvec2 origin{rect["x"].as_double(), rect["y"].as_double()};
    const glm::dvec2 min_corner = glm::round(origin);
    const glm::dvec2 max_corner =
        glm::round(origin + glm::dvec2{rect["width"].as_double(), rect["height"].as_double()});
    const glm::dvec2 size = max_corner - min_corner;
    const glm::dvec2 clipped_min = glm::max(min_corner, 0.0);
    const glm::dvec2 clipped_max = glm::min(max_corner, glm::dvec2(image.width, image.height));
    if (clipped_max.x <= clipped_min.x || clipped_max.y <= clipped_min.y) {
        rect.throw_error("has no pixels inside the {}x{} texture", image.width, image.height);
    }
    if (std::max(size.x, size.y) > limits::max_image_dimension)
        rect.throw_error(ErrorCode::limit_exceeded, "is {:g}x{:g}, which exceeds the limit of {} pixels per side",
                         size.x, size.y, limits::max_image_dimension);

    // The area outside the texture is transparent.
    const glm::ivec2 top_left(clipped_min.x, image.height - clipped_max.y);
    const glm::ivec2 stored_size(clipped_max - clipped_min);
    return {.name = std::string(sprite["name"].as_string("")),
            .rect = {top_left.x, top_left.y, stored_size.x, stored_size.y},
            .size = glm::ivec2(size),
            .offset = glm::ivec2(clipped_min.x - min_corner.x, max_corner.y - clipped_max.y),
            .pivot = read_pivot(sprite["alignment"], sprite["pivot"])};
}

/// File IDs by sprite name, from whichever table this version of Unity wrote.
std::map<std::string_view, int64_t> read_ids_by_name(const Yaml& importer) {
    std::map<std::string_view, int64_t> ids;
    for (const Yaml& entry : importer["fileIDToRecycleName"].get_children()) {
        if (const auto id = parse_number<int64_t>(entry.get_key()); id && *id / 100'000 == first_sprite_id / 100'000) {
            ids[entry.as_string()] = *id;
        }
    }
    for (const Yaml& entry : importer["internalIDToNameTable"].get_children()) {
        if (const Yaml id = entry["first"]["213"]) ids[entry["second"].as_string()] = id.as_int64();
    }
    for (const Yaml& entry : importer["spriteSheet"]["nameFileIdTable"].get_children())
        ids[entry.get_key()] = entry.as_int64();
    return ids;
}

void read_sprite_rects(const Yaml& importer, Texture& texture) {
    const std::map<std::string_view, int64_t> ids = read_ids_by_name(importer);
    for (const Yaml& sprite : importer["spriteSheet"]["sprites"].get_children()) {
        const size_t sprite_index = texture.sprites.size();
        texture.sprites.push_back(read_sprite(sprite, texture.page.image));
        const int64_t internal_id = sprite["internalID"].as_int64(0);
        const auto table_entry = ids.find(texture.sprites.back().name);
        if (internal_id != 0) texture.indices_by_file_id[internal_id] = sprite_index;
        if (table_entry != ids.end()) texture.indices_by_file_id.emplace(table_entry->second, sprite_index);
        if (internal_id == 0 && ids.empty())
            texture.indices_by_file_id[first_sprite_id + 2 * static_cast<int64_t>(sprite_index)] = sprite_index;
    }
}

void read_meta(const UnityAsset& asset, Texture& texture) {
    const std::vector<YamlObject> meta = parse_yaml(asset.meta);
    const Yaml importer = meta[0]["TextureImporter"];
    const bool is_sprite_sheet = importer["spriteMode"].as_int64(0) == sprite_sheet_mode;
    if (is_sprite_sheet) read_sprite_rects(importer, texture);
    if (!texture.sprites.empty()) return;

    const glm::ivec2 size(texture.page.image.width, texture.page.image.height);
    texture.sprites.push_back({.name = asset.name.substr(0, asset.name.rfind('.')),
                               .rect = {0, 0, size.x, size.y},
                               .size = size,
                               .pivot = read_pivot(importer["alignment"], importer["spritePivot"])});
    if (!is_sprite_sheet) texture.indices_by_file_id[first_sprite_id] = 0;
}

}  // namespace

Texture read_texture(const UnityAsset& asset) {
    Texture texture{.page = {asset.name, with_context([&] { return value_or_throw(read_upright_image(asset.bytes)); },
                                                      "{}", asset.name)}};
    with_context([&] { read_meta(asset, texture); }, "{}.meta", asset.name);
    return texture;
}

}  // namespace unity

Result<source::Sprites> read_unity_texture(const UnityAsset& texture, double seconds) {
    return catch_to_result([&] {
        unity::Texture parsed_texture = unity::read_texture(texture);
        source::Sprites sprites{.is_prepacked = true, .frames = std::move(parsed_texture.sprites)};
        sprites.pages.push_back(std::move(parsed_texture.page));
        for (AtlasRegion& frame : sprites.frames) frame.seconds = seconds;
        value_or_throw(source::validate(sprites));
        return sprites;
    });
}

}  // namespace kineo::formats
