#include "cook/retarget/humanoid/humanoid.h"

#include <algorithm>

#include "cook/retarget/humanoid/detection_stages.h"
#include "source/geometry.h"
#include "support/error.h"

namespace kineo::cooking {
namespace {

void append_present(std::initializer_list<OptionalNodeIndex> nodes, std::vector<uint32_t>& joints) {
    for (const OptionalNodeIndex node : nodes) {
        if (node) joints.push_back(*node);
    }
}

/// Whether both feet point away from the front that the sides imply. The measure does not depend on the knee's angle.
bool are_sides_reversed(const LabeledRig& rig, const BodySides& sides) {
    const glm::dvec3 left_direction = rig.get_offset(sides[right].thigh, sides[left].thigh);
    return std::ranges::all_of(sides, [&](const Humanoid::BodySide& body_side) {
        if (!body_side.toes || rig.labels[body_side.thigh].is_explicit) return false;
        const glm::dvec3 front =
            source::normalize_or_zero(glm::cross(left_direction, rig.get_offset(body_side.foot, body_side.shin)));
        return glm::dot(front, source::normalize_or_zero(rig.get_offset(body_side.foot, *body_side.toes))) < -0.5;
    });
}

Humanoid complete_humanoid(const LabeledRig& rig, BodySides sides) {
    for (const size_t side : {left, right}) find_extremities(rig, side, sides[side]);
    Humanoid body{.sides = std::move(sides)};
    find_trunk(rig, body);
    if (are_sides_reversed(rig, body.sides)) std::swap(body.sides[left], body.sides[right]);
    body.anatomical_parents = find_anatomical_parents(rig, body);
    return body;
}

/// Whether the two sides have similar bone lengths, as those of one body do.
bool has_symmetric_limbs(const LabeledRig& rig, const BodySides& sides) {
    const auto is_similar = [&](uint32_t Humanoid::BodySide::* start, uint32_t Humanoid::BodySide::* end) {
        return compute_log_ratio(rig.get_distance(sides[left].*start, sides[left].*end),
                                 rig.get_distance(sides[right].*start, sides[right].*end)) < 0.3;
    };
    using BodySide = Humanoid::BodySide;
    return is_similar(&BodySide::upper_arm, &BodySide::forearm) && is_similar(&BodySide::thigh, &BodySide::shin);
}

Humanoid detect_humanoid(const source::Model& model, const JointMap& joint_map) {
    if (!model.humanoid_joints.empty()) {
        const LabeledRig rig(model, joint_map, LabelSource::humanoid_table);
        if (Result<BodySides> sides = find_limbs_by_name(rig)) return complete_humanoid(rig, std::move(*sides));
    }
    const LabeledRig rig(model, joint_map, LabelSource::node_names);
    Result<BodySides> named_sides = find_limbs_by_name(rig);
    if (!named_sides || !has_symmetric_limbs(rig, *named_sides)) {
        if (std::optional<BodySides> sides = find_limbs_by_topology(rig)) return complete_humanoid(rig, *sides);
    }
    return complete_humanoid(rig, value_or_throw(std::move(named_sides)));
}

}  // namespace

std::vector<uint32_t> Humanoid::BodySide::list_joints() const {
    std::vector<uint32_t> joints;
    append_present({collar, upper_arm, forearm, hand, thigh, shin, foot, toes}, joints);
    for (const std::vector<uint32_t>& finger : fingers) joints.insert(joints.end(), finger.begin(), finger.end());
    return joints;
}

std::vector<uint32_t> Humanoid::list_joints() const {
    std::vector<uint32_t> joints;
    append_present({hips, pelvis, head}, joints);
    for (const std::vector<uint32_t>& group : {spine, neck, sides[left].list_joints(), sides[right].list_joints()}) {
        joints.insert(joints.end(), group.begin(), group.end());
    }
    return joints;
}

Result<Humanoid> find_humanoid(const source::Model& model, const JointMap& joint_map) {
    return catch_to_result([&] { return detect_humanoid(model, joint_map); });
}

}  // namespace kineo::cooking
