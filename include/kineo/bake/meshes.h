#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/skeletal/character.h"

// Selects the meshes of a bake. Give the resulting character to `make_plan` and to the bake. It shares vertices,
// textures and clips with the arguments.
namespace kineo::bake {

/// Returns the name of each mesh instance of `character` that has triangles, in the order of baking. An unnamed
/// instance has the name of its mesh.
std::vector<std::string> list_mesh_names(const Character& character);

/// Returns `character` without the mesh instances whose name, or whose mesh's name, matches one of `patterns`. A
/// pattern is an exact name, or else a shell wildcard pattern with `*`, `?` and `[...]`. A pattern without a match is
/// an error that lists the names.
Result<Character> hide_meshes(const Character& character, std::span<const std::string> patterns);

/// Returns `character` with the meshes of `prop`, rigid in its rest pose, with its origin and axes on `joint`. `offset`
/// and the scale of the prop are as for `Socket::create`. Fails for an unknown `joint` or a `prop` without meshes.
Result<Character> attach_prop(const Character& character, std::string_view joint, const Character& prop,
                              const Transform& offset = {});

}  // namespace kineo::bake
