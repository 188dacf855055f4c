#pragma once

#include "cook/retarget/humanoid_rig.h"

namespace kineo::cooking {

struct RetargetedTracks {
    std::vector<source::NodeTrack> tracks;
    /// For each node of the source, whether its motion reaches the target.
    std::vector<bool> is_used;
};

/// Returns tracks that make `target_rig` move as `source_rig` does in `clip`. Limbs have the same directions, and root
/// motion is scaled by the ratio of the leg lengths. `matching_nodes` gives, for each node of `target_rig`, the node of
/// `source_rig` with the same name: it pairs the joints outside the humanoid.
RetargetedTracks retarget_clip(const HumanoidRig& source_rig, const source::Clip& clip, const HumanoidRig& target_rig,
                               std::span<const OptionalNodeIndex> matching_nodes);

}  // namespace kineo::cooking
