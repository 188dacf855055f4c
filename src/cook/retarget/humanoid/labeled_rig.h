#pragma once

#include <span>

#include "cook/retarget/humanoid/humanoid.h"
#include "cook/retarget/humanoid/joint_label.h"

namespace kineo::cooking {

enum class LabelSource : uint8_t { humanoid_table, node_names };

/// The labels, bind positions and hierarchy of a model's bones, as humanoid detection queries them. It borrows the
/// model. Each array but `root_bones` has one entry for each node.
class LabeledRig {
public:
    LabeledRig(const source::Model& source_model, const JointMap& joint_map, LabelSource label_source);

    const source::Model& model;
    /// Joints, and the nodes below them that hold no mesh. In a model without joints, all nodes but helpers.
    std::vector<bool> is_bone;
    /// Empty for nodes that are not bones.
    std::vector<JointLabel> labels;
    std::vector<glm::dvec3> positions;
    /// False if all nodes coincide. Names and the hierarchy are then the only evidence.
    bool has_extent = false;
    /// The nearest ancestor that is a bone, and its inverse relation.
    std::vector<OptionalNodeIndex> parent_bones;
    std::vector<std::vector<uint32_t>> child_bones;
    std::vector<uint32_t> root_bones;

    glm::dvec3 get_offset(uint32_t from, uint32_t to) const { return positions[to] - positions[from]; }
    double get_distance(uint32_t from, uint32_t to) const { return glm::length(get_offset(from, to)); }
    /// False if `node` is `ancestor`. Takes constant time.
    bool is_descendant(uint32_t node, uint32_t ancestor) const;
    /// Returns the lowest bone that is, or is an ancestor of, both bones.
    OptionalNodeIndex find_common_ancestor(uint32_t first, uint32_t second) const;
    /// Returns the bones below `ancestor` down to and including `end`. Without `ancestor`, it starts at a root.
    std::vector<uint32_t> list_chain(OptionalNodeIndex ancestor, uint32_t end) const;
    /// Returns the bones whose labels imply `part` on `side`, parents first.
    std::vector<uint32_t> list_bones(BodyPart part, std::optional<size_t> side) const;

private:
    void assign_labels(const JointMap& joint_map, LabelSource label_source);
    void index_hierarchy();

    std::vector<size_t> preorder_indices_;
    std::vector<size_t> subtree_sizes_;
};

/// Returns `|log(first / second)|`, or infinity if either is 0.
double compute_log_ratio(double first, double second);
double compute_distance_to_segment(const glm::dvec3& point, const glm::dvec3& start, const glm::dvec3& end);

}  // namespace kineo::cooking
