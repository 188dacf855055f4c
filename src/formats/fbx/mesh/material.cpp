#include "formats/fbx/mesh/material.h"

#include <algorithm>
#include <cmath>

#include "formats/fbx/mesh/material_names.h"

namespace kineo::formats::fbx {
namespace {

/// Below this, a colour or opacity factor is an exporter artefact, not an intentionally black or invisible material.
constexpr float min_intentional_factor = 0.02f;
constexpr double max_emissive_strength = 1e6;

float clamp_to_unit(double value) {
    return std::isnan(value) ? 0 : static_cast<float>(std::clamp(value, 0.0, 1.0));
}

Vec3 clamp_to_unit(const glm::dvec3& color) {
    return {clamp_to_unit(color.r), clamp_to_unit(color.g), clamp_to_unit(color.b)};
}

double compute_mean(const glm::dvec3& color) {
    return glm::dot(color, glm::dvec3(1.0 / 3));
}

/// From version 2.80, Blender writes the inputs of its Principled BSDF into the properties of a Phong material.
bool has_principled_materials(const Scene& scene) {
    // As in "Blender (stable FBX IO) - 2.79 (sub 0) - 3.7.13".
    const std::string_view creator = scene.document.root["FBXHeaderExtension"]["Creator"].get_text();
    return scene.is_from_blender && !creator.contains(") - 2.7") && !creator.contains("version 2.");
}

/// What a regular sample of an image's pixels has in each channel.
class ImageSample {
public:
    explicit ImageSample(const Image& image) {
        // An odd stride visits all columns of an image whose width is a power of two.
        constexpr size_t sample_count = 1 << 16;
        const size_t stride = (image.pixels.size() / sample_count) | 1U;
        for (size_t index = 0; index < image.pixels.size(); index += stride) pixels_.push_back(image.pixels[index]);
    }

    bool has_alpha() const {
        return std::ranges::any_of(pixels_, [](Rgba8 pixel) { return pixel.a < 255; });
    }
    /// Tangent-space normals are mostly blue, and heights are grey.
    bool is_normal_map() const {
        const auto is_blue = [](Rgba8 pixel) { return pixel.b > 160 && pixel.b > std::min(pixel.r, pixel.g) + 32; };
        return 2 * std::ranges::count_if(pixels_, is_blue) > std::ssize(pixels_);
    }
    /// Whether more pixels are translucent than opaque, as in glass and unlike in cut-out hair or leaves.
    bool is_translucent(uint8_t Rgba8::* channel, bool is_inverted) const {
        ptrdiff_t translucent_surplus = 0;
        for (const Rgba8 pixel : pixels_) {
            const int opacity = is_inverted ? 255 - pixel.*channel : pixel.*channel;
            if (opacity > 25) translucent_surplus += opacity < 230 ? 1 : -1;
        }
        return translucent_surplus > 0;
    }

private:
    std::vector<Rgba8> pixels_;
};

class MaterialReader {
public:
    MaterialReader(Scene& scene, const MaterialInputs& inputs, std::span<const std::string_view> uv_set_names,
                   TextureTable& textures, MapPacker& packer)
        : scene_(scene),
          inputs_(inputs),
          properties_(inputs.get_material().properties),
          uv_set_names_(uv_set_names),
          textures_(textures),
          packer_(packer),
          is_principled_(has_principled_materials(scene)) {}

