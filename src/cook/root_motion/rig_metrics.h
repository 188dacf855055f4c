#pragma once

#include "cook/retarget/humanoid/humanoid.h"

namespace kineo::cooking {

/// What root motion extraction and wrap inference need to know of a model, whatever the clip. It borrows the model,
/// whose clips may change while it lives.
struct RigMetrics {
    const source::Model& model;
    std::optional<Humanoid> humanoid;
    /// For each node, its model-space matrix in the rest pose.
    std::vector<glm::dmat4> rest_matrices;
    /// The longest side of the skeleton's bounds at rest, in metres.
    double size;
    /// For each node, whether a mesh instance that is not hidden is bound to it.
    std::vector<bool> is_bound;

    RigMetrics(const source::Model& source_model, const JointMap& joint_map);

    /// The node that carries the body in `clip`: a humanoid's hips, or else the highest node that the clip translates
    /// and that has most of the joints below it.
    OptionalNodeIndex find_trunk(const source::Clip& clip) const;
    /// A humanoid's ankles and toes; empty for other rigs.
    std::vector<uint32_t> get_foot_joints() const;
};

}  // namespace kineo::cooking
