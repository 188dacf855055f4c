#pragma once

#include "kineo/skeletal/skeleton.h"

namespace kineo::detail {

/// Returns the matrix from the space of `joint` to that of `ancestor`, or of the model. For a few joints, this is less
/// work than solving the whole hierarchy.
inline glm::mat4 compute_chain_matrix(const Skeleton& skeleton, const Pose& pose, std::optional<uint32_t> joint,
                                      std::optional<uint32_t> ancestor = {}) {
    glm::mat4 matrix(1);
    for (; joint && joint != ancestor; joint = skeleton.get_joints()[*joint].parent)
        matrix = to_matrix(pose.get_joint(*joint)) * matrix;
    return matrix;
}

}  // namespace kineo::detail
