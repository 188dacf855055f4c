#pragma once

#include "cook/retarget/humanoid_rig.h"

namespace kineo::cooking {

/// How a joint of the target derives its rotation from the source.
struct JointLink {
    /// The source's joint. Where spines differ, the rotation is interpolated towards that of `next` by `blend`.
    uint32_t source_node = 0;
    OptionalNodeIndex next;
    double blend = 0;
    /// Rotates the joint from the target's reference pose to the source's, such as from an A-pose to a T-pose.
    glm::dquat alignment{1, 0, 0, 0};
    /// For a limb, the source's joint at its far end.
    OptionalNodeIndex source_end;
};

/// For each node of the target, its link if it has one.
using JointLinks = std::vector<std::optional<JointLink>>;

/// The source's node that corresponds best to a node of the target, with its `JointLink::alignment`.
struct Counterpart {
    uint32_t source_node = 0;
    glm::dquat alignment{1, 0, 0, 0};
};
using Counterparts = std::vector<std::optional<Counterpart>>;

/// Links the joints of the humanoid. `matching_nodes` gives, for each node of the target, the source's node of that
/// name.
JointLinks link_joints(const HumanoidRig& from, const HumanoidRig& to,
                       std::span<const OptionalNodeIndex> matching_nodes);

}  // namespace kineo::cooking
