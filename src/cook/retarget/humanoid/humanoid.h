#pragma once

#include <array>

#include "cook/retarget/humanoid/joint_name.h"

namespace kineo::cooking {

using OptionalNodeIndex = std::optional<uint32_t>;

/// Which of a model's nodes are which parts of a body.
struct Humanoid {
    struct BodySide {
        OptionalNodeIndex collar;
        uint32_t upper_arm = 0;
        uint32_t forearm = 0;
        OptionalNodeIndex hand;
        /// From the thumb to the little finger, each from its root.
        std::array<std::vector<uint32_t>, 5> fingers;
        uint32_t thigh = 0;
        uint32_t shin = 0;
        /// It need not be below the shin: some rigs keep their feet on the root.
        uint32_t foot = 0;
        OptionalNodeIndex toes;

        /// Returns the joints that are present.
        std::vector<uint32_t> list_joints() const;
    };

    uint32_t hips = 0;
    /// From above the hips to the joint that the arms hang from.
    std::vector<uint32_t> spine;
    std::vector<uint32_t> neck;
    OptionalNodeIndex head;
    std::array<BodySide, 2> sides;
    /// A joint below `hips` that carries the thighs but not the spine, as in Daz and Character Creator rigs.
    OptionalNodeIndex pelvis;
    /// For each node, the node that it moves with. This is its parent, except where the file's hierarchy is not
    /// anatomical: a flat Rigify export has its limbs on the root, and a Biped has its thighs on the spine. There are
    /// no cycles, but a node may precede its anatomical parent.
    std::vector<OptionalNodeIndex> anatomical_parents;

    /// Returns the joints that are present.
    std::vector<uint32_t> list_joints() const;
};

/// Identifies the limbs from `model.humanoid_joints`, else from names that agree with the hierarchy and the bind
/// positions, else from the topology alone. Entries of `joint_map` take precedence. The error names a missing joint.
Result<Humanoid> find_humanoid(const source::Model& model, const JointMap& joint_map);

}  // namespace kineo::cooking
