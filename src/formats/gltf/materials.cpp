#include "formats/gltf/materials.h"

#include <algorithm>
#include <cmath>

#include "formats/gltf/specular_glossiness.h"
#include "formats/gltf/uri.h"
#include "kineo/formats/image.h"

namespace kineo::formats::gltf {
namespace {

float read_factor(const Json& value, double fallback) {
    return static_cast<float>(value.as_number(fallback));
}

AddressMode read_address_mode(const Json& wrap) {
    constexpr double clamp_to_edge = 33071;
    constexpr double mirrored_repeat = 33648;
    if (wrap.as_number(0) == clamp_to_edge) return AddressMode::clamp;
    return wrap.as_number(0) == mirrored_repeat ? AddressMode::mirror : AddressMode::repeat;
}

Sampler read_sampler(const Json& reference) {
    if (!reference.is_reference()) return {};
    constexpr double nearest = 9728;
    const Json sampler = reference.resolve_index("samplers");
    return {read_address_mode(sampler["wrapS"]), read_address_mode(sampler["wrapT"]),
            sampler["magFilter"].as_number(0) == nearest ? Filter::point : Filter::linear};
}

glm::mat3x2 read_uv_transform(const Json& transform) {
    const glm::dvec2 scale = transform["scale"].as_vector(glm::dvec2(1));
    const double cosine = std::cos(transform["rotation"].as_number(0));
    const double sine = std::sin(transform["rotation"].as_number(0));
    return {Vec2(glm::dvec2(cosine, -sine) * scale.x), Vec2(glm::dvec2(sine, cosine) * scale.y),
            Vec2(transform["offset"].as_vector(glm::dvec2(0)))};
}

/// Selects one of a texture's alternative images, and prefers the formats that Kineo decodes.
Json select_image_source(const Json& texture) {
    for (const Json& owner :
         {texture.get_extension("EXT_texture_webp"), texture, texture.get_extension("KHR_texture_basisu"),
          texture.get_extension("EXT_texture_avif"), texture.get_extension("MSFT_texture_dds")}) {
        if (owner["source"].is_reference()) return owner["source"];
    }
    return {};
}

/// Returns the image index of `texture_info`. Absent if the reference or its image is.
Json find_image_reference(const Json& texture_info) {
    return texture_info["index"].is_reference() ? select_image_source(texture_info["index"].resolve_index("textures"))
                                                : Json();
}

/// Reads the sampler, UV transform and UV set of `texture_info`, for the model's texture `texture_index`.
TextureBinding read_texture_binding(const Json& texture_info, uint32_t texture_index) {
    const Json transform = texture_info.get_extension("KHR_texture_transform");
    return {texture_index, read_sampler(texture_info["index"].resolve_index("textures")["sampler"]),
            read_uv_transform(transform),
            static_cast<uint32_t>((transform["texCoord"] ? transform : texture_info)["texCoord"].as_uint32(0))};
}

class MaterialReader {
public:
    MaterialReader(Document& document, source::Model& model) : document_(document), model_(model) {}

    void add_material(const Json& json) {
        document_.consume_budget(json, 1, sizeof(Material));
        Material material{.name = std::string(json["name"].as_string_or_empty())};
        const Json pbr = json["pbrMetallicRoughness"];
        const Json specular_glossiness = json.get_extension(specular_glossiness_extension);
        // Prefer the exporter's own conversion, if it includes textures.
        if (specular_glossiness && !pbr["baseColorTexture"]) {
            read_specular_glossiness(specular_glossiness, material);
        } else {
            material.colour = pbr["baseColorFactor"].as_vector(glm::dvec4(1));
            material.metallic = read_factor(pbr["metallicFactor"], 1);
            material.roughness = read_factor(pbr["roughnessFactor"], 1);
            material.colour_map = read_map(pbr, "baseColorTexture");
            material.metallic_roughness_map = read_map(pbr, "metallicRoughnessTexture");
        }
        material.normal_map = read_map(json, "normalTexture");
        material.normal_scale = read_factor(json["normalTexture"]["scale"], 1);
        material.emissive_map = read_map(json, "emissiveTexture");
        // Without its map, the factor would make the whole surface emit.
        if (material.emissive_map || !json["emissiveTexture"]["index"].is_reference()) {
            material.emissive = json["emissiveFactor"].as_vector(glm::dvec3(0)) *
                                json.get_extension("KHR_materials_emissive_strength")["emissiveStrength"].as_number(1);
        }
        material.occlusion_map = read_map(json, "occlusionTexture");
        material.occlusion_strength = read_factor(json["occlusionTexture"]["strength"], 1);

        if (json["alphaMode"].as_string_or_empty() == "MASK") material.alpha_mode = AlphaMode::test;
        if (json["alphaMode"].as_string_or_empty() == "BLEND") material.alpha_mode = AlphaMode::blend;
        material.alpha_cutoff = read_factor(json["alphaCutoff"], 0.5);
        material.two_sided = json["doubleSided"].as_bool();
        material.unlit = static_cast<bool>(json.get_extension("KHR_materials_unlit"));
        model_.materials.push_back(std::move(material));
    }

private:
    std::optional<TextureBinding> read_map(const Json& owner, std::string_view key) {
        const Json texture_info = owner[key];
        if (!texture_info["index"].is_reference()) return std::nullopt;
        const Json image = find_image_reference(texture_info);
        if (!image) {
            model_.warnings.push_back(fmt::format("materials[{}]: {} is omitted, because the texture has no image",
                                                  model_.materials.size(), key));
            return std::nullopt;
        }
        return read_texture_binding(texture_info, get_or_add_texture(image));
    }

