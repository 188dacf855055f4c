#pragma once

#include "cook/retarget/humanoid/labeled_rig.h"

// The stages of `find_humanoid`, in the order in which it runs them.
namespace kineo::cooking {

using BodySides = std::array<Humanoid::BodySide, 2>;

/// Sets the upper arms, forearms, hands, thighs, shins and feet from their labels. Of several candidates it selects
/// those that form chains, share the rig's prefix and are symmetric. The error names a joint that is missing.
Result<BodySides> find_limbs_by_name(const LabeledRig& rig);

/// Sets the same joints and the toes from two pairs of symmetric chains on an upright trunk. Labels only break ties.
std::optional<BodySides> find_limbs_by_topology(const LabeledRig& rig);

/// Sets the fingers of `body_side`, and its hand and toes if they are unset.
void find_extremities(const LabeledRig& rig, size_t side, Humanoid::BodySide& body_side);

/// Sets the hips, pelvis, spine, neck, head and collars from the limbs of `body`. Throws if no trunk joins the limbs.
void find_trunk(const LabeledRig& rig, Humanoid& body);

/// Returns `Humanoid::anatomical_parents` for a `body` whose other members are set.
std::vector<OptionalNodeIndex> find_anatomical_parents(const LabeledRig& rig, const Humanoid& body);

}  // namespace kineo::cooking
