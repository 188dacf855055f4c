#pragma once

#include "cook/retarget/humanoid/humanoid.h"

namespace kineo::cooking {

/// The nodes of two models, paired by name whatever their namespaces and style.
class JointNameMapping {
public:
    JointNameMapping(const source::Model& source_model, const source::Model& target_model, const JointMap& joint_map);

    /// For each node of the target model, the source node with the same name.
    const std::vector<OptionalNodeIndex>& get_source_nodes() const { return source_nodes_; }
    /// For each node of the source model, the target node with the same name.
    const std::vector<OptionalNodeIndex>& get_target_nodes() const { return target_nodes_; }

private:
    std::vector<OptionalNodeIndex> source_nodes_;
    std::vector<OptionalNodeIndex> target_nodes_;
};

/// Maps a name and an index among the nodes of that name to a node. Joints come first, because the node of a mesh may
/// have a joint's name.
using NodesByName = std::map<std::pair<JointName, size_t>, uint32_t>;
NodesByName index_nodes_by_name(const source::Model& model, const JointMap& joint_map);

}  // namespace kineo::cooking
