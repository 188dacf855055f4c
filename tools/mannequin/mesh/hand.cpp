#include <array>

#include "mesh/parts.h"

namespace kineo::mannequin {
namespace {

/// A ring of the palm has five vertices below, from the thumb's side on, and five above, coming back.
constexpr size_t palm_edge_count = 10;

struct PalmSection {
    double wrist_distance, half_width, above, below;
    /// How far the fingers move it.
    double knuckle_weight = 0;
};

constexpr std::array<PalmSection, 3> palm{{
    {0.024, 0.037, 0.021, 0.028},
    {0.064, 0.047, 0.02, 0.024},
    {0.104, 0.046, 0.017, 0.016, 0.55},
}};

VertexRow add_palm_ring(const PalmSection& section, Surface& cage) {
    VertexRow ring;
    for (size_t step = 0; step < palm_edge_count; ++step) {
        const bool below = step < palm_edge_count / 2;
        const size_t gap = below ? step : palm_edge_count - 1 - step;
        const double lateral = 1 - static_cast<double>(gap) / 2;
        const double height = (below ? -section.below : section.above) * (1 - 0.25 * lateral * lateral);
        const double arc = 1 - 0.1 * (lateral - 0.25) * (lateral - 0.25) * section.knuckle_weight;

        Vertex vertex{get_rest_position(joint::hand) +
                      Point(section.wrist_distance * arc, height, section.half_width * lateral)};
        vertex.weights[joint::hand] = 1 - section.knuckle_weight;
        // The fingers on either side of this gap share it.
        vertex.weights[joint::fingers[std::max<size_t>(gap, 1)]] += section.knuckle_weight / 2;
        vertex.weights[joint::fingers[std::min<size_t>(gap + 1, 4)]] += section.knuckle_weight / 2;
        ring.push_back(cage.add(vertex));
    }
    ring.push_back(ring.front());
    return ring;
}

/// A square ring at each joint after the root, which subdivision rounds to three quarters of `radius`.
void add_finger(uint32_t root, const VertexRow& opening, double radius, Surface& cage) {
    std::vector<VertexRow> rings;
    for (uint32_t bone = root; bone < root + 3; ++bone) {
        const bool is_tip = bone == root + 2;
        const SkinFunction skin = [&](Point position) {
            return Vertex{position}.bind(bone).bind(bone + 1, is_tip ? 0 : 0.5);
        };
        const Section section{get_rest_position(bone + 1), radius, radius, radius};
        rings.push_back(add_ring(section, get_rest_direction(root), 4, skin, cage, 0.125));
        radius *= 0.95;
    }
    rings.insert(rings.begin(), align_ring(opening, rings.front(), cage));
    add_loft(BodyPart::glove, rings, cage);
    add_cap(BodyPart::glove, rings.back(), cage);
}

}  // namespace

void add_hand(const VertexRow& wrist, Surface& cage) {
    // The wrist's front and back vertices each meet two of the palm's.
    std::vector<VertexRow> rings{wrist};
    rings[0].insert(rings[0].begin() + 4, wrist[4]);
    rings[0].push_back(wrist[0]);
    for (const PalmSection& section : palm) rings.push_back(add_palm_ring(section, cage));
    add_loft(BodyPart::glove, rings, cage);

    const VertexRow thumb_hole = cut_hole(rings, 1, palm_edge_count - 1, 1, cage);
    for (const uint32_t vertex : thumb_hole) cage.vertices[vertex].bind(joint::thumb, 0.25);
    add_finger(joint::thumb, thumb_hole, 0.019, cage);

    const VertexRow& knuckles = rings.back();
    for (size_t gap = 0; gap < 4; ++gap) {
        const size_t above = palm_edge_count - 1 - gap;
        const VertexRow opening{knuckles[gap], knuckles[gap + 1], knuckles[above - 1], knuckles[above], knuckles[gap]};
        add_finger(joint::fingers[gap + 1], opening, gap == 3 ? 0.0145 : 0.016, cage);
    }
}

}  // namespace kineo::mannequin
