#pragma once

#include "cook/retarget/anatomical_hierarchy.h"
#include "cook/retarget/bind_pose.h"

namespace kineo::cooking {

/// A humanoid measured in its reference pose: the bind pose, rotated upright and to the model's front. It borrows the
/// model.
struct HumanoidRig {
    const source::Model& model;
    Humanoid body;
    AnatomicalHierarchy hierarchy;
    /// The rest pose, with the bind transforms for the descendants of the hips.
    source::Pose pose;
    /// For each node, its matrix in the reference pose. Only directions and distances are meaningful, not positions.
    std::vector<glm::dmat4> reference_matrices;
    /// Takes the bind pose to the reference pose.
    glm::dquat reference_rotation;
    /// Rotates +Z to the model's front.
    glm::dquat facing;
    /// The point of the floor that the model stands on.
    glm::dvec3 origin;
    /// From the hip to the ankle.
    double leg_length;
    double ankle_height;
    /// Whether the feet are side by side. If not, the file's only pose is a frame of some motion.
    bool is_standing;

    HumanoidRig(const source::Model& source_model, Humanoid humanoid);
    /// Measures the model in `bind` instead of its own bind pose.
    HumanoidRig(const source::Model& source_model, Humanoid humanoid, const BindPose& bind);

    /// Returns the vector from one node to another in the reference pose.
    glm::dvec3 get_reference_offset(uint32_t from, uint32_t to) const {
        return reference_matrices[to][3] - reference_matrices[from][3];
    }
    /// Returns the model-space rotation of `node` from the reference pose to `world`.
    glm::dquat compute_rotation_from_reference(std::span<const glm::dmat4> world, uint32_t node) const;
    /// The point between the hip sockets.
    glm::dvec3 compute_hip_center(std::span<const glm::dmat4> world) const;
};

}  // namespace kineo::cooking
