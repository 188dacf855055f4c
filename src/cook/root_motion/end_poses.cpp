#include "cook/root_motion/end_poses.h"

#include <algorithm>

#include "cook/root_motion/trajectory.h"
#include "kineo/source/evaluate.h"
#include "source/geometry.h"

namespace kineo::cooking {
namespace {

std::vector<uint32_t> find_body_nodes(const RigMetrics& rig, uint32_t trunk) {
    std::vector<uint32_t> nodes = rig.humanoid ? rig.humanoid->list_joints() : std::vector<uint32_t>();
    std::vector<bool> is_descendant(rig.model.nodes.size());
    for (uint32_t node = trunk; node < is_descendant.size(); ++node) {
        const source::Node& source_node = rig.model.nodes[node];
        is_descendant[node] = node == trunk || (source_node.parent && is_descendant[*source_node.parent]);
        if (is_descendant[node] && source_node.kind == source::NodeKind::joint) nodes.push_back(node);
    }
    if (nodes.empty()) nodes.push_back(trunk);
    return nodes;
}

}  // namespace

EndPoses::EndPoses(const RigMetrics& rig, const source::Clip& clip, uint32_t trunk)
    : rig_(rig),
      trunk_(trunk),
      sway_distance_(sway_fraction * rig.size),
      body_nodes_(find_body_nodes(rig, trunk)),
      ground_height_(measure_posture(rig.rest_matrices).min_height),
      first_(measure_posture(compute_world_matrices(rig.model, evaluate_pose(rig.model, clip, 0)))),
      last_(measure_posture(compute_world_matrices(rig.model, evaluate_pose(rig.model, clip, clip.duration)))) {}

EndPoses::Posture EndPoses::measure_posture(std::vector<glm::dmat4> matrices) const {
    const auto get_height = [&](uint32_t node) { return matrices[node][3].y; };
    const auto [lowest, highest] = std::ranges::minmax(body_nodes_, {}, get_height);
    const double min_height = get_height(lowest);
    const double max_height = get_height(highest);
    return {std::move(matrices), min_height, max_height};
}

glm::dvec3 EndPoses::get_node_displacement(uint32_t node) const {
    return last_.matrices[node][3] - first_.matrices[node][3];
}

glm::dvec3 EndPoses::get_displacement() const {
    return get_node_displacement(trunk_);
}

glm::dquat EndPoses::get_node_rotation(uint32_t node) const {
    return source::extract_rotation(glm::dmat3(last_.matrices[node])) *
           glm::conjugate(source::extract_rotation(glm::dmat3(first_.matrices[node])));
}

bool EndPoses::rotates_with_feet() const {
    const glm::dquat rotation = get_node_rotation(trunk_);
    if (!rig_.humanoid || source::compute_angle_between(rotation, source::identity_rotation) <= sway_angle)
        return false;
    return std::ranges::all_of(rig_.humanoid->sides, [&](const Humanoid::BodySide& body_side) {
        const glm::dquat foot = get_node_rotation(body_side.foot);
        return source::compute_angle_between(foot, rotation) <
               source::compute_angle_between(foot, source::identity_rotation);
    });
}

bool EndPoses::is_fall() const {
    // A crouch keeps more than these fractions of the standing values.
    constexpr double min_extent_ratio = 0.5;
    constexpr double min_clearance_ratio = 0.35;
    constexpr double cosine_of_max_tilt = 0.5;
    const auto is_collapse = [&](double first, double last, double min_ratio) {
        return std::abs(first - last) > sway_distance_ && std::min(first, last) < min_ratio * std::max(first, last);
    };
    const auto get_clearance = [&](const Posture& end) { return end.matrices[trunk_][3].y - end.min_height; };
    return (get_node_rotation(trunk_) * source::up_axis).y < cosine_of_max_tilt ||
           is_collapse(first_.max_height - first_.min_height, last_.max_height - last_.min_height, min_extent_ratio) ||
           is_collapse(get_clearance(first_), get_clearance(last_), min_clearance_ratio);
}

bool EndPoses::is_anchored() const {
    return std::abs(get_displacement().y) > sway_distance_ && std::ranges::any_of(body_nodes_, [&](uint32_t node) {
               return first_.matrices[node][3].y < first_.min_height + sway_distance_ &&
                      glm::length(get_node_displacement(node)) < sway_distance_;
           });
}

bool EndPoses::is_mostly_stationary() const {
    const double min_distance = glm::length(get_displacement()) / 2;
    size_t moving_count = 0;
    size_t stationary_count = 0;
    for (const source::MeshInstance& instance : rig_.model.instances) {
        if (instance.hidden) continue;
        const bool is_moving = std::ranges::any_of(instance.bindings, [&](const source::Binding& binding) {
            return glm::length(get_node_displacement(binding.node)) >= min_distance;
        });
        (is_moving ? moving_count : stationary_count) += rig_.model.meshes[instance.mesh].positions.size();
    }
    return moving_count > 0 && stationary_count >= moving_count;
}

std::optional<HeightChange> EndPoses::find_height_change(bool include_drops) const {
    const double trunk_rise = get_displacement().y;
    const double support_rise = last_.min_height - first_.min_height;
    if (std::abs(trunk_rise) <= sway_distance_ || trunk_rise * support_rise <= 0) return std::nullopt;
    const double start = first_.min_height - ground_height_;
    const double end = last_.min_height - ground_height_;
    const auto is_on_ground = [&](double height) { return std::abs(height) < 2 * sway_distance_; };
    if (trunk_rise < 0 && !is_on_ground(start) && is_on_ground(end) && !include_drops) return std::nullopt;

    // Stairs and ladders end in the posture that they start in, so the trunk's rise closes the loop exactly.
    const bool keeps_posture = std::abs(support_rise - trunk_rise) < sway_distance_ / 2;
    // Where the posture changes, a small rise is a hop or a lifted foot.
    if (!keeps_posture && std::abs(support_rise) < 3 * sway_distance_) return std::nullopt;
    // The last pose must stand on the ground of the model's space, where the next clip starts.
    if (is_on_ground(end) && !is_on_ground(start)) {
        return HeightChange{keeps_posture ? -trunk_rise : start, 0};
    }
    return HeightChange{0, keeps_posture ? trunk_rise : end};
}

}  // namespace kineo::cooking
