#include "cook/retarget/joint_name_mapping.h"

namespace kineo::cooking {

NodesByName index_nodes_by_name(const source::Model& model, const JointMap& joint_map) {
    NodesByName nodes;
    std::map<JointName, size_t> name_counts;
    for (const source::NodeKind kind : {source::NodeKind::joint, source::NodeKind::object, source::NodeKind::helper}) {
        for (uint32_t node = 0; node < model.nodes.size(); ++node) {
            if (model.nodes[node].kind != kind) continue;
            const JointName name(model.nodes[node].name, joint_map);
            nodes[{name, name_counts[name]++}] = node;
        }
    }
    return nodes;
}

JointNameMapping::JointNameMapping(const source::Model& source_model, const source::Model& target_model,
                                   const JointMap& joint_map)
    : source_nodes_(target_model.nodes.size()), target_nodes_(source_model.nodes.size()) {
    const auto candidates = index_nodes_by_name(target_model, joint_map);
    for (const auto& [name, node] : index_nodes_by_name(source_model, joint_map)) {
        const auto match = candidates.find(name);
        if (match == candidates.end()) continue;
        target_nodes_[node] = match->second;
        source_nodes_[match->second] = node;
    }
}

}  // namespace kineo::cooking
