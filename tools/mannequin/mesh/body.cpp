#include <array>
#include <cmath>

#include "mesh/parts.h"

// Subdivision pulls the surface in from these sections: by 3% on the torso and 7% on the limbs.
namespace kineo::mannequin {
namespace {

constexpr int half_torso_edge_count = 6;
constexpr int limb_edge_count = 8;

/// A section of the torso, which rises at the flanks like a saddle.
struct TorsoSection {
    Section section;
    double flank_rise = 0;
};

constexpr std::array<TorsoSection, 11> torso{{
    {{{0, 0.9, -0.005}, 0.176, 0.09, 0.108, 2.2}, 0.05},      // Groin
    {{{0, 0.985, -0.005}, 0.164, 0.102, 0.122, 2.4}, 0.025},  // Hips
    {{{0, 1.07, 0.003}, 0.142, 0.1, 0.094, 2.4}, 0.005},
    {{{0, 1.14, 0.005}, 0.132, 0.098, 0.086, 2.4}},  // Waist
    {{{0, 1.255, 0}, 0.162, 0.108, 0.108, 2.5}},
    {{{0, 1.32, -0.012}, 0.182, 0.138, 0.114, 2.7}, 0.018},  // Chest and armpit
    {{{0, 1.405, -0.018}, 0.19, 0.132, 0.114, 2.9}, 0.018},
    {{{0, 1.472, -0.022}, 0.176, 0.088, 0.094, 2.5}, 0.03},  // Top of the shoulder
    {{{0, 1.508, -0.022}, 0.082, 0.064, 0.07}, 0.022},       // Root of the neck
    {{{0, 1.548, -0.016}, 0.054, 0.054, 0.056}, 0.004},
    {{{0, 1.64, 0}, 0.054, 0.052, 0.056}},
}};
constexpr size_t armpit_row = 5;
constexpr size_t armpit_column = 2;
constexpr Point crotch{0, 0.835, -0.005};

constexpr std::array<Section, 9> arm{{
    {{0.24, 1.438, -0.02}, 0.073, 0.073, 0.072},  // Deltoid
    {{0.305, 1.426, -0.02}, 0.057, 0.058, 0.059},
    {{0.365, 1.423, -0.02}, 0.054, 0.063, 0.059},  // Biceps
    {{0.432, 1.425, -0.02}, 0.045, 0.045, 0.05},
    {{0.465, 1.425, -0.022}, 0.043, 0.038, 0.054},  // Elbow
    {{0.498, 1.425, -0.02}, 0.047, 0.047, 0.051},
    {{0.555, 1.425, -0.02}, 0.048, 0.054, 0.051},
    {{0.665, 1.425, -0.02}, 0.03, 0.035, 0.035},
    {{0.712, 1.425, -0.02}, 0.025, 0.032, 0.032},  // Wrist
}};

constexpr std::array<Section, 9> leg{{
    {{0.098, 0.825, 0}, 0.093, 0.1, 0.1},
    {{0.099, 0.72, 0.006}, 0.089, 0.104, 0.092},  // Thigh
    {{0.096, 0.58, 0.01}, 0.066, 0.072, 0.065},
    {{0.095, 0.515, 0.012}, 0.058, 0.07, 0.054},  // Knee
    {{0.095, 0.46, 0.004}, 0.054, 0.054, 0.06},
    {{0.098, 0.37, -0.008}, 0.069, 0.058, 0.086},  // Calf
    {{0.096, 0.25, -0.014}, 0.046, 0.046, 0.052},
    {{0.095, 0.165, -0.018}, 0.035, 0.038, 0.04},
    {{0.095, 0.09, -0.02}, 0.033, 0.036, 0.036},  // Inside the shoe
}};

/// A soft bulge on the torso, or with a `displacement` inwards a hollow.
struct Muscle {
    Point center;
    double radius;
    Point displacement;
};

constexpr std::array<Muscle, 5> muscles{{
    {{0.08, 1.35, 0.12}, 0.06, {0, -0.004, 0.018}},     // Pectoral
    {{0.08, 1.38, -0.125}, 0.06, {0, 0, -0.012}},       // Shoulder blade
    {{0, 1.2, -0.095}, 0.07, {0, 0, 0.008}},            // Hollow of the spine
    {{0.075, 0.93, -0.11}, 0.06, {0, -0.004, -0.026}},  // Buttock
    {{0.14, 1.27, -0.06}, 0.06, {0.008, 0, -0.004}},    // Latissimus
}};

Point apply_muscles(Point position) {
    Point displacement(0);
    for (const Muscle& muscle : muscles) {
        displacement +=
            muscle.displacement * std::exp(-std::pow(glm::distance(position, muscle.center) / muscle.radius, 2));
    }
    // The midline must stay where it is, to meet its mirror image.
    return position + displacement * Point(smooth_ramp(0, 0.02, position.x), 1, 1);
}

Vertex make_torso_vertex(Point position) {
    const double shoulder_height = smooth_ramp(1.27, 1.45, position.y);
    return Vertex{position}
        .bind(joint::hips)
        .bind(joint::thigh, 0.5 * smooth_ramp(1.03, 0.88, position.y))
        .bind(joint::spine, smooth_ramp(1.0, 1.14, position.y))
        .bind(joint::ribs, smooth_ramp(1.11, 1.26, position.y))
        .bind(joint::chest, smooth_ramp(1.22, 1.38, position.y))
        .bind(joint::neck, smooth_ramp(1.48, 1.55, position.y) * smooth_ramp(0.14, 0.05, position.x))
        .bind(joint::head, smooth_ramp(1.54, 1.63, position.y))
        .bind(joint::collar, smooth_ramp(0.04, 0.17, position.x) * shoulder_height)
        .bind(joint::upper_arm, 0.3 * smooth_ramp(0.11, 0.18, position.x) * smooth_ramp(1.25, 1.42, position.y));
}

Vertex make_arm_vertex(Point position) {
    return Vertex{position}
        .bind(joint::collar)
        .bind(joint::upper_arm, smooth_ramp(0.1, 0.28, position.x))
        .bind(joint::forearm, smooth_ramp(0.425, 0.505, position.x))
        .bind(joint::hand, smooth_ramp(0.66, 0.76, position.x));
}

Vertex make_leg_vertex(Point position) {
    return Vertex{position}
        .bind(joint::hips)
        .bind(joint::thigh, smooth_ramp(1.05, 0.78, position.y))
        .bind(joint::shin, smooth_ramp(0.58, 0.45, position.y))
        .bind(joint::foot, smooth_ramp(0.15, 0.06, position.y));
}

/// From the breastbone round to the spine.
VertexRow add_torso_row(const TorsoSection& torso_section, Surface& cage) {
    VertexRow row;
    for (int step = 0; step <= half_torso_edge_count; ++step) {
        Point position = torso_section.section.compute_point(0.5 * step / half_torso_edge_count, y_axis);
        position.y += torso_section.flank_rise * std::pow(position.x / torso_section.section.side, 2);
        row.push_back(cage.add(make_torso_vertex(apply_muscles(position))));
    }
    return row;
}

/// Grows a limb from an opening in the torso, and returns its last ring.
VertexRow add_limb(BodyPart part, const VertexRow& opening, std::span<const Section> sections, Point direction,
                   const SkinFunction& skin, Surface& cage) {
    std::vector<VertexRow> rings;
    for (const Section& section : sections) rings.push_back(add_ring(section, direction, limb_edge_count, skin, cage));
    rings.insert(rings.begin(), align_ring(opening, rings.front(), cage));
    add_loft(part, rings, cage);
    return rings.back();
}

}  // namespace

void add_body(Surface& cage) {
    std::vector<VertexRow> rows;
    rows.reserve(torso.size());
    for (const TorsoSection& torso_section : torso) rows.push_back(add_torso_row(torso_section, cage));
    add_loft(BodyPart::torso, rows, cage);
    add_cap(BodyPart::torso, rows.back(), cage);

    const VertexRow arm_opening = cut_hole(rows, armpit_row, armpit_column, 2, cage);
    add_hand(add_limb(BodyPart::arm, arm_opening, arm, x_axis, make_arm_vertex, cage), cage);

    VertexRow leg_opening = rows.front();
    leg_opening.push_back(cage.add(make_torso_vertex(crotch)));
    leg_opening.push_back(leg_opening.front());
    add_cap(BodyPart::leg, add_limb(BodyPart::leg, leg_opening, leg, -y_axis, make_leg_vertex, cage), cage);
}

}  // namespace kineo::mannequin
