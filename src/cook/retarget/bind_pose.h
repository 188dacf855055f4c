#pragma once

#include <algorithm>

#include "kineo/source/evaluate.h"

namespace kineo::cooking {

/// The pose in which a model was skinned. A file's rest pose is often only the frame at which it was saved.
struct BindPose {
    /// The highest bound joint and all unbound nodes are at rest, so the pose may have any orientation.
    source::Pose pose;
    std::vector<glm::dmat4> world;
    /// From the space that the mesh was modelled in to that of this pose.
    glm::dmat4 mesh_to_pose{1};
    /// For each node, whether a skin binds it.
    std::vector<bool> is_bound;

    explicit BindPose(const source::Model& model);

    bool has_skin() const { return std::ranges::contains(is_bound, true); }
};

/// The longest side of the box around the joints, or around all nodes if there are none.
double compute_skeleton_size(const source::Model& model, std::span<const glm::dmat4> world);

}  // namespace kineo::cooking
