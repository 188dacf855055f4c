#pragma once

#include <cstdint>
#include <vector>

#include "kineo/skeletal/mesh.h"
#include "kineo/skeletal/skeleton.h"
#include "kineo/skeletal/skin.h"
#include "kineo/source/model.h"

namespace kineo::cooking {

/// A model's skeleton, and where its nodes and morphs are found in a runtime pose.
struct Rig {
    Skeleton skeleton;
    std::vector<uint32_t> joint_indices_by_node;
    /// For each mesh instance.
    std::vector<uint32_t> first_morphs;
};

/// Converts `rotation` to floats and zeroes the components that are rounding noise. Files contain components of 1e-20
/// and less, whose products are denormal and several times slower to compute.
Quat to_stored_rotation(const glm::dquat& rotation);

/// Every node becomes a joint, in breadth-first order.
Rig make_rig(const source::Model& model);

/// Gives each distinct binding one skinning matrix, and fills in the instances' `matrices`. A joint that no mesh is
/// bound to gets its rest pose as its bind pose.
Skin make_skin(const source::Model& model, const Rig& rig, std::span<MeshInstance> instances);

}  // namespace kineo::cooking
