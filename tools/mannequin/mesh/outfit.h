#pragma once

#include "mesh/atlas.h"
#include "rig.h"

// What the figure wears: a track jacket, leggings, gloves, trainers and a helmet with a lit visor.
namespace kineo::mannequin {

/// sRGB, from 0 to 255.
using Color = glm::dvec3;

/// The colour at a point of the left half, in the T-pose.
Color compute_color(BodyPart part, Point position);
Color get_emission(BodyPart part);
double get_roughness(BodyPart part);

}  // namespace kineo::mannequin
