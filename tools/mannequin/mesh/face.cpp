#include <cmath>
#include <numbers>

#include "mesh/parts.h"

namespace kineo::mannequin {
namespace {

/// An oval on the head, measured in the radians of `compute_head_point`.
struct Oval {
    double azimuth, elevation;
    double half_width, half_height;
    /// How far the ends of its upper and lower edges rise above their middles.
    double upper_curl = 0, lower_curl = 0;

    /// `horizontal` runs from -1 to 1, and `edge` is -1 below and 1 above.
    Point compute_point(double horizontal, double edge) const {
        constexpr double surface_offset = 0.002;
        const double height_scale = std::sqrt(1 - horizontal * horizontal);
        // Both edges must meet at the ends, so each sags from there by its own curl.
        const double sag = (edge > 0 ? upper_curl : lower_curl) * (1 - horizontal * horizontal);
        return compute_head_point(azimuth + half_width * horizontal,
                                  elevation + edge * half_height * height_scale - sag, surface_offset);
    }
};

struct Feature {
    Oval neutral, smiling, blinking;
};

// A smile moves the eye without resizing it, so that a blink on top still shuts it exactly.
constexpr Feature eye{
    .neutral = {0.36, 0.02, 0.125, 0.16},
    .smiling = {0.365, 0.04, 0.13, 0.16},
    .blinking = {0.36, -0.02, 0.145, 0.022, -0.045, -0.045},
};
constexpr Oval resting_mouth{0, -0.28, 0.18, 0.02, 0.045, 0.045};
constexpr Feature mouth{
    .neutral = resting_mouth,
    .smiling = {0, -0.245, 0.27, 0.035, 0.06, 0.125},
    .blinking = resting_mouth,
};

void add_feature(const Feature& feature, Surface& surface) {
    constexpr int step_count = 10;
    const auto add_vertex = [&](double horizontal, double edge) {
        const Point position = feature.neutral.compute_point(horizontal, edge);
        return surface.add(Vertex{.position = position,
                                  .smile = feature.smiling.compute_point(horizontal, edge) - position,
                                  .blink = feature.blinking.compute_point(horizontal, edge) - position}
                               .bind(joint::head));
    };
    // A feature on the midline is completed by its mirror image.
    const int first_step = feature.neutral.azimuth == 0 ? step_count / 2 : 0;
    std::vector<VertexRow> rows(2);
    for (int step = first_step; step <= step_count; ++step) {
        const double horizontal = -std::cos(std::numbers::pi * step / step_count);
        rows[0].push_back(add_vertex(horizontal, -1));
        rows[1].push_back(step == 0 || step == step_count ? rows[0].back() : add_vertex(horizontal, 1));
    }
    add_loft(BodyPart::face, rows, surface);
}

}  // namespace

void add_face(Surface& surface) {
    add_feature(eye, surface);
    add_feature(mouth, surface);
}

}  // namespace kineo::mannequin
