#include "cook/retarget/rig_comparison.h"

#include <algorithm>
#include <array>

#include "source/geometry.h"
#include "source/resample.h"

namespace kineo::cooking {
namespace {

/// A fraction of the skeleton's size.
constexpr double position_tolerance = 1e-3;

bool is_same_space(const glm::dmat4& a, const glm::dmat4& b, double max_distance) {
    for (int axis = 0; axis < 3; ++axis) {
        if (glm::distance(a[axis], b[axis]) > 1e-3 * glm::length(a[axis])) return false;
    }
    return glm::distance(a[3], b[3]) <= max_distance;
}

bool are_scales_equal(const glm::dvec3& first, const glm::dvec3& second) {
    return glm::distance(first, second) <= 1e-2 * glm::length(first);
}

struct PointPair {
    glm::dvec3 from;
    glm::dvec3 to;
};

/// Returns the rigid transform that aligns the largest triangle at the first point, unless the points are collinear.
std::optional<glm::dmat4> fit_rigid_transform(std::span<const PointPair> points) {
    const PointPair& origin = points.front();
    const PointPair& farthest = *std::ranges::max_element(
        points, {}, [&](const PointPair& point) { return glm::distance(point.from, origin.from); });
    const auto get_line_distance = [&](const PointPair& point) {
        return glm::length(
            glm::cross(point.from - origin.from, source::normalize_or_zero(farthest.from - origin.from)));
    };
    const PointPair& apex = *std::ranges::max_element(points, {}, get_line_distance);
    if (get_line_distance(apex) <= 0.02 * glm::distance(farthest.from, origin.from)) return {};
    const glm::dquat rotation =
        source::make_basis_rotation(apex.to - origin.to, farthest.to - origin.to) *
        glm::conjugate(source::make_basis_rotation(apex.from - origin.from, farthest.from - origin.from));
    return source::Transform{origin.to - rotation * origin.from, rotation}.to_matrix();
}

/// Returns the first of `candidates`, the identity and a rigid fit that takes each point within `tolerance` of its
/// pair.
std::optional<glm::dmat4> find_alignment(std::span<const PointPair> points, std::vector<glm::dmat4> candidates,
                                         double tolerance) {
    candidates.emplace_back(1);
    if (const auto fitted = fit_rigid_transform(points)) candidates.push_back(*fitted);
    for (const glm::dmat4& candidate : candidates) {
        const auto is_aligned = [&](const PointPair& point) {
            return glm::distance(glm::dvec3(candidate * glm::dvec4(point.from, 1)), point.to) <= tolerance;
        };
        const bool is_rigid = std::abs(glm::determinant(candidate) - 1) < 1e-3;
        if (is_rigid && std::ranges::all_of(points, is_aligned)) return candidate;
    }
    return {};
}

}  // namespace

RigComparison::RigComparison(const source::Model& borrowed_source, const source::Model& borrowed_target,
                             const JointMap& joint_map)
    : source_model(borrowed_source),
      target_model(borrowed_target),
      name_mapping(source_model, target_model, joint_map),
      source_bind(source_model),
      target_bind(target_model),
      source_rest_(source::compute_world_matrices(source_model, source::make_rest_pose(source_model))),
      target_rest_(source::compute_world_matrices(target_model, source::make_rest_pose(target_model))),
      size_(compute_skeleton_size(target_model, target_rest_)),
      shared_ancestors_(source_model.nodes.size()),
      has_shared_joint_above_(source_model.nodes.size()) {
    // In a rigid hierarchy, objects take the role of joints.
    const bool has_joints = std::ranges::contains(target_model.nodes, source::NodeKind::joint, &source::Node::kind);
    for (size_t node = 0; node < source_model.nodes.size(); ++node) {
        const OptionalNodeIndex parent = source_model.nodes[node].parent;
        if (!parent) continue;
        const OptionalNodeIndex target = name_mapping.get_target_nodes()[*parent];
        const bool is_shared = target && source_model.nodes[*parent].kind != source::NodeKind::helper;
        const bool is_joint = is_shared && (!has_joints || target_model.nodes[*target].kind == source::NodeKind::joint);
        shared_ancestors_[node] = is_shared ? parent : shared_ancestors_[*parent];
        has_shared_joint_above_[node] = is_joint || has_shared_joint_above_[*parent];
    }
}

bool RigComparison::is_bound_in_both(uint32_t node) const {
    const OptionalNodeIndex target = name_mapping.get_target_nodes()[node];
    return target && source_bind.is_bound[node] && target_bind.is_bound[*target];
}

bool RigComparison::has_known_bind(uint32_t node) const {
    return is_bound_in_both(node) && shared_ancestors_[node] && is_bound_in_both(*shared_ancestors_[node]);
}

bool RigComparison::has_shared_joint_above(uint32_t node) const {
    return has_shared_joint_above_[node];
}

bool RigComparison::is_displaced(uint32_t node, const source::NodeTrack* track, double relative_tolerance) const {
    const uint32_t ancestor = *shared_ancestors_[node];
    const uint32_t target = *name_mapping.get_target_nodes()[node];
    const uint32_t target_ancestor = *name_mapping.get_target_nodes()[ancestor];
    const auto get_offset = [](const Matrices& world, uint32_t start, uint32_t end) {
        return glm::dvec3(glm::inverse(world[start]) * world[end][3]);
    };
    std::vector<glm::dvec3> offsets{get_offset(source_bind.world, ancestor, node),
                                    get_offset(source_rest_, ancestor, node)};
    double motion_range = 0;
    if (track != nullptr && !track->translation.empty() && !has_known_bind(node)) {
        const std::vector<glm::dvec3>& values = track->translation.values;
        if (source_model.nodes[node].parent == ancestor) offsets.push_back(values.front());
        for (const glm::dvec3& value : values)
            motion_range = std::max(motion_range, glm::distance(value, values.front()));
    }
    const double meters_per_unit = glm::length(target_bind.world[target_ancestor][0]);
    for (const Matrices* world : {&target_bind.world, &target_rest_}) {
        const glm::dvec3 expected = get_offset(*world, target_ancestor, target);
        const auto is_near = [&](const glm::dvec3& offset) {
            const double tolerance = 2 * motion_range + relative_tolerance * glm::length(expected);
            // A NaN, from an ancestor of scale 0, is no evidence of a difference.
            return !((glm::distance(offset, expected) - tolerance) * meters_per_unit > position_tolerance * size_);
        };
        if (std::ranges::any_of(offsets, is_near)) return false;
    }
    return true;
}

bool RigComparison::has_same_bone_length(uint32_t node) const {
    const uint32_t ancestor = *shared_ancestors_[node];
    const std::vector<OptionalNodeIndex>& targets = name_mapping.get_target_nodes();
    const double length = glm::distance(source_bind.world[node][3], source_bind.world[ancestor][3]);
    const double expected =
        glm::distance(target_bind.world[*targets[node]][3], target_bind.world[*targets[ancestor]][3]);
    return std::abs(length - expected) <= 1e-4 * expected;
}

bool RigComparison::is_rescaled(uint32_t node, const source::NodeTrack* track) const {
    const uint32_t target = *name_mapping.get_target_nodes()[node];
    if (are_scales_equal(source_bind.pose.local[node].scale, target_bind.pose.local[target].scale)) return false;
    if (has_known_bind(node) || track == nullptr || track->scale.empty()) return true;
    return !has_shared_joint_above(node) && !source::is_animated(track->scale);
}

BoneDifferences RigComparison::compare_bones(const source::Clip& clip, double relative_tolerance) const {
    std::vector<const source::NodeTrack*> tracks(source_model.nodes.size());
    for (const source::NodeTrack& track : clip.node_tracks) tracks[track.node] = &track;
    BoneDifferences differences;
    for (uint32_t node = 0; node < tracks.size(); ++node) {
        if (!name_mapping.get_target_nodes()[node] || source_model.nodes[node].kind == source::NodeKind::helper)
            continue;
        if (is_rescaled(node, tracks[node])) differences.rescaled.push_back(node);
        // The topmost joint is wherever the pose puts it.
        if (!has_shared_joint_above(node)) continue;
        ++differences.bone_count;
        if (!is_displaced(node, tracks[node], relative_tolerance)) continue;
        differences.displaced.push_back(node);
        if (has_same_bone_length(node)) differences.reoriented.push_back(node);
    }
    return differences;
}

OptionalNodeIndex RigComparison::find_reparented_node(const source::Clip& clip, bool allow_resizing) const {
    // Whether a node or an ancestor is animated and has no matching node in the target.
    std::vector<bool> has_unmatched_motion = source::mark_animated_nodes(source_model, clip);
    const std::vector<OptionalNodeIndex>& targets = name_mapping.get_target_nodes();
    for (uint32_t node = 0; node < targets.size(); ++node) {
        const source::Node& source_node = source_model.nodes[node];
        const bool has_unmatched_parent_motion = source_node.parent && has_unmatched_motion[*source_node.parent];
        has_unmatched_motion[node] = !targets[node] && (has_unmatched_motion[node] || has_unmatched_parent_motion);
        if (!targets[node]) continue;

        const source::Node& target_node = target_model.nodes[*targets[node]];
        if (source_node.parent && target_node.parent && targets[*source_node.parent] == target_node.parent) continue;
        if (has_unmatched_parent_motion) return node;
        const glm::dmat4 source_parent = source::get_parent_world_matrix(source_model, source_rest_, node);
        const glm::dmat4 target_parent = source::get_parent_world_matrix(target_model, target_rest_, *targets[node]);
        const bool is_resized = !has_shared_joint_above(node) &&
                                are_scales_equal(source_node.rest.scale, target_node.rest.scale) &&
                                !are_scales_equal(source::decompose_matrix(source_parent, {}).scale,
                                                  source::decompose_matrix(target_parent, {}).scale);
        if (!(allow_resizing && is_resized) && !is_same_space(source_parent, target_parent, position_tolerance * size_))
            return node;
    }
    return {};
}

/// Returns the nodes of `source_model` whose positions identify the rig: those bound in both models, else the shared
/// joints, else all shared nodes.
std::vector<uint32_t> RigComparison::list_shared_joints() const {
    std::array<std::vector<uint32_t>, 3> nodes_by_priority;
    for (uint32_t node = 0; node < source_model.nodes.size(); ++node) {
        const OptionalNodeIndex target = name_mapping.get_target_nodes()[node];
        if (!target) continue;
        if (is_bound_in_both(node)) nodes_by_priority[0].push_back(node);
        if (target_model.nodes[*target].kind == source::NodeKind::joint) nodes_by_priority[1].push_back(node);
        nodes_by_priority[2].push_back(node);
    }
    for (std::vector<uint32_t>& nodes : nodes_by_priority) {
        if (!nodes.empty()) return std::move(nodes);
    }
    return {};
}

std::optional<AxisCorrections> RigComparison::find_axis_corrections(double relative_tolerance) const {
    const std::vector<uint32_t> joints = list_shared_joints();
    if (joints.empty()) return {};
    const std::vector<OptionalNodeIndex>& targets = name_mapping.get_target_nodes();
    const auto compute_corrections = [&](const Matrices& source_world, const Matrices& target_world,
                                         std::vector<glm::dmat4> candidates) {
        std::vector<PointPair> points;
        for (const uint32_t joint : joints)
            points.push_back({source_world[joint][3], target_world[*targets[joint]][3]});
        return find_alignment(points, std::move(candidates), relative_tolerance * size_)
            .transform([&](const glm::dmat4& alignment) {
                AxisCorrections corrections(targets.size(), glm::dmat4(1));
                for (size_t node = 0; node < targets.size(); ++node) {
                    if (!targets[node]) continue;
                    const glm::dmat4 correction =
                        glm::inverse(alignment * source_world[node]) * target_world[*targets[node]];
                    if (std::isnormal(glm::determinant(correction))) corrections[node] = correction;
                }
                return corrections;
            });
    };
    // Files of one character usually share their mesh space, which aligns even a straight chain.
    std::vector<glm::dmat4> candidates;
    if (is_bound_in_both(joints.front()))
        candidates.push_back(target_bind.mesh_to_pose * glm::inverse(source_bind.mesh_to_pose));
    if (auto corrections = compute_corrections(source_bind.world, target_bind.world, candidates)) return corrections;
    return compute_corrections(source_rest_, target_rest_, {});
}

bool RigComparison::has_other_bind_axes(const AxisCorrections& corrections) const {
    for (uint32_t node = 0; node < corrections.size(); ++node) {
        const glm::dquat rotation = source::extract_rotation(glm::dmat3(corrections[node]));
        if (is_bound_in_both(node) && source::compute_angle_between(rotation, source::identity_rotation) > 0.01)
            return true;
    }
    return false;
}

}  // namespace kineo::cooking