    Material read() && {
        scene_.budget.consume_steps(64 * (properties_.size() + inputs_.get_connections().size()));
        material_.name = inputs_.get_material().name;
        material_.occlusion_map = read_map(inputs_.find_connection(input_names::occlusion_map));
        material_.two_sided = properties_.get_integer("3dsMax|main|DoubleSided") != 0;
        material_.unlit = properties_.get_integer("3dsMax|extension|unlit") != 0;
        read_color();
        read_metallic_roughness();
        read_normal_map();
        read_emission();
        read_opacity();
        return std::move(material_);
    }

private:
    std::optional<TextureBinding> read_map(const Connection* connection) {
        std::optional<TextureBinding> map =
            connection != nullptr ? textures_.bind_texture(*connection->object) : std::nullopt;
        if (!map) return map;
        if (const Object* layered = inputs_.find_layered_texture(*connection)) {
            map->texture = packer_.flatten_layers(*layered, *map);
        }
        map->uv_set = find_uv_set(*connection->object, uv_set_names_);
        // Stingray PBS transforms the UVs of all its maps, with V upwards.
        const std::span<const Value> scale = properties_.find("Maya|uv_scale");
        const std::span<const Value> offset = properties_.find("Maya|uv_offset");
        if (scale.size() >= 2 && offset.size() >= 2) {
            map->uv_transform = map->uv_transform * glm::mat3(scale[0].real, 0, 0, 0, scale[1].real, 0, offset[0].real,
                                                              1 - scale[1].real - offset[1].real, 1);
        }
        return map;
    }

    bool has_image(const std::optional<TextureBinding>& map) const { return map && textures_.has_image(*map); }

    std::optional<ImageSample> sample_image(const std::optional<TextureBinding>& map) {
        const Image* image = map ? textures_.decode_image(*map) : nullptr;
        return image != nullptr ? std::optional(ImageSample(*image)) : std::nullopt;
    }

    /// Two maps can share a texture only if they share a UV set. Otherwise this removes `second`, with a warning.
    void require_same_uv_set(const std::optional<TextureBinding>& first, std::optional<TextureBinding>& second) {
        if (!first || !second || first->uv_set == second->uv_set) return;
        scene_.warnings.insert(
            fmt::format(R"(texture "{}" is left out: the texture has UV set {}, and "{}" has UV set {})",
                        textures_.get_name(*second), second->uv_set, textures_.get_name(*first), first->uv_set));
        second.reset();
    }

    /// In FBX a texture replaces its colour factor. In Kineo the two are multiplied.
    void read_color() {
        const std::optional<glm::dvec3> physical_color = inputs_.get_color(input_names::color);
        Vec3 color = clamp_to_unit(physical_color.value_or(properties_.vector("DiffuseColor", 0.8)));
        const float factor = clamp_to_unit(properties_.get_number("DiffuseFactor", 1));
        if (!physical_color && factor >= min_intentional_factor) color *= factor;

        material_.colour_map = read_map(inputs_.find_connection(input_names::color_map));
        if (has_image(material_.colour_map) || (material_.colour_map && color == Vec3(0))) color = Vec3(1);
        if (inputs_.find_connection(input_names::color_weight) == nullptr) {
            color *= clamp_to_unit(inputs_.get_number(input_names::color_weight, 1));
        }
        material_.colour = Vec4(color, 1);
    }

    bool has_glossiness() const {
        return properties_.get_integer("3dsMax|Parameters|roughness_inv") != 0 ||
               properties_.get_integer("3dsMax|main|useGlossiness",
                                       properties_.has_value("3dsMax|main|glossiness") ? 1 : 2) == 1;
    }

    /// A Blinn-Phong exponent n matches a microfacet alpha of sqrt(2 / (n + 2)), and roughness is the root of that
    /// (Walter et al., "Microfacet models for refraction through rough surfaces", 2007).
    float read_roughness() const {
        if (const std::string_view name = inputs_.find_value_name(input_names::roughness); !name.empty()) {
            return clamp_to_unit(has_glossiness() ? 1 - properties_.get_number(name) : properties_.get_number(name));
        }
        const double exponent = std::max(0.0, inputs_.get_number(input_names::shininess, 0));
        return clamp_to_unit(is_principled_ ? 1 - std::sqrt(exponent) / 10 : std::pow(2 / (exponent + 2), 0.25));
    }

