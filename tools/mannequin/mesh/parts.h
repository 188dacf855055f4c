#pragma once

#include "mesh/loft.h"

// The left half of the figure, piece by piece.
namespace kineo::mannequin {

/// The cage of the torso, neck, arm, hand and leg, all in one piece.
void add_body(Surface& cage);
/// Grows from a ring of 8 edges.
void add_hand(const VertexRow& wrist, Surface& cage);

void add_head(Surface& surface);
/// The eye and mouth, which float just above the visor.
void add_face(Surface& surface);
void add_shoe(Surface& surface);

/// The point of the head's shell at these angles from straight ahead, in radians, `surface_offset` metres above it.
Point compute_head_point(double azimuth, double elevation, double surface_offset = 0);

/// 0 at `from`, 1 at `to` and level beyond both. `from` may be the greater.
inline double smooth_ramp(double from, double to, double value) {
    return glm::smoothstep(0.0, 1.0, (value - from) / (to - from));
}

}  // namespace kineo::mannequin
