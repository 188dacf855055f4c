#pragma once

#include <optional>
#include <vector>

#include "formats/fbx/mesh/geometry.h"
#include "formats/fbx/rig.h"

namespace kineo::formats::fbx {

/// The joint and bind matrix that a mesh's influences index.
struct SkinBinding {
    /// The model's node; none for the node that holds the mesh.
    std::optional<uint32_t> joint;
    /// From the space of the mesh's node to the joint's. Without it, the rest pose is the bind pose.
    std::optional<glm::dmat4> mesh_node_to_joint;
};

/// An affine matrix in metres, without `CoordinateConversion::root_rotation`; none if `record` has fewer than 16
/// numbers.
std::optional<glm::dmat4> read_matrix(Scene& scene, const Record& record, const CoordinateConversion& space);

/// Gives the mesh the weights of the geometry's skin, if it has one. Returns at least one binding.
std::vector<SkinBinding> add_influences(Scene& scene, const Object& geometry, const Rig& rig, Geometry& target);

}  // namespace kineo::formats::fbx
