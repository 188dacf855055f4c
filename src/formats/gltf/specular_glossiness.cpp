#include "formats/gltf/specular_glossiness.h"

#include <algorithm>
#include <cmath>

#include "core/srgb.h"

namespace kineo::formats::gltf {
namespace {

struct MetallicColor {
    glm::dvec3 colour;
    double metallic;
};

/// Finds the metal and colour that reflect as much diffuse and specular light as the specular-glossiness inputs.
MetallicColor solve_metallic_color(const glm::dvec3& diffuse, const glm::dvec3& specular) {
    constexpr double dielectric = 0.04;
    const auto get_max_component = [](const glm::dvec3& colour) { return std::max({colour.r, colour.g, colour.b}); };
    const double specular_intensity = std::clamp(get_max_component(specular), dielectric, 1.0);
    const double linear =
        get_max_component(diffuse) * (1 - specular_intensity) / (1 - dielectric) + specular_intensity - 2 * dielectric;
    const double root =
        (std::sqrt(linear * linear + 4 * dielectric * (specular_intensity - dielectric)) - linear) / (2 * dielectric);
    const double metallic = std::clamp(root, 0.0, 1.0);
    return {glm::mix(diffuse, specular, metallic * metallic), metallic};
}

/// The texel of `image` that covers texel (`x`, `y`) of `target`. White if `image` is empty.
Rgba8 sample_nearest(const Image& image, const Image& target, uint32_t x, uint32_t y) {
    return image.empty() ? Rgba8{255, 255, 255, 255}
                         : image.at(x * image.width / target.width, y * image.height / target.height);
}

glm::dvec4 to_linear_rgba(Rgba8 texel) {
    return {from_srgb(texel.r), from_srgb(texel.g), from_srgb(texel.b), texel.a / 255.0};
}

uint8_t to_unorm8(double value) {
    return static_cast<uint8_t>(std::lround(std::clamp(value, 0.0, 1.0) * 255));
}

}  // namespace

void convert_specular_glossiness_factors(const Json& extension, Material& material) {
    const glm::dvec4 diffuse = extension["diffuseFactor"].as_vector(glm::dvec4(1));
    const double glossiness = extension["glossinessFactor"].as_number(1);
    if (extension["specularGlossinessTexture"]) {
        material.colour = diffuse;
        material.metallic = 0;
        material.roughness = static_cast<float>(1 - glossiness / 2);
        return;
    }
    const auto [colour, metallic] = solve_metallic_color(diffuse, extension["specularFactor"].as_vector(glm::dvec3(1)));
    material.colour = glm::dvec4(colour, diffuse.a);
    material.metallic = static_cast<float>(metallic);
    material.roughness = static_cast<float>(1 - glossiness);
}

MetallicRoughnessMaps convert_specular_glossiness_maps(const Json& extension, const Image& diffuse,
                                                       const Image& specular_glossiness) {
    const glm::dvec4 diffuse_factor = glm::clamp(extension["diffuseFactor"].as_vector(glm::dvec4(1)), 0.0, 1.0);
    const glm::dvec4 specular_factor = glm::clamp(
        glm::dvec4(extension["specularFactor"].as_vector(glm::dvec3(1)), extension["glossinessFactor"].as_number(1)),
        0.0, 1.0);
    MetallicRoughnessMaps maps;
    maps.colour =
        Image(std::max(diffuse.width, specular_glossiness.width), std::max(diffuse.height, specular_glossiness.height));
    maps.metallic_roughness = maps.colour;
    for (uint32_t y = 0; y < maps.colour.height; ++y) {
        for (uint32_t x = 0; x < maps.colour.width; ++x) {
            const glm::dvec4 albedo = diffuse_factor * to_linear_rgba(sample_nearest(diffuse, maps.colour, x, y));
            const glm::dvec4 specular =
                specular_factor * to_linear_rgba(sample_nearest(specular_glossiness, maps.colour, x, y));
            const auto [colour, metallic] = solve_metallic_color(albedo, specular);
            const Vec3 rgb = colour;
            maps.colour.at(x, y) = {to_srgb(rgb.r), to_srgb(rgb.g), to_srgb(rgb.b), to_unorm8(albedo.a)};
            maps.metallic_roughness.at(x, y) = {255, to_unorm8(1 - specular.a), to_unorm8(metallic), 255};
        }
    }
    return maps;
}

}  // namespace kineo::formats::gltf
