#pragma once

#include "kineo/cook/merge.h"
#include "kineo/core/root_motion.h"

namespace kineo {

/// Selects where the root motion of a clip is stored.
enum class RootMotionMode {
    /// Leaves root motion in the tracks, and bakes an existing `Clip::root_path` back into them.
    keep,
    /// Extracts root motion to `Clip::root_path` if the clip ends at another position or heading. Other clips are
    /// unchanged, as are falls, deaths and the clips of a file that is mostly scenery.
    automatic,
    /// Extracts root motion to `Clip::root_path`, so that the tracks play in place. A clip that was authored in place
    /// gets the path along which its planted feet do not slide.
    root_motion,
    /// Removes root motion from the tracks and discards it.
    in_place,
};

/// Returns `clip` with its root motion stored as `mode` selects. Root motion is the motion of a root joint, if the clip
/// moves one. Otherwise it is the motion of the hips without their sway, so a straight walk gets a straight path at a
/// constant speed.
///
/// `model` must pass `source::validate`, and `clip` must be a clip for it. Fails with `ErrorCode::limit_exceeded` if
/// `clip` is too long to resample.
Result<source::Clip> with_travel(const source::Model& model, source::Clip clip, RootMotionMode mode,
                                 const JointMap& joint_map = {});

/// Returns the root path of `clip`, or else the path that `RootMotionMode::automatic` would extract, or else an empty
/// track. `model` must pass `source::validate`, and `clip` must be a clip for it.
Result<RootMotionTrack> find_root_path(const source::Model& model, const source::Clip& clip,
                                       const JointMap& joint_map = {});

/// Returns `clip` with left and right swapped in its joints, morphs, event names and root path. Joints are paired by
/// name, or by position in a humanoid whose names have no sides.
///
/// `model` must pass `source::validate`, and `clip` must be a clip for it. Fails with `ErrorCode::invalid_argument` if
/// the rig has no pairs or is not symmetrical.
Result<source::Clip> mirrored(const source::Model& model, source::Clip clip, const JointMap& joint_map = {});

}  // namespace kineo
