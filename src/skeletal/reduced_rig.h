#pragma once

#include <vector>

#include "kineo/skeletal/character.h"

// Fewer joints for a distant character. Parents precede their children, so any prefix of a skeleton is a skeleton.
namespace kineo::detail {

/// A skeleton, and a skin that computes the full character's palette from it.
struct ReducedRig {
    Skeleton skeleton;
    Skin skin;
};

/// Returns, for each joint, the distance in metres from its rest position to the farthest vertex or descendant that it
/// moves, including what clips add by translating and scaling it.
std::vector<float> compute_joint_extents(const Character& character);

/// Returns the smallest multiple of the block size, at most the joint count, that includes every joint whose extent is
/// `min_extent` metres or more.
size_t count_required_joints(std::span<const float> extents, float min_extent);

/// The first `joint_count` joints and all morphs. The other joints follow their ancestors rigidly, as at rest.
ReducedRig make_reduced_rig(const Character& character, size_t joint_count);

}  // namespace kineo::detail
