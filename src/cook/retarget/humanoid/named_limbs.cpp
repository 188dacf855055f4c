#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "cook/retarget/humanoid/detection_stages.h"
#include "support/error.h"

namespace kineo::cooking {
namespace {

/// Bounds the search, which is cubic in the candidates for a joint and quadratic in those for a limb.
constexpr size_t max_candidate_count = 8;
/// The score of a joint that descends from the limb's previous joint. It outweighs any difference between terms.
constexpr double chain_bonus = 1.5;
/// Adjacent bones that the hierarchy does not connect may differ in length by a factor of 3.
constexpr double max_detached_log_ratio = 1.1;

/// The three joints of a limb from the trunk outwards, with Mixamo's names for error messages.
struct LimbDefinition {
    std::array<BodyPart, 3> parts;
    std::array<std::string_view, 3> names;
    bool requires_end;
};
constexpr LimbDefinition leg_definition{
    {BodyPart::thigh, BodyPart::shin, BodyPart::foot}, {"UpLeg", "Leg", "Foot"}, true};
constexpr LimbDefinition arm_definition{
    {BodyPart::upper_arm, BodyPart::forearm, BodyPart::hand}, {"Arm", "ForeArm", "Hand"}, false};

struct ScoredJoint {
    uint32_t node = 0;
    double score = 0;
};

struct NamedLimb {
    uint32_t upper = 0;
    uint32_t middle = 0;
    OptionalNodeIndex end;
    double score = 0;
};

template <class Candidate>
void keep_best_candidates(std::vector<Candidate>& candidates) {
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
    candidates.resize(std::min(candidates.size(), max_candidate_count));
}

class NamedLimbFinder {
public:
    explicit NamedLimbFinder(const LabeledRig& rig) : rig_(rig) {
        for (const JointLabel& label : rig.labels) {
            if (label.term.empty()) continue;
            auto& terms = terms_by_prefix_[label.prefix];
            terms.emplace(label.term, label.side);
            max_term_count_ = std::max(max_term_count_, terms.size());
        }
    }

    std::array<NamedLimb, 2> find_pair(const LimbDefinition& definition) const {
        const std::vector<NamedLimb> left_limbs = list_limbs(definition, left);
        const std::vector<NamedLimb> right_limbs = list_limbs(definition, right);
        std::array<NamedLimb, 2> best{left_limbs.front(), right_limbs.front()};
        for (const NamedLimb& left_limb : left_limbs) {
            for (const NamedLimb& right_limb : right_limbs) {
                if (score_pair(left_limb, right_limb) > score_pair(best[left], best[right])) {
                    best = {left_limb, right_limb};
                }
            }
        }
        return best;
    }

private:
    /// The body's prefix occurs with more terms than that of an accessory, such as `robo_upper_arm.L`.
    double score_joint(uint32_t node, BodyPart part) const {
        const JointLabel& label = rig_.labels[node];
        if (label.is_explicit) return label.get_weight(part) + 4;
        const auto term_count = static_cast<double>(terms_by_prefix_.at(label.prefix).size());
        // The elbow or knee decides between limbs. For the other joints, the prefix only breaks ties between terms.
        const double prefix_weight = part == BodyPart::forearm || part == BodyPart::shin ? 3 : 0.2;
        const double score = label.get_weight(part) + prefix_weight * term_count / static_cast<double>(max_term_count_);

        // The second segment of a bone, or a `hand` below a `wrist`, is not where the limb bends.
        const OptionalNodeIndex parent = rig_.parent_bones[node];
        const bool is_end = part == BodyPart::hand || part == BodyPart::foot;
        const bool is_continuation =
            parent && (is_end ? rig_.labels[*parent].implies_part(part) : rig_.labels[*parent].term == label.term);
        return is_continuation ? score - 0.5 : score;
    }

    std::vector<ScoredJoint> list_joints(BodyPart part, size_t side) const {
        std::vector<ScoredJoint> joints;
        for (const uint32_t node : rig_.list_bones(part, side)) joints.push_back({node, score_joint(node, part)});
        keep_best_candidates(joints);
        return joints;
    }

    bool can_follow(uint32_t node, uint32_t previous) const {
        return rig_.labels[node].term != rig_.labels[previous].term && !rig_.is_descendant(previous, node) &&
               (!rig_.has_extent || std::isnormal(rig_.get_distance(previous, node)));
    }

