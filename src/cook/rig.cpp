#include "cook/rig.h"

#include <algorithm>
#include <bit>
#include <map>

#include "kineo/source/evaluate.h"

namespace kineo::cooking {
namespace {

std::vector<uint32_t> sort_breadth_first(const std::vector<source::Node>& nodes) {
    std::vector<uint32_t> order;
    std::vector<std::vector<uint32_t>> children(nodes.size());
    for (uint32_t node = 0; node < nodes.size(); ++node) {
        (nodes[node].parent ? children[*nodes[node].parent] : order).push_back(node);
    }
    for (size_t index_in_order = 0; index_in_order < order.size(); ++index_in_order) {
        const std::vector<uint32_t>& child_nodes = children[order[index_in_order]];
        order.insert(order.end(), child_nodes.begin(), child_nodes.end());
    }
    return order;
}

JointKind to_joint_kind(source::NodeKind kind) {
    if (kind == source::NodeKind::joint) return JointKind::bone;
    return kind == source::NodeKind::object ? JointKind::object : JointKind::helper;
}

Mat3x4 invert_or_identity(const glm::dmat4& matrix) {
    const bool is_invertible = std::isnormal(static_cast<float>(glm::determinant(matrix)));
    return is_invertible ? Mat3x4::from(glm::inverse(matrix)) : Mat3x4();
}

}  // namespace

Quat to_stored_rotation(const glm::dquat& rotation) {
    Quat stored(rotation);
    for (int axis = 0; axis < 4; ++axis) {
        if (std::abs(stored[axis]) < 1e-9f) stored[axis] = 0;
    }
    return stored;
}

Rig make_rig(const source::Model& model) {
    std::vector<uint32_t> first_morphs;
    std::vector<double> weights;
    for (const std::vector<double>& instance_weights : source::make_rest_pose(model).morph_weights) {
        first_morphs.push_back(static_cast<uint32_t>(weights.size()));
        weights.insert(weights.end(), instance_weights.begin(), instance_weights.end());
    }
    Pose rest(model.nodes.size(), weights.size());
    std::ranges::copy(weights, rest.morph_weights().begin());

    std::vector<Joint> joints;
    std::vector<uint32_t> joint_indices_by_node(model.nodes.size());
    for (const uint32_t index : sort_breadth_first(model.nodes)) {
        const source::Node& node = model.nodes[index];
        joint_indices_by_node[index] = static_cast<uint32_t>(joints.size());
        rest.set_joint(joints.size(),
                       {Vec3(node.rest.translation), to_stored_rotation(node.rest.rotation), Vec3(node.rest.scale)});
        joints.push_back({.name = node.name,
                          .parent = node.parent ? std::optional(joint_indices_by_node[*node.parent]) : std::nullopt,
                          .kind = to_joint_kind(node.kind),
                          .source_index = node.source_index});
    }
    return {Skeleton(std::move(joints), std::move(rest)), std::move(joint_indices_by_node), std::move(first_morphs)};
}

Skin make_skin(const source::Model& model, const Rig& rig, std::span<MeshInstance> instances) {
    const std::vector<glm::dmat4> rest = source::compute_world_matrices(model, source::make_rest_pose(model));
    std::vector<Mat3x4> inverse_binds(rest.size());
    for (size_t node = 0; node < rest.size(); ++node)
        inverse_binds[rig.joint_indices_by_node[node]] = invert_or_identity(rest[node]);

    std::vector<bool> is_bound(rest.size());
    std::vector<SkinEntry> extra_entries;
    std::map<std::pair<uint32_t, std::array<float, 12>>, uint32_t> matrix_indices;
    for (size_t instance = 0; instance < instances.size(); ++instance) {
        for (const source::Binding& binding : model.instances[instance].bindings) {
            const uint32_t joint = rig.joint_indices_by_node[binding.node];
            const Mat3x4 inverse_bind = Mat3x4::from(binding.inverse_bind);
            const auto [entry, is_new] =
                matrix_indices.try_emplace({joint, std::bit_cast<std::array<float, 12>>(inverse_bind)}, joint);
            if (is_new && is_bound[joint]) {
                entry->second = static_cast<uint32_t>(inverse_binds.size() + extra_entries.size());
                extra_entries.push_back({joint, inverse_bind});
            } else if (is_new) {
                inverse_binds[joint] = inverse_bind;
                is_bound[joint] = true;
            }
            instances[instance].matrices.push_back(entry->second);
        }
    }
    return Skin(inverse_binds, extra_entries);
}

}  // namespace kineo::cooking
