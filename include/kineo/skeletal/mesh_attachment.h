#pragma once

#include <string_view>

#include "kineo/skeletal/character.h"

// Combines the meshes of several characters. Each result has the joints and clips of its first argument, so they share
// poses, except that an attachment's morphs are appended. A result shares vertices, textures and clips with the
// arguments, and keeps those alive. These functions allocate.
namespace kineo {

/// Returns `base_character` with the meshes and materials of `attachment` added.
///
/// Joints are matched by name, in any order and without rig prefixes. A rigid mesh attaches to its nearest ancestor
/// joint that `base_character` has. A mesh whose morph names all occur in one base mesh uses the weights of that mesh.
///
/// Fails if `attachment` has no mesh, if a mesh is skinned to a bone that `base_character` lacks, or if the two rigs
/// differ both in rest pose and in joint axes or units.
Result<Character> wear(const Character& base_character, const Character& attachment);

/// Returns `base_character` with the meshes and materials of `replacement` in place of its own. Matches joints, and
/// fails, as `wear` does.
Result<Character> swap_meshes(const Character& base_character, const Character& replacement);

/// Returns `character` without the mesh instances that are named `name`, or whose mesh is. Fails with
/// `ErrorCode::not_found` if there is none.
Result<Character> hide_mesh(const Character& character, std::string_view name);

}  // namespace kineo
