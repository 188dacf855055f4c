#include "mesh/outfit.h"

#include <algorithm>
#include <cmath>

// Shapes are signed distances in metres, negative inside: `max` intersects two and `min` unites them. Being drawn in
// space, they cross the texture's seams unbroken.
namespace kineo::mannequin {
namespace {

constexpr Color ivory{240, 236, 227};
constexpr Color light_gray{203, 201, 198};
constexpr Color teal{22, 150, 160};
constexpr Color deep_teal{15, 112, 128};
constexpr Color coral{255, 112, 72};
constexpr Color navy{42, 55, 84};
constexpr Color gray_blue{60, 77, 112};
constexpr Color near_black{17, 22, 36};
constexpr Color visor_color{170, 245, 240};

/// Layers of paint at one point.
struct ColorLayers {
    Color color;

    /// Edges are soft by about a texel.
    void blend_layer(Color layer, double distance) {
        color = glm::mix(layer, color, glm::smoothstep(-0.001, 0.001, distance));
    }
};

double distance_to_band(double offset, double width) {
    return std::abs(offset) - width / 2;
}

double distance_to_rounded_box(glm::dvec2 offset, glm::dvec2 half_size, double radius) {
    const glm::dvec2 outside = glm::abs(offset) - half_size + radius;
    return glm::length(glm::max(outside, 0.0)) + std::min(std::max(outside.x, outside.y), 0.0) - radius;
}

Color shade_leggings(Point position) {
    ColorLayers layers{navy};
    const double inner_side = 0.1 - position.x;
    const double seam_offset = position.z - 0.012 * std::sin((position.y - 0.35) * 5.5);
    layers.blend_layer(ivory, std::max({distance_to_band(seam_offset - 0.009, 0.011), inner_side, 0.2 - position.y}));
    layers.blend_layer(coral, std::max({distance_to_band(seam_offset + 0.009, 0.011), inner_side, 0.2 - position.y}));
    layers.blend_layer(gray_blue,
                       std::max(distance_to_rounded_box({position.x - 0.095, position.y - 0.52}, {0.036, 0.058}, 0.033),
                                0.02 - position.z));
    layers.blend_layer(teal, position.y - 0.205);
    return layers.color;
}

Color shade_jacket(Point position) {
    ColorLayers layers{teal};
    // Dark flanks follow the taper of the ribs.
    const double flank = 0.092 + 0.9 * std::pow(position.y - 1.12, 2) - position.x;
    layers.blend_layer(deep_teal, std::max(flank, position.y - 1.4 + 0.3 * std::max(position.x - 0.16, 0.0)));

    // The yoke dips to a chevron on the chest and the back, and runs out along the top of the sleeve.
    const double chevron = 1.31 + 0.52 * position.x;
    const double round_sleeve = 1.2 * glm::smoothstep(0.17, 0.45, position.x);
    const double sleeve = 1.425 + round_sleeve * std::abs(position.z + 0.02);
    const double yoke = (std::min(chevron, sleeve) - position.y) / std::hypot(1, round_sleeve);
    layers.blend_layer(coral, distance_to_band(yoke - 0.007, 0.016));
    layers.blend_layer(ivory, yoke);

    const double hem = 1.025 + 0.8 * position.x * position.x - position.y;
    const double back = 0.02 - position.z;
    layers.blend_layer(navy, std::max(distance_to_band(position.x, 0.007), back));
    layers.blend_layer(coral,
                       std::max(distance_to_rounded_box({position.x, position.y - 1.44}, {0.007, 0.016}, 0.006), back));
    layers.blend_layer(deep_teal, -hem - 0.028);
    if (position.x < 0.25) layers.blend_layer(shade_leggings(position), -hem);

    const double collar = glm::distance(position, Point(0, 1.6, 0.006)) - 0.122;
    layers.blend_layer(teal, collar - 0.012);
    layers.blend_layer(navy, collar);
    layers.blend_layer(navy, 0.66 - position.x);
    layers.blend_layer(ivory, 0.7 - position.x);
    return layers.color;
}

Color shade_helmet(Point position) {
    ColorLayers layers{ivory};
    layers.blend_layer(coral, std::max(distance_to_band(position.x, 0.032),
                                       std::min(1.758 - position.y, std::max(position.z, 1.62 - position.y))));
    const double narrowing = 1 + 2.2 * std::max(1.68 - position.y, 0.0);
    const double visor = std::max(
        distance_to_rounded_box({position.x * narrowing, position.y - 1.67}, {0.085, 0.067}, 0.05), 0.03 - position.z);
    layers.blend_layer(light_gray, visor - 0.004);
    layers.blend_layer(near_black, visor);
    return layers.color;
}

Color shade_ear(Point position) {
    ColorLayers layers{navy};
    layers.blend_layer(coral, 0.108 - position.x);
    return layers.color;
}

Color shade_shoe(Point position) {
    ColorLayers layers{ivory};
    const double center_distance = std::abs(position.x - heel.x);
    layers.blend_layer(teal, position.z - 0.01 + 0.4 * position.y);
    const double instep_offset = 0.8 * position.z - 0.6 * position.y;
    for (const double lace : {-0.028, -0.006, 0.016, 0.038}) {
        layers.blend_layer(
            navy, std::max(distance_to_rounded_box({center_distance, instep_offset - lace}, {0.02, 0.004}, 0.004),
                           -position.z));
    }
    layers.blend_layer(navy, 0.139 - position.y);
    const double sole = position.y - 0.024 - 0.1 * std::abs(position.z - 0.09);
    layers.blend_layer(light_gray, sole - 0.005);
    layers.blend_layer(coral, sole);
    return layers.color;
}

}  // namespace

Color compute_color(BodyPart part, Point position) {
    switch (part) {
        case BodyPart::torso:
        case BodyPart::arm:
            return shade_jacket(position);
        case BodyPart::leg:
            return shade_leggings(position);
        case BodyPart::head:
            return shade_helmet(position);
        case BodyPart::ear:
            return shade_ear(position);
        case BodyPart::shoe:
            return shade_shoe(position);
        case BodyPart::face:
            return visor_color;
        case BodyPart::glove:
            break;
    }
    return ivory;
}

Color get_emission(BodyPart part) {
    return part == BodyPart::face ? visor_color * 0.8 : Color(0);
}

double get_roughness(BodyPart part) {
    const bool is_hard = part == BodyPart::head || part == BodyPart::ear;
    return is_hard ? 0.3 : 0.62;
}

}  // namespace kineo::mannequin
