#pragma once

#include "cook/retarget/humanoid/humanoid.h"
#include "kineo/source/evaluate.h"

namespace kineo::cooking {

/// Evaluates poses on `Humanoid::anatomical_parents` instead of the file's hierarchy. Matrices are in model space, and
/// every array has one entry for each node.
struct AnatomicalHierarchy {
    using Transforms = std::vector<source::Transform>;

    std::vector<OptionalNodeIndex> parents;
    /// All nodes, each after its anatomical parent.
    std::vector<uint32_t> order;
    /// Whether a node is the hips or an anatomical descendant of them.
    std::vector<bool> is_in_body;

    explicit AnatomicalHierarchy(const Humanoid& body);

    glm::dmat4 get_parent_matrix(std::span<const glm::dmat4> world, uint32_t node) const;
    std::vector<glm::dmat4> compute_world_matrices(const Transforms& locals) const;
    /// Returns the transforms of `pose`, except that a node with another anatomical parent is placed on it as in
    /// `world`.
    Transforms convert_from_pose(const source::Model& model, const source::Pose& pose,
                                 std::span<const glm::dmat4> world) const;
    /// Overwrites `pose.local` with `locals`, expressed in the file's hierarchy.
    void convert_to_pose(const source::Model& model, const Transforms& locals, source::Pose& pose) const;
};

}  // namespace kineo::cooking
