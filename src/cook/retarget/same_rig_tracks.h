#pragma once

#include "cook/retarget/rig_comparison.h"

// Converting a clip between two files of one rig.
namespace kineo::cooking {

/// Returns the clip's own curves on the matching nodes, for rigs with the same joint axes and no reparented node. What
/// the clip does not animate is held at the source's rest pose. Where `differences` show that the target was bound with
/// another offset or scale, it keeps its own.
std::vector<source::NodeTrack> copy_tracks(const RigComparison& rigs, const source::Clip& clip,
                                           const BoneDifferences& differences);

/// Returns tracks that put each matching node at its source's model-space matrix, multiplied by its correction.
std::vector<source::NodeTrack> transfer_tracks(const RigComparison& rigs, const source::Clip& clip,
                                               const AxisCorrections& corrections);

}  // namespace kineo::cooking
