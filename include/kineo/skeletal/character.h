#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kineo/core/material.h"
#include "kineo/core/result.h"
#include "kineo/core/texture.h"
#include "kineo/skeletal/clip.h"
#include "kineo/skeletal/mesh.h"
#include "kineo/skeletal/skeleton.h"
#include "kineo/skeletal/skin.h"

namespace kineo {

/// A cooked model, with everything needed to animate and draw it. Any number of threads may share a const one.
struct Character {
    Skeleton skeleton;
    /// Defines the skinning matrices that `instances` refer to.
    Skin skin;
    std::vector<Mesh> meshes;
    std::vector<MeshInstance> instances;
    std::vector<Material> materials;
    std::vector<Texture> textures;
    /// The animation clips, with unique names.
    std::vector<Clip> clips;
    /// What the source file contains and the character lacks, such as a texture that was not found.
    std::vector<std::string> warnings;

    /// Returns the clip named `name`, or an `ErrorCode::not_found` error that lists the clip names.
    Result<Clip> clip(std::string_view name) const;

    /// Returns the name of each morph weight of a pose, from its mesh. Names may be empty or repeated.
    std::vector<std::string_view> list_morph_names() const;
};

/// Returns the model-space vertex positions of all mesh instances in `pose`, concatenated in order. Allocates.
std::vector<Vec3> compute_deformed_positions(const Character& character, const Pose& pose);

/// Returns the model-space bounding box of the vertices in the rest pose, or of the bones if there are no vertices.
/// Allocates.
Bounds compute_rest_bounds(const Character& character);

}  // namespace kineo
