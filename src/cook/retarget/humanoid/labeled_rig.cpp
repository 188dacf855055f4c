#include "cook/retarget/humanoid/labeled_rig.h"

#include <algorithm>
#include <cmath>

#include "cook/retarget/bind_pose.h"
#include "source/geometry.h"

namespace kineo::cooking {
namespace {

std::vector<bool> mark_bones(const source::Model& model) {
    using source::NodeKind;
    // A glTF file of clips alone has no skin to mark its joints.
    const bool has_joints = std::ranges::contains(model.nodes, NodeKind::joint, &source::Node::kind);
    std::vector<bool> is_bound(model.nodes.size());
    for (const source::MeshInstance& instance : model.instances) is_bound[instance.bindings.front().node] = true;

    std::vector<bool> is_bone(model.nodes.size());
    std::vector<bool> is_in_skeleton(model.nodes.size());
    for (size_t index = 0; index < is_bone.size(); ++index) {
        const source::Node& node = model.nodes[index];
        is_in_skeleton[index] = node.kind == NodeKind::joint || (node.parent && is_in_skeleton[*node.parent]);
        const bool is_unmarked_bone = !has_joints || (is_in_skeleton[index] && !is_bound[index]);
        is_bone[index] = node.kind == NodeKind::joint || (node.kind == NodeKind::object && is_unmarked_bone);
    }
    return is_bone;
}

JointLabel make_explicit_label(std::string_view name) {
    JointLabel label = parse_joint_label(name);
    label.is_explicit = true;
    if (name.empty()) label.is_excluded = true;
    return label;
}

}  // namespace

LabeledRig::LabeledRig(const source::Model& source_model, const JointMap& joint_map, LabelSource label_source)
    : model(source_model), is_bone(mark_bones(model)), labels(model.nodes.size()) {
    const BindPose bind(model);
    std::ranges::transform(bind.world, std::back_inserter(positions), source::get_translation);
    has_extent = std::ranges::adjacent_find(positions, std::not_equal_to()) != positions.end();
    assign_labels(joint_map, label_source);
    index_hierarchy();
}

void LabeledRig::assign_labels(const JointMap& joint_map, LabelSource label_source) {
    if (label_source == LabelSource::humanoid_table) {
        for (const auto& [bone_name, node] : model.humanoid_joints) {
            if (node >= labels.size()) continue;
            is_bone[node] = true;
            labels[node] = make_explicit_label(bone_name);
        }
    }
    for (size_t node = 0; node < labels.size(); ++node) {
        if (!is_bone[node]) continue;
        const std::string& name = model.nodes[node].name;
        if (const auto mapped_name = find_mapped_name(name, joint_map)) {
            labels[node] = make_explicit_label(*mapped_name);
        } else if (label_source == LabelSource::node_names) {
            labels[node] = parse_joint_label(name);
        }
    }
}

void LabeledRig::index_hierarchy() {
    const size_t node_count = model.nodes.size();
    subtree_sizes_.assign(node_count, 1);
    for (size_t node = node_count; node-- > 0;) {
        if (const OptionalNodeIndex parent = model.nodes[node].parent) subtree_sizes_[*parent] += subtree_sizes_[node];
    }
    parent_bones.resize(node_count);
    child_bones.resize(node_count);
    std::vector<size_t> next_child_indices(node_count);
    size_t next_root_index = 0;
    for (uint32_t node = 0; node < node_count; ++node) {
        const OptionalNodeIndex parent = model.nodes[node].parent;
        size_t& next_index = parent ? next_child_indices[*parent] : next_root_index;
        preorder_indices_.push_back(next_index);
        next_child_indices[node] = next_index + 1;
        next_index += subtree_sizes_[node];

        if (parent) parent_bones[node] = is_bone[*parent] ? parent : parent_bones[*parent];
        if (is_bone[node]) (parent_bones[node] ? child_bones[*parent_bones[node]] : root_bones).push_back(node);
    }
}

bool LabeledRig::is_descendant(uint32_t node, uint32_t ancestor) const {
    return preorder_indices_[node] > preorder_indices_[ancestor] &&
           preorder_indices_[node] < preorder_indices_[ancestor] + subtree_sizes_[ancestor];
}

OptionalNodeIndex LabeledRig::find_common_ancestor(uint32_t first, uint32_t second) const {
    OptionalNodeIndex ancestor = first;
    while (ancestor && ancestor != second && !is_descendant(second, *ancestor)) ancestor = parent_bones[*ancestor];
    return ancestor;
}

std::vector<uint32_t> LabeledRig::list_chain(OptionalNodeIndex ancestor, uint32_t end) const {
    std::vector<uint32_t> chain;
    for (OptionalNodeIndex node = end; node && node != ancestor; node = parent_bones[*node]) chain.push_back(*node);
    std::ranges::reverse(chain);
    return chain;
}

std::vector<uint32_t> LabeledRig::list_bones(BodyPart part, std::optional<size_t> side) const {
    std::vector<uint32_t> bones;
    for (uint32_t node = 0; node < labels.size(); ++node) {
        if (labels[node].side == side && labels[node].implies_part(part)) bones.push_back(node);
    }
    return bones;
}

double compute_log_ratio(double first, double second) {
    const double ratio = first / second;
    return std::isnormal(ratio) ? std::abs(std::log(ratio)) : std::numeric_limits<double>::infinity();
}

double compute_distance_to_segment(const glm::dvec3& point, const glm::dvec3& start, const glm::dvec3& end) {
    const glm::dvec3 direction = source::normalize_or_zero(end - start);
    const double projection = std::clamp(glm::dot(point - start, direction), 0.0, glm::distance(start, end));
    return glm::distance(point, start + direction * projection);
}

}  // namespace kineo::cooking