    void read_specular_glossiness(const Json& extension, Material& material) {
        if (const std::optional<uint32_t> first_texture = add_converted_textures(extension)) {
            material.metallic = 1;
            material.roughness = 1;
            material.colour_map = read_texture_binding(extension["specularGlossinessTexture"], *first_texture);
            material.metallic_roughness_map =
                read_texture_binding(extension["specularGlossinessTexture"], *first_texture + 1);
            return;
        }
        convert_specular_glossiness_factors(extension, material);
        material.colour_map = read_map(extension, "diffuseTexture");
        if (extension["specularGlossinessTexture"]) {
            model_.warnings.push_back(
                fmt::format("materials[{}]: specularGlossinessTexture cannot be converted, so the material is rendered "
                            "as a non-metal",
                            model_.materials.size()));
        }
    }

    /// Adds a colour map and then a metallic-roughness map, and returns the index of the first. None unless the
    /// specular map and any diffuse map decode, have the same UVs and fit in `conversion_budget_`.
    std::optional<uint32_t> add_converted_textures(const Json& extension) {
        const Json diffuse_info = extension["diffuseTexture"];
        const Json specular_info = extension["specularGlossinessTexture"];
        if (!find_image_reference(specular_info)) return std::nullopt;
        const auto get_uv_mapping = [](const Json& texture_info) {
            const TextureBinding mapping = read_texture_binding(texture_info, 0);
            return std::pair(mapping.uv_set, mapping.uv_transform);
        };
        const bool has_diffuse = static_cast<bool>(find_image_reference(diffuse_info));
        if (has_diffuse && get_uv_mapping(diffuse_info) != get_uv_mapping(specular_info)) return std::nullopt;

        const auto [entry, is_new] = converted_textures_.try_emplace(extension.to_text());
        if (!is_new) return entry->second;
        const Image specular = decode_image(specular_info);
        const Image diffuse = has_diffuse && !specular.empty() ? decode_image(diffuse_info) : Image();
        if (specular.empty() || (has_diffuse && diffuse.empty())) return std::nullopt;
        const uint64_t texel_count =
            uint64_t{std::max(diffuse.width, specular.width)} * std::max(diffuse.height, specular.height);
        if (!conversion_budget_.try_consume(texel_count, 2 * sizeof(Rgba8))) return std::nullopt;

        MetallicRoughnessMaps maps = convert_specular_glossiness_maps(extension, diffuse, specular);
        entry->second = static_cast<uint32_t>(model_.textures.size());
        add_converted_texture("colour", std::move(maps.colour));
        add_converted_texture("metallic roughness", std::move(maps.metallic_roughness));
        return entry->second;
    }

    void add_converted_texture(std::string_view role, Image image) {
        const auto index = static_cast<uint32_t>(document_["images"].size() + model_.textures.size());
        model_.textures.push_back({.name = fmt::format("materials[{}] {}", model_.materials.size(), role),
                                   .image = std::move(image),
                                   .origin = {.index = index}});
    }

    /// Returns an empty image if that of `texture_info` is missing or cannot be decoded, or the budget is exhausted.
    Image decode_image(const Json& texture_info) {
        if (is_conversion_budget_exhausted_) return {};
        const Json reference = find_image_reference(texture_info);
        Image image = read_image(read_image_file(reference.resolve_index("images"), reference.as_index("images")).file)
                          .value_or(Image());
        is_conversion_budget_exhausted_ = !conversion_budget_.try_consume(image.pixels.size(), sizeof(Rgba8));
        return image;
    }

    uint32_t get_or_add_texture(const Json& reference) {
        const auto [entry, is_new] =
            textures_.try_emplace(reference.as_index("images"), static_cast<uint32_t>(model_.textures.size()));
        if (is_new) model_.textures.push_back(read_image_file(reference.resolve_index("images"), entry->first));
        return entry->second;
    }

    source::Texture read_image_file(const Json& image, uint32_t index) {
        source::Texture texture{.name = std::string(image["name"].as_string_or_empty()), .origin = {.index = index}};
        if (texture.name.empty()) texture.name = get_uri_file_name(image["uri"].as_string_or_empty());
        if (texture.name.empty()) texture.name = fmt::format("images[{}]", index);
        if (image["bufferView"].is_reference()) {
            const Bytes bytes = document_.get_view(image["bufferView"]);
            document_.consume_budget(image, bytes.size(), 1);
            texture.file.assign(bytes.begin(), bytes.end());
        } else if (auto bytes =
                       image["uri"] ? document_.read(image["uri"]) : make_error("the image has no uri or bufferView")) {
            texture.file = std::move(*bytes);
        } else {
            model_.warnings.push_back(fmt::format("images[{}] is missing: {}", index, bytes.error().message));
        }
        return texture;
    }

    Document& document_;
    source::Model& model_;
    /// The model's texture for each image read so far.
    std::map<uint32_t, uint32_t> textures_;
    /// By the JSON text of a specular-glossiness extension, the result of `add_converted_textures`.
    std::map<std::string, std::optional<uint32_t>> converted_textures_;
    Budget conversion_budget_{limits::max_decoded_bytes, "bytes of pixels"};
    bool is_conversion_budget_exhausted_ = false;
};

}  // namespace

void read_materials(Document& document, source::Model& model) {
    MaterialReader reader(document, model);
    for (const Json& material : document["materials"].get_elements()) reader.add_material(material);
}

}  // namespace kineo::formats::gltf
