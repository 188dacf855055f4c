#include <algorithm>

#include "cook/retarget/humanoid/detection_stages.h"
#include "source/geometry.h"

namespace kineo::cooking {
namespace {

using Finger = std::vector<uint32_t>;
using Fingers = std::array<Finger, 5>;

/// Returns those of `candidates` that belong to the limb joint `owner`, from the nearest: its descendants, or in a flat
/// hierarchy those within `max_distance` that have its prefix. Controls and metacarpals repeat the terms with other
/// prefixes, so the results share a prefix or continue the first one's chain.
std::vector<uint32_t> select_attached(const LabeledRig& rig, std::vector<uint32_t> candidates, uint32_t owner,
                                      double max_distance) {
    const auto has_owner_prefix = [&](uint32_t node) {
        return rig.labels[node].prefix.starts_with(rig.labels[owner].prefix);
    };
    const auto is_attached = [&](uint32_t node) { return rig.is_descendant(node, owner); };
    std::erase_if(candidates, [&](uint32_t node) {
        if (node == owner || rig.is_descendant(owner, node)) return true;
        if (is_attached(node)) return false;
        const bool is_nearby = has_owner_prefix(node) && rig.get_distance(owner, node) < max_distance;
        return !is_nearby;
    });
    if (candidates.empty()) return {};
    const uint32_t best = std::ranges::min(candidates, {}, [&](uint32_t node) {
        return std::tuple(!is_attached(node), !has_owner_prefix(node), rig.labels[node].prefix.size());
    });
    std::erase_if(candidates, [&](uint32_t node) {
        if (rig.is_descendant(node, best)) return false;
        if (is_attached(node) != is_attached(best)) return true;
        return rig.labels[node].prefix != rig.labels[best].prefix && !rig.labels[node].is_explicit;
    });
    const auto is_unordered = [&](uint32_t node, uint32_t next) { return !rig.is_descendant(next, node); };
    if (std::ranges::adjacent_find(candidates, is_unordered) != candidates.end()) {
        std::ranges::stable_sort(candidates, {}, [&](uint32_t node) { return rig.get_distance(owner, node); });
    }
    return candidates;
}

/// In a Biped the first digit selects the finger, from 0 for the thumb: `Finger1`, `Finger11`, `Finger12`.
Fingers list_biped_fingers(const LabeledRig& rig, size_t side) {
    Fingers fingers;
    bool has_thumb = false;
    for (uint32_t node = 0; node < rig.labels.size(); ++node) {
        const JointLabel& label = rig.labels[node];
        if (label.side != side || label.term != "finger" || label.number.empty()) continue;
        has_thumb = has_thumb || label.number == "0" || label.number == "00";
        const auto finger_index = static_cast<size_t>(label.number.front() - '0');
        if (finger_index < fingers.size()) fingers[finger_index].push_back(node);
    }
    return has_thumb ? fingers : Fingers();
}

Fingers find_named_fingers(const LabeledRig& rig, size_t side, const Humanoid::BodySide& body_side) {
    Fingers fingers = list_biped_fingers(rig, side);
    const double max_distance = rig.get_distance(body_side.upper_arm, body_side.forearm);
    for (size_t index = 0; index < fingers.size(); ++index) {
        const auto part = static_cast<BodyPart>(static_cast<size_t>(BodyPart::thumb) + index);
        Finger& finger = fingers[index];
        if (finger.empty()) finger = rig.list_bones(part, side);
        const auto is_below_hand = [&](uint32_t node) {
            return body_side.hand && rig.is_descendant(node, *body_side.hand);
        };
        const auto is_below_forearm = [&](uint32_t node) { return rig.is_descendant(node, body_side.forearm); };
        const bool is_on_forearm =
            std::ranges::none_of(finger, is_below_hand) && std::ranges::any_of(finger, is_below_forearm);
        finger = select_attached(
            rig, finger, is_on_forearm ? body_side.forearm : body_side.hand.value_or(body_side.forearm), max_distance);
    }
    return fingers;
}

/// Returns the unbranched chains of two or more joints that end the subtree of `hand`.
std::vector<Finger> list_digit_chains(const LabeledRig& rig, uint32_t hand) {
    std::vector<Finger> chains;
    for (uint32_t tip = hand + 1; tip < rig.is_bone.size(); ++tip) {
        if (!rig.is_bone[tip] || !rig.child_bones[tip].empty() || !rig.is_descendant(tip, hand)) continue;
        Finger chain{tip};
        for (uint32_t node = *rig.parent_bones[tip]; node != hand && rig.child_bones[node].size() == 1;
             node = *rig.parent_bones[node]) {
            chain.push_back(node);
        }
        std::ranges::reverse(chain);
        const auto is_excluded = [&](uint32_t node) { return rig.labels[node].is_excluded; };
        if (chain.size() > 1 && std::ranges::none_of(chain, is_excluded)) chains.push_back(std::move(chain));
    }
    return chains;
}

/// The thumb diverges most from the hand's direction, and the fingers follow in order of their distance from it.
Fingers find_fingers_by_position(const LabeledRig& rig, uint32_t hand) {
    std::vector<Finger> chains = list_digit_chains(rig, hand);
    Fingers fingers;
    if (chains.size() < 3 || chains.size() > fingers.size()) return fingers;

    const auto get_direction = [&](const Finger& chain) {
        return source::normalize_or_zero(rig.get_offset(hand, chain.back()));
    };
    glm::dvec3 hand_direction(0);
    for (const Finger& chain : chains) hand_direction += get_direction(chain);
    const auto thumb = std::ranges::min_element(
        chains, {}, [&](const Finger& chain) { return glm::dot(get_direction(chain), hand_direction); });
    fingers[0] = std::move(*thumb);
    chains.erase(thumb);

    for (Finger& chain : chains) {
        const bool has_metacarpal =
            chain.size() > 3 && rig.get_distance(hand, chain[0]) < rig.get_distance(chain[0], chain[1]);
        if (has_metacarpal) chain.erase(chain.begin());
    }
    const glm::dvec3 thumb_direction = get_direction(fingers[0]);
    const glm::dvec3 thumb_axis = glm::cross(glm::cross(hand_direction, thumb_direction), hand_direction);
    std::ranges::stable_sort(chains, std::greater(),
                             [&](const Finger& chain) { return glm::dot(rig.positions[chain[0]], thumb_axis); });
    std::ranges::move(chains, fingers.begin() + 1);
    return fingers;
}

/// Returns the forearm's only child, if it is a joint without a label at the distance of a wrist.
OptionalNodeIndex find_unnamed_hand(const LabeledRig& rig, const Humanoid::BodySide& body_side) {
    if (rig.child_bones[body_side.forearm].size() != 1) return {};
    const uint32_t child = rig.child_bones[body_side.forearm].front();
    const double imbalance = compute_log_ratio(rig.get_distance(body_side.upper_arm, body_side.forearm),
                                               rig.get_distance(body_side.forearm, child));
    const JointLabel& label = rig.labels[child];
    return imbalance < 0.5 && !label.is_excluded && label.term.empty() ? OptionalNodeIndex(child) : OptionalNodeIndex();
}

}  // namespace

void find_extremities(const LabeledRig& rig, size_t side, Humanoid::BodySide& body_side) {
    if (!body_side.hand) body_side.hand = find_unnamed_hand(rig, body_side);
    body_side.fingers = find_named_fingers(rig, side, body_side);
    if (body_side.hand && body_side.fingers == Fingers()) {
        body_side.fingers = find_fingers_by_position(rig, *body_side.hand);
    }

    std::vector<uint32_t> toes = rig.list_bones(BodyPart::toes, side);
    // SMPL's `foot` is the toe joint, below its `ankle`. A second `foot` below a `foot` is not.
    std::erase_if(toes, [&](uint32_t node) { return rig.labels[node].term == rig.labels[body_side.foot].term; });
    toes = select_attached(rig, toes, body_side.foot, rig.get_distance(body_side.shin, body_side.foot));
    if (!body_side.toes && !toes.empty()) body_side.toes = toes.front();
}

}  // namespace kineo::cooking
