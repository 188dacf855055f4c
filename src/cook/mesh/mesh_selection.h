#pragma once

#include "cook/retarget/rig_comparison.h"

namespace kineo::cooking {

/// Which mesh instances of `RigComparison::source_model` to append to `RigComparison::target_model`.
struct MeshSelection {
    std::vector<uint32_t> instances;
    /// Relates the source model's joints to the character's, for the selected instances.
    AxisCorrections corrections;
    /// These name the instances that are left out, other than copies of the character's own.
    std::vector<std::string> warnings;
};

/// Applies the rules that `merge_meshes` documents.
MeshSelection select_meshes(const RigComparison& rigs);

/// Whether `merge_meshes` would append an instance of `source_model` to `character`.
bool has_meshes_to_merge(const source::Model& character, const source::Model& source_model, const JointMap& joint_map);

/// For each node of the source model, the character's node that replaces it. The object that holds a rigid mesh is
/// never replaced, and neither is one without a name.
std::vector<OptionalNodeIndex> find_replacement_nodes(const RigComparison& rigs);

}  // namespace kineo::cooking
