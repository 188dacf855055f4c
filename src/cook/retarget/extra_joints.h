#pragma once

#include "cook/retarget/joint_links.h"

namespace kineo::cooking {

/// Retargets the joints outside the humanoid that both rigs have, such as hair, twist joints, weapons, IK targets and
/// the root. Each repeats its source's motion relative to the nearest joint that is retargeted. It borrows both
/// rigs.
class ExtraJoints {
public:
    /// `matching_nodes` gives, for each node of `target_rig`, the node of `source_rig` with the same name.
    ExtraJoints(const HumanoidRig& source_rig, const HumanoidRig& target_rig, const JointLinks& links,
                std::span<const OptionalNodeIndex> matching_nodes, const source::Clip& clip);

    /// Sets the entries of `counterparts`, by target node, for the extra joints.
    void add_counterparts(Counterparts& counterparts) const;

    /// Moves the extra joints in `locals`, which are relative to the target's anatomical parents, to match the source's
    /// matrices in `source_world`. The humanoid's joints keep their model-space transforms.
    void apply_to_locals(std::span<const glm::dmat4> source_world, AnatomicalHierarchy::Transforms& locals) const;

private:
    /// Corresponding nodes of the two rigs, or without nodes their model spaces.
    struct Anchor {
        OptionalNodeIndex source_node;
        OptionalNodeIndex target_node;
        glm::dquat alignment{1, 0, 0, 0};
    };
    /// A hand or a foot. A joint near it in the source stays near it in the target, whatever the limb's proportions.
    struct Effector {
        Anchor anchor;
        /// Its influence is 1 up to this distance in the source, in metres, and fades to 0 at three times that.
        double radius = 0;
    };
    struct ExtraJoint {
        uint32_t source_node = 0;
        Anchor anchor;
        bool follows_effectors = false;
        /// True for an ancestor of the hips. It travels as the hips do, wherever it rests.
        bool is_root = false;
    };
    struct Placement {
        glm::dvec3 position;
        /// The rotation from the reference pose.
        glm::dquat rotation;
    };

    void find_effectors(const JointLinks& links);
    void find_extras(const JointLinks& links, std::span<const OptionalNodeIndex> matching_nodes,
                     const source::Clip& clip);
    Anchor get_anchor(const JointLinks& links, OptionalNodeIndex target_node, OptionalNodeIndex source_node) const;
    bool is_at_effector(uint32_t source_node, std::span<const glm::dmat4> source_world) const;
    Placement compute_anchored_placement(uint32_t node, const Anchor& anchor, std::span<const glm::dmat4> source_world,
                                         std::span<const glm::dmat4> world) const;
    Placement blend_with_effectors(uint32_t node, Placement placement, std::span<const glm::dmat4> source_world,
                                   std::span<const glm::dmat4> body_world) const;

    const HumanoidRig& source_rig_;
    const HumanoidRig& target_rig_;
    glm::dquat facing_rotation_;
    double scale_;
    std::vector<Effector> effectors_;
    /// For each node of the target.
    std::vector<std::optional<ExtraJoint>> extras_;
    std::vector<bool> is_humanoid_;
};

}  // namespace kineo::cooking