    void read_metallic_roughness() {
        const Connection* metallic_input = is_principled_ ? inputs_.find_connection({"ReflectionFactor"})
                                                          : inputs_.find_connection(input_names::metallic_map);
        const Connection* roughness_input = inputs_.find_connection(input_names::roughness_map);
        const double metallic =
            is_principled_ ? properties_.get_number("ReflectionFactor") : inputs_.get_number(input_names::metallic, 0);
        // A number that a map replaces means nothing, even if the image is missing.
        if (metallic_input == nullptr) material_.metallic = clamp_to_unit(metallic);
        if (roughness_input == nullptr) material_.roughness = read_roughness();

        // These channels serve for grey images, and for those that are packed already.
        ChannelSource roughness{read_map(roughness_input), ImageChannel::green};
        ChannelSource metalness{read_map(metallic_input), ImageChannel::blue};
        if (!has_image(roughness.map)) roughness.map.reset();
        if (!has_image(metalness.map)) metalness.map.reset();
        require_same_uv_set(roughness.map, metalness.map);
        if (!roughness.map && !metalness.map) return;
        if (roughness.map) {
            roughness.is_inverted =
                roughness_input->property.starts_with("Shininess") ? !is_principled_ : has_glossiness();
        }

        const bool is_packed =
            roughness.map && !roughness.is_inverted &&
            (metalness.map ? metalness.map->texture == roughness.map->texture : material_.metallic == 0);
        material_.metallic_roughness_map =
            is_packed ? roughness.map : packer_.pack_channels({ChannelSource(), roughness, metalness, ChannelSource()});
        if (!material_.metallic_roughness_map) return;
        if (roughness.map) material_.roughness = 1;
        if (metalness.map) material_.metallic = 1;
    }

    void read_normal_map() {
        std::optional<TextureBinding>& map = material_.normal_map;
        map = read_map(inputs_.find_connection(input_names::normal_map));
        if (const Connection* bump = map ? nullptr : inputs_.find_connection(input_names::bump_map)) {
            map = read_map(bump);
            const std::optional<ImageSample> sample = sample_image(map);
            if (sample ? !sample->is_normal_map() : bump->property != "Maya|normalCamera") map.reset();
        }
        if (!map) return;
        const double scale =
            is_principled_ ? properties_.get_number("BumpFactor", 1) : inputs_.get_number(input_names::normal_scale, 1);
        if (scale >= 0 && scale < 1e3) material_.normal_scale = static_cast<float>(scale);

        const ChannelSources flipped_channels{
            {{map, ImageChannel::red, properties_.get_integer("3dsMax|settings|normal_flip_red") != 0},
             {map, ImageChannel::green, properties_.get_integer("3dsMax|settings|normal_flip_green") != 0},
             {map, ImageChannel::blue},
             {}}};
        if (std::ranges::any_of(flipped_channels, &ChannelSource::is_inverted))
            map = packer_.pack_channels(flipped_channels).value_or(*map);
    }

    void read_emission() {
        const std::optional<glm::dvec3> physical_color = inputs_.get_color(input_names::emissive);
        glm::dvec3 color = physical_color.value_or(properties_.vector("EmissiveColor"));
        double strength = physical_color ? inputs_.get_number(input_names::emissive_weight, 1)
                                         : properties_.get_number("EmissiveFactor", 1);
        const Connection* connection = inputs_.find_connection(input_names::emissive_map);
        material_.emissive_map = read_map(connection);
        if (material_.emissive_map) {
            color = glm::dvec3(has_image(material_.emissive_map) ? 1 : 0);
            // 3ds Max writes a factor of 0 beside a self-illumination map.
            if (connection->property == "EmissiveFactor" ||
                (!physical_color && !is_principled_ && strength < min_intentional_factor))
                strength = 1;
        }
        material_.emissive =
            clamp_to_unit(color) * static_cast<float>(strength > 0 ? std::min(strength, max_emissive_strength) : 0);
    }

    /// Exporters disagree on which of colour and factor carries transparency, but those that write Opacity get it
    /// right.
    float read_opacity_factor() const {
        const auto ignore_extremes = [](float value) {
            return value < min_intentional_factor || value > 1 - min_intentional_factor ? 1 : value;
        };
        const double phong_transmission =
            compute_mean(properties_.vector("TransparentColor")) * properties_.get_number("TransparencyFactor");
        const double transmission = inputs_.get_number(input_names::transmission, phong_transmission);
        // Maya writes 0 for an input that has a map.
        const double opacity = inputs_.find_connection({"Maya|opacity"}) != nullptr
                                   ? 1
                                   : compute_mean(inputs_.get_color({"Maya|opacity"}).value_or(glm::dvec3(1)));
        const double fallback = is_principled_ ? 1 - properties_.get_number("TransparencyFactor") : 1 - transmission;
        return clamp_to_unit(opacity) * ignore_extremes(clamp_to_unit(properties_.get_number("Opacity", fallback)));
    }

