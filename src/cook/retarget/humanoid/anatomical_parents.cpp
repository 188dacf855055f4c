#include <algorithm>

#include "cook/retarget/humanoid/detection_stages.h"
#include "source/geometry.h"

namespace kineo::cooking {
namespace {

/// A joint of the humanoid and the next one outwards.
struct BodyBone {
    uint32_t parent = 0;
    uint32_t child = 0;
};

/// Returns one bone for each joint but the hips, parents first. A joint that has two roles keeps the first.
std::vector<BodyBone> list_body_bones(const Humanoid& body, size_t node_count) {
    std::vector<BodyBone> bones;
    std::vector<bool> is_listed(node_count);
    is_listed[body.hips] = true;
    const auto add_joint = [&](uint32_t parent, OptionalNodeIndex joint) {
        if (!joint) return parent;
        if (!is_listed[*joint]) bones.push_back({parent, *joint});
        is_listed[*joint] = true;
        return *joint;
    };
    const auto add_chain = [&](uint32_t parent, const auto& joints) {
        for (const OptionalNodeIndex joint : joints) parent = add_joint(parent, joint);
        return parent;
    };
    using Joints = std::initializer_list<OptionalNodeIndex>;
    const uint32_t chest = add_chain(body.hips, body.spine);
    add_joint(add_chain(chest, body.neck), body.head);
    for (const Humanoid::BodySide& body_side : body.sides) {
        add_chain(body.hips, Joints{body.pelvis, body_side.thigh, body_side.shin, body_side.foot, body_side.toes});
        const uint32_t hand =
            add_chain(chest, Joints{body_side.collar, body_side.upper_arm, body_side.forearm, body_side.hand});
        for (const std::vector<uint32_t>& finger : body_side.fingers) add_chain(hand, finger);
    }
    return bones;
}

/// Returns the humanoid joint that should carry `node`, or nothing if `node` is far from the body.
OptionalNodeIndex find_attachment_joint(const LabeledRig& rig, const Humanoid& body, std::span<const BodyBone> bones,
                                        uint32_t node) {
    const glm::dvec3& position = rig.positions[node];
    const double max_distance = rig.get_distance(body.sides[left].thigh, body.sides[left].shin);
    if (body.head && rig.get_distance(*body.head, node) < max_distance) {
        // The chin is nearer to the neck than to the head's pivot, so all above the middle of the neck is face.
        const glm::dvec3& head = rig.positions[*body.head];
        const glm::dvec3 middle = body.neck.empty() ? head : (head + rig.positions[body.neck.front()]) / 2.0;
        if (glm::dot(position - middle, rig.get_offset(body.hips, *body.head)) > 0) return body.head;
    }
    const auto get_distance = [&](const BodyBone& bone) {
        return compute_distance_to_segment(position, rig.positions[bone.parent], rig.positions[bone.child]);
    };
    const BodyBone nearest = std::ranges::min(bones, {}, get_distance);
    if (get_distance(nearest) > max_distance / 2) return {};
    const bool is_at_child =
        glm::dot(rig.get_offset(nearest.child, node), rig.get_offset(nearest.parent, nearest.child)) >= 0;
    return is_at_child ? nearest.child : nearest.parent;
}

/// In a flat hierarchy the face, breasts and twist segments are children of the root too, and must follow the body.
void attach_detached_joints(const LabeledRig& rig, const Humanoid& body, std::span<const BodyBone> bones,
                            std::vector<OptionalNodeIndex>& parents) {
    std::vector<bool> is_in_body(parents.size());
    std::vector<bool> is_body_ancestor(parents.size());
    for (const uint32_t joint : body.list_joints()) is_in_body[joint] = is_body_ancestor[joint] = true;
    for (size_t node = parents.size(); node-- > 0;) {
        const OptionalNodeIndex parent = rig.model.nodes[node].parent;
        if (parent && is_body_ancestor[node]) is_body_ancestor[*parent] = true;
    }
    for (uint32_t node = 0; node < parents.size(); ++node) {
        const OptionalNodeIndex parent = rig.model.nodes[node].parent;
        if (parent && is_in_body[*parent]) is_in_body[node] = true;
        if (is_in_body[node] || is_body_ancestor[node] || !rig.is_bone[node] || rig.labels[node].is_excluded) continue;
        // A joint at its parent's position, on the floor, is a second root.
        if (parent && rig.get_distance(*parent, node) == 0 && !rig.labels[*parent].is_excluded) continue;
        if (const OptionalNodeIndex attachment_joint = find_attachment_joint(rig, body, bones, node)) {
            parents[node] = attachment_joint;
            is_in_body[node] = true;
        }
    }
}

}  // namespace

std::vector<OptionalNodeIndex> find_anatomical_parents(const LabeledRig& rig, const Humanoid& body) {
    const size_t node_count = rig.model.nodes.size();
    std::vector<bool> is_humanoid(node_count);
    for (const uint32_t joint : body.list_joints()) is_humanoid[joint] = true;
    std::vector<OptionalNodeIndex> parents;
    std::vector<OptionalNodeIndex> humanoid_ancestors(node_count);
    for (size_t node = 0; node < node_count; ++node) {
        const OptionalNodeIndex parent = parents.emplace_back(rig.model.nodes[node].parent);
        if (parent) humanoid_ancestors[node] = is_humanoid[*parent] ? parent : humanoid_ancestors[*parent];
    }

    // Where the chest is the file's root, the hips move up to take its parent.
    for (OptionalNodeIndex joint = humanoid_ancestors[body.hips]; joint; joint = humanoid_ancestors[*joint]) {
        parents[body.hips] = rig.model.nodes[*joint].parent;
    }
    const std::vector<BodyBone> bones = list_body_bones(body, node_count);
    for (const BodyBone& bone : bones) {
        if (humanoid_ancestors[bone.child] != bone.parent) parents[bone.child] = bone.parent;
    }
    if (!rig.is_descendant(body.sides[left].upper_arm, body.hips)) attach_detached_joints(rig, body, bones, parents);
    return parents;
}

}  // namespace kineo::cooking
