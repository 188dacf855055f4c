#pragma once

#include "kineo/source/model.h"

/// Kineo's own character, made entirely by code.
namespace kineo::mannequin {

/// `walk` and `run` play in place. Carried along +Z at these speeds, in metres a second, their feet hold the ground.
inline constexpr double walk_speed = 1.3;
inline constexpr double run_speed = 3.3;

/// A figure 1.8 m tall that stands on y = 0 in a T-pose and faces +Z.
///
/// - 65 joints with Mixamo's names and hierarchy, none of them rotated at rest.
/// - One mesh of about 6,000 triangles and one material, with at most 4 influences a vertex.
/// - The morphs `smile` and `blink`.
/// - The clips `idle`, `walk`, `run`, `wave` and `dance`: linear keys at 30 a second, ending as they begin. `walk` and
///   `run` are one stride each from the strike of the left heel, so they blend in phase.
source::Model make_model();

}  // namespace kineo::mannequin
