#include <array>

#include "mesh/parts.h"

namespace kineo::mannequin {
namespace {

constexpr int ring_edge_count = 16;

/// The shoe's outline at one height.
struct Outline {
    double height, back, front, half_width, squareness;
};

constexpr std::array<Outline, 9> outlines{{
    {0, heel.z, 0.194, 0.047, 2.7},
    {0.009, -0.087, 0.203, 0.054, 2.7},
    {0.032, -0.085, 0.202, 0.052, 2.7},  // Top of the sole
    {0.055, -0.083, 0.186, 0.048, 2.6},
    {0.073, -0.08, 0.128, 0.045, 2.4},  // Over the toes
    {0.1, -0.073, 0.072, 0.043, 2.2},   // Instep
    {0.125, -0.069, 0.044, 0.043, 2.1},
    {0.15, -0.068, 0.036, 0.044, 2},  // Collar
    {0.153, -0.05, 0.014, 0.029, 2},
}};

/// All of the shoe from the ball on goes with the toes, which stay flat on the ground while the heel lifts.
Vertex make_shoe_vertex(Point position) {
    const double ball_z = get_rest_position(joint::toes).z;
    position.x = heel.x + (position.x - heel.x) * (0.88 + 0.16 * smooth_ramp(-0.02, ball_z, position.z) +
                                                   0.12 * smooth_ramp(0.07, 0.13, position.y));
    position.y += 0.01 * smooth_ramp(ball_z + 0.02, ball_z + 0.12, position.z) *
                  smooth_ramp(0.07, 0.02, position.y);  // The toe springs up.
    return Vertex{position}
        .bind(joint::foot)
        .bind(joint::toes, smooth_ramp(ball_z - 0.05, ball_z - 0.01 + position.y, position.z))
        .bind(joint::shin, smooth_ramp(0.07, 0.16, position.y) * smooth_ramp(0.09, 0.03, position.z));
}

/// Strips from side to side, which bend where the sole does.
void add_tread(const VertexRow& rim, Surface& surface) {
    const glm::dvec2 uv = compute_atlas_uv(BodyPart::shoe, {0.5, 1});
    for (int step = 0; step < ring_edge_count / 2; ++step) {
        std::vector<Corner> corners{{rim[step + 1], uv}, {rim[step], uv}};
        if (step > 0) corners.push_back({rim[ring_edge_count - step], uv});
        if (step + 1 < ring_edge_count / 2) corners.push_back({rim[ring_edge_count - step - 1], uv});
        surface.polygons.push_back({BodyPart::shoe, corners});
    }
}

}  // namespace

void add_shoe(Surface& surface) {
    std::vector<VertexRow> rings;
    for (const auto& [height, back, front, half_width, squareness] : outlines) {
        const double half_length = (front - back) / 2;
        const Section section{{heel.x, height, back + half_length}, half_width, half_length, half_length, squareness};
        rings.push_back(add_ring(section, y_axis, ring_edge_count, make_shoe_vertex, surface));
    }
    add_loft(BodyPart::shoe, rings, surface);
    add_tread(rings.front(), surface);
}

}  // namespace kineo::mannequin