    /// Returns `limb` extended to `end`, if that is plausible. A flat limb needs its end, whose distance validates it.
    std::optional<NamedLimb> extend_limb(NamedLimb limb, const ScoredJoint& end, bool requires_end) const {
        if (!can_follow(end.node, limb.middle)) return {};
        const double upper_length = rig_.get_distance(limb.upper, limb.middle);
        const double imbalance =
            rig_.has_extent ? compute_log_ratio(upper_length, rig_.get_distance(limb.middle, end.node)) : 0;
        const bool is_attached = rig_.is_descendant(end.node, limb.middle);
        const bool is_chain = is_attached && rig_.is_descendant(limb.middle, limb.upper);
        if (!is_chain && imbalance > max_detached_log_ratio) return {};
        const bool has_other_prefix = rig_.labels[end.node].prefix != rig_.labels[limb.middle].prefix;
        if (!is_attached && !requires_end && has_other_prefix) return {};
        limb.end = end.node;
        limb.score += end.score + (is_attached ? chain_bonus : 0) - imbalance / 2;
        return limb;
    }

    /// Returns the candidates for a limb's first two joints.
    std::vector<NamedLimb> list_upper_bones(const LimbDefinition& definition, size_t side) const {
        const std::vector<ScoredJoint> middles = list_joints(definition.parts[1], side);
        std::vector<NamedLimb> limbs;
        for (const ScoredJoint& upper : list_joints(definition.parts[0], side)) {
            for (const ScoredJoint& middle : middles) {
                if (!can_follow(middle.node, upper.node)) continue;
                const double bonus = rig_.is_descendant(middle.node, upper.node) ? chain_bonus : 0;
                limbs.push_back({upper.node, middle.node, {}, upper.score + middle.score + bonus});
            }
        }
        return limbs;
    }

    /// Returns at least one limb, best first.
    std::vector<NamedLimb> list_limbs(const LimbDefinition& definition, size_t side) const {
        const std::vector<NamedLimb> upper_bones = list_upper_bones(definition, side);
        const std::vector<ScoredJoint> ends = list_joints(definition.parts[2], side);
        std::vector<NamedLimb> limbs;
        for (const NamedLimb& limb : upper_bones) {
            if (!definition.requires_end && rig_.is_descendant(limb.middle, limb.upper)) limbs.push_back(limb);
            for (const ScoredJoint& end : ends) {
                if (const auto extended = extend_limb(limb, end, definition.requires_end)) limbs.push_back(*extended);
            }
        }
        if (limbs.empty()) {
            const size_t first_missing = rig_.list_bones(definition.parts[1], side).empty() ? 1 : 0;
            const bool has_upper = !rig_.list_bones(definition.parts[0], side).empty();
            throw_error(ErrorCode::not_found, "no joint is named like {}{}", side == left ? "Left" : "Right",
                        definition.names[upper_bones.empty() ? (has_upper ? first_missing : 0) : 2]);
        }
        keep_best_candidates(limbs);
        return limbs;
    }

    /// Compares lengths alone, which do not depend on the pose.
    double score_pair(const NamedLimb& first, const NamedLimb& second) const {
        const auto get_difference = [](double first_length, double other) {
            return std::min(compute_log_ratio(first_length, other), 1.0);
        };
        double asymmetry = get_difference(rig_.get_distance(first.upper, first.middle),
                                          rig_.get_distance(second.upper, second.middle));
        if (const OptionalNodeIndex trunk = rig_.find_common_ancestor(first.upper, second.upper)) {
            asymmetry +=
                get_difference(rig_.get_distance(*trunk, first.upper), rig_.get_distance(*trunk, second.upper));
        }
        return first.score + second.score - 3 * asymmetry;
    }

    const LabeledRig& rig_;
    std::map<std::string, std::set<std::pair<std::string, std::optional<size_t>>>> terms_by_prefix_;
    size_t max_term_count_ = 1;
};

}  // namespace

Result<BodySides> find_limbs_by_name(const LabeledRig& rig) {
    return catch_to_result([&] {
        const NamedLimbFinder finder(rig);
        const std::array<NamedLimb, 2> legs = finder.find_pair(leg_definition);
        const std::array<NamedLimb, 2> arms = finder.find_pair(arm_definition);
        BodySides sides;
        for (const size_t side : {left, right}) {
            sides[side] = {.upper_arm = arms[side].upper,
                           .forearm = arms[side].middle,
                           .hand = arms[side].end,
                           .thigh = legs[side].upper,
                           .shin = legs[side].middle,
                           .foot = *legs[side].end};
        }
        return sides;
    });
}

}  // namespace kineo::cooking