    /// Puts `source` into the alpha of the colour map. Returns whether it is there.
    bool pack_opacity(ChannelSource source) {
        const std::optional<TextureBinding> color = material_.colour_map;
        if (color && source.map->texture == color->texture && !source.is_inverted) return true;
        const std::optional<TextureBinding> rgb = has_image(color) ? color : std::nullopt;
        require_same_uv_set(rgb, source.map);
        if (!source.map) return false;
        const std::optional<TextureBinding> packed = packer_.pack_channels(
            {{{rgb, ImageChannel::red}, {rgb, ImageChannel::green}, {rgb, ImageChannel::blue}, source}});
        if (packed) material_.colour_map = packed;
        return packed.has_value();
    }

    void read_opacity_map(const Connection& connection, bool is_transmission) {
        ChannelSource source{read_map(&connection), ImageChannel::green, is_transmission};
        if (!source.map) return;
        const std::optional<ImageSample> sample = sample_image(source.map);
        const bool is_color_image = material_.colour_map && material_.colour_map->texture == source.map->texture;
        const bool reads_alpha = !is_transmission && (is_color_image || (sample && sample->has_alpha()));
        if (reads_alpha) source.channel = ImageChannel::alpha;
        // Without the map's image, the colour map's own alpha is the best there is.
        const bool is_packed = pack_opacity(source);
        if (!material_.colour_map) return;

        const bool needs_blending =
            is_packed && sample && sample->is_translucent(reads_alpha ? &Rgba8::a : &Rgba8::g, is_transmission);
        material_.colour.a = 1;
        material_.alpha_mode = needs_blending ? AlphaMode::blend : AlphaMode::test;
        // Hair, lashes and leaves are cards that are seen from both sides.
        material_.two_sided = material_.two_sided || !needs_blending;
    }

    void read_opacity() {
        material_.colour.a = read_opacity_factor();
        if (material_.colour.a < 1) material_.alpha_mode = AlphaMode::blend;
        if (const Connection* opacity = inputs_.find_connection(input_names::opacity_map)) {
            read_opacity_map(*opacity, false);
        } else if (const Connection* transmission = inputs_.find_connection(input_names::transmission_map)) {
            read_opacity_map(*transmission, true);
        } else if (properties_.get_number("Maya|use_opacity_map") != 0) {
            // Stingray PBS reads opacity from the alpha of its colour map.
            material_.colour.a = 1;
            material_.alpha_mode = properties_.has_value("Maya|mask_threshold") ? AlphaMode::test : AlphaMode::blend;
        }
        material_.alpha_cutoff =
            clamp_to_unit(inputs_.get_number({"Maya|mask_threshold", "3dsMax|main|alphaCutoff"}, 0.5));
        // The glTF material of 3ds Max counts opaque, mask and blend from 1.
        if (const int64_t mode = properties_.get_integer("3dsMax|main|alphaMode"); mode >= 1 && mode <= 3) {
            material_.alpha_mode = static_cast<AlphaMode>(mode - 1);
        }
    }

    Scene& scene_;
    const MaterialInputs& inputs_;
    const Properties& properties_;
    std::span<const std::string_view> uv_set_names_;
    TextureTable& textures_;
    MapPacker& packer_;
    bool is_principled_;
    Material material_;
};

}  // namespace

Material read_material(Scene& scene, const MaterialInputs& inputs, std::span<const std::string_view> uv_set_names,
                       TextureTable& textures, MapPacker& packer) {
    return MaterialReader(scene, inputs, uv_set_names, textures, packer).read();
}

}  // namespace kineo::formats::fbx
