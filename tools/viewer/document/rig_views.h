#pragma once

#include "kineo/core/math.h"
#include "kineo/skeletal/character.h"

// Visualizations of a character's rig.
namespace kineo::viewer {

/// Returns the pose in which the meshes were bound, aligned so that the first bound joint is at its rest transform. A
/// joint that no skinned mesh uses keeps its local rest transform.
ModelPose compute_bind_pose(const Character& character);

/// Returns a copy of `character` whose vertex colors show the skinning weights of `joint`.
Character make_weight_colored_character(const Character& character, std::optional<uint32_t> joint);

/// Returns the linear color of `weight`: blue for 0, green for 0.5 and red for 1.
Vec3 get_weight_color(float weight);

}  // namespace kineo::viewer
