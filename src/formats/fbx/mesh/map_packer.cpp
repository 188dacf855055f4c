#include "formats/fbx/mesh/map_packer.h"

#include <algorithm>
#include <cmath>

#include "formats/fbx/mesh/texture_layers.h"
#include "support/checks.h"

namespace kineo::formats::fbx {
namespace {

constexpr std::array channel_members{&Rgba8::r, &Rgba8::g, &Rgba8::b, &Rgba8::a};
/// A tiled map is resampled to at most this many pixels per side, unless its own image is larger.
constexpr double max_resampled_dimension = 4096;
constexpr size_t max_layer_count = 16;

/// A decoded source, and the transform from the packed image's UVs to its own.
struct ChannelReader {
    const Image* image = nullptr;
    const ChannelSource* source = nullptr;
    glm::dmat3x2 transform{1};
};

uint32_t find_texel_index(double coordinate, uint32_t size, AddressMode address_mode) {
    const double wrapped = address_mode == AddressMode::clamp ? coordinate : coordinate - std::floor(coordinate);
    return static_cast<uint32_t>(std::clamp(wrapped * size, 0.0, size - 1.0));
}

/// Takes the nearest texel.
void copy_channel(const ChannelReader& reader, uint8_t Rgba8::* output_channel, Image& output) {
    const Image& input = *reader.image;
    const auto input_channel = channel_members[static_cast<size_t>(reader.source->channel)];
    const Sampler& sampler = reader.source->map->sampler;
    const uint8_t inversion_mask = reader.source->is_inverted ? 255 : 0;
    const bool is_aligned =
        input.width == output.width && input.height == output.height && reader.transform == glm::dmat3x2(1);
    const auto sample_texel = [&](uint32_t x, uint32_t y) -> const Rgba8& {
        const glm::dvec2 uv = reader.transform * glm::dvec3((x + 0.5) / output.width, (y + 0.5) / output.height, 1);
        return input.at(find_texel_index(uv.x, input.width, sampler.u),
                        find_texel_index(uv.y, input.height, sampler.v));
    };
    for (uint32_t y = 0; y < output.height; ++y) {
        for (uint32_t x = 0; x < output.width; ++x) {
            const Rgba8& texel = is_aligned ? input.at(x, y) : sample_texel(x, y);
            output.at(x, y).*output_channel = static_cast<uint8_t>(texel.*input_channel ^ inversion_mask);
        }
    }
}

/// The size at which the reader's image keeps its detail.
glm::uvec2 compute_output_size(const ChannelReader& reader) {
    const glm::dvec2 size(reader.image->width, reader.image->height);
    const glm::dvec2 tiled_size(glm::length(reader.transform[0] * size), glm::length(reader.transform[1] * size));
    return glm::clamp(glm::round(tiled_size), glm::dvec2(1), glm::max(size, max_resampled_dimension));
}

void append_cache_key(const ChannelReader& reader, std::vector<double>& key) {
    const TextureBinding& map = *reader.source->map;
    key.insert(key.end(), {static_cast<double>(map.texture), static_cast<double>(reader.source->channel),
                           static_cast<double>(reader.source->is_inverted), static_cast<double>(map.sampler.u),
                           static_cast<double>(map.sampler.v)});
    for (int column = 0; column < 3; ++column) {
        key.insert(key.end(), {reader.transform[column].x, reader.transform[column].y});
    }
}

}  // namespace

std::optional<TextureBinding> MapPacker::pack_channels(const ChannelSources& sources) {
    TextureBinding packed =
        *std::ranges::find_if(sources, [](const auto& entry_source) { return entry_source.map.has_value(); })->map;
    const bool shares_transform = std::ranges::all_of(sources, [&](const ChannelSource& entry_source) {
        return !entry_source.map || entry_source.map->uv_transform == packed.uv_transform;
    });
    if (!shares_transform) packed.uv_transform = glm::mat3x2(1);

    std::array<ChannelReader, 4> readers;
    std::vector<double> key;
    glm::uvec2 size(1);
    std::string name;
    for (size_t channel = 0; channel < sources.size(); ++channel) {
        const std::optional<TextureBinding>& map = sources[channel].map;
        if (!map) continue;
        check_number(map->uv_transform, "a UV transform");
        ChannelReader& reader = readers[channel];
        reader = {textures_.decode_image(*map), &sources[channel]};
        if (reader.image == nullptr) return std::nullopt;
        if (!shares_transform) reader.transform = map->uv_transform;
        size = glm::max(size, compute_output_size(reader));
        key.push_back(static_cast<double>(channel));
        append_cache_key(reader, key);
        const std::string& image_name = textures_.get_name(*map);
        if (!name.ends_with(image_name)) name.append(name.empty() ? "" : " + ").append(image_name);
    }

    const auto fill_pixels = [&](Image& image) {
        for (size_t channel = 0; channel < readers.size(); ++channel) {
            if (readers[channel].image != nullptr) copy_channel(readers[channel], channel_members[channel], image);
        }
    };
    const auto [entry, is_new] = packed_textures_.try_emplace(std::move(key));
    if (is_new) entry->second = textures_.add_computed_image(name + " (packed)", size, fill_pixels);
    if (!entry->second) return std::nullopt;
    packed.texture = *entry->second;
    return packed;
}

uint32_t MapPacker::flatten_layers(const Object& layered_texture, const TextureBinding& base_layer) {
    const auto [entry, is_new] = flattened_textures_.try_emplace(&layered_texture, base_layer.texture);
    if (!is_new) return entry->second;
    const std::vector<TextureLayer> layers = read_texture_layers(scene_, layered_texture);
    const Image* base_image = layers.size() > 1 ? textures_.decode_image(base_layer) : nullptr;
    if (base_image == nullptr) return base_layer.texture;

    const Properties& base_properties = layers.front().texture->properties;
    const auto is_aligned = [&](const Properties& properties) {
        return std::ranges::all_of(
                   std::array{"Translation", "Rotation"},
                   [&](const char* name) { return properties.vector(name) == base_properties.vector(name); }) &&
               properties.vector("Scaling", 1) == base_properties.vector("Scaling", 1) &&
               properties.get_text("UVSet") == base_properties.get_text("UVSet");
    };
    std::vector<std::pair<TextureLayer, const Image*>> upper_layers;
    glm::uvec2 size(base_image->width, base_image->height);
    for (const TextureLayer& layer : std::span(layers).subspan(1)) {
        const std::optional<TextureBinding> map = textures_.bind_texture(*layer.texture);
        if (!map || !layer.has_supported_blend() || !is_aligned(layer.texture->properties) ||
            upper_layers.size() + 1 == max_layer_count) {
            scene_.warnings.insert(
                fmt::format("layer \"{}\" of a texture is left out: bake the layers", layer.texture->name));
        } else if (const Image* image = textures_.decode_image(*map)) {
            upper_layers.emplace_back(layer, image);
            size = glm::max(size, glm::uvec2(image->width, image->height));
        }
    }
    if (upper_layers.empty()) return base_layer.texture;

    const auto fill_pixels = [&](Image& image) {
        for (size_t channel = 0; channel < channel_members.size(); ++channel) {
            const ChannelSource source{base_layer, static_cast<ImageChannel>(channel)};
            copy_channel({base_image, &source}, channel_members[channel], image);
        }
        for (const auto& [layer, pixels] : upper_layers) blend_texture_layer(layer, *pixels, image);
    };
    const std::string name = textures_.get_name(base_layer) + " (layered)";
    return entry->second = textures_.add_computed_image(name, size, fill_pixels).value_or(base_layer.texture);
}

}  // namespace kineo::formats::fbx
