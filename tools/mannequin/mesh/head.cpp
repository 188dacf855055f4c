#include <array>
#include <cmath>
#include <numbers>

#include "mesh/parts.h"

namespace kineo::mannequin {
namespace {

using std::numbers::pi;

constexpr Point skull_center{0, 1.68, 0.008};
constexpr Point radii{0.104, 0.12, 0.114};

Vertex make_head_vertex(Point position) {
    return Vertex{position}.bind(joint::head);
}

void add_shell(Surface& surface) {
    constexpr int band_count = 14;
    constexpr int half_edge_count = 12;
    std::vector<VertexRow> rows(band_count + 1);
    for (int band = 0; band <= band_count; ++band) {
        const bool is_pole = band == 0 || band == band_count;
        VertexRow& row = rows[band];
        for (int step = 0; step <= half_edge_count; ++step) {
            const Point position = compute_head_point(pi * step / half_edge_count, pi * band / band_count - pi / 2);
            row.push_back(is_pole && step > 0 ? row.front() : surface.add(make_head_vertex(position)));
        }
    }
    add_loft(BodyPart::head, rows, surface);
}

/// A disc like a headphone's.
void add_ear(Surface& surface) {
    constexpr std::array<glm::dvec2, 4> profile{{{0.088, 0.04}, {0.107, 0.038}, {0.113, 0.032}, {0.116, 0.017}}};
    std::vector<VertexRow> rings;
    for (const glm::dvec2 step : profile) {
        const Section section{{step.x, 1.678, -0.002}, step.y, step.y, step.y};
        rings.push_back(add_ring(section, x_axis, 14, make_head_vertex, surface));
    }
    add_loft(BodyPart::ear, rings, surface);
    add_cap(BodyPart::ear, rings.back(), surface);
}

}  // namespace

Point compute_head_point(double azimuth, double elevation, double surface_offset) {
    const Point direction(std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
                          std::cos(azimuth) * std::cos(elevation));
    // An egg, a little squared, whose lower half narrows and slides forward into a chin.
    const double radius_scale = 1 + 0.05 * std::pow(std::sin(2 * elevation), 2);
    const double jaw = smooth_ramp(0.15, -1.3, direction.y);
    const Point shape = direction * radii * radius_scale * Point(1 - 0.12 * jaw, 1, 1 - 0.22 * jaw);
    return skull_center + shape + z_axis * (0.022 * jaw) + direction * surface_offset;
}

void add_head(Surface& surface) {
    add_shell(surface);
    add_ear(surface);
}

}  // namespace kineo::mannequin
