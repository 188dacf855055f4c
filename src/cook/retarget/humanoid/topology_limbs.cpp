#include <algorithm>
#include <cmath>

#include "cook/retarget/humanoid/detection_stages.h"
#include "kineo/source/evaluate.h"
#include "source/geometry.h"

namespace kineo::cooking {
namespace {

/// Matching subtrees is quadratic in the bones.
constexpr size_t max_bone_count = 1024;
/// Only the longest chain pairs are examined, and only their first joints.
constexpr size_t max_pair_count = 128;
constexpr size_t max_chain_joint_count = 16;
/// A chain whose best three joints cost more than this is no limb.
constexpr double max_limb_cost = 2.5;

/// Two chains whose corresponding bones have similar lengths. Each element holds one joint of each chain.
struct ChainPair {
    std::vector<std::array<uint32_t, 2>> joints;
    double length = 0;
};

/// The typical proportions of a limb. Lengths are fractions of the distance from its first joint to its third.
struct LimbProportions {
    std::array<BodyPart, 3> parts;
    /// Of the chain before the first joint, such as a collar.
    double max_leading_length;
    /// Of the chain after the third joint, fingers or toes, measured mostly along the limb.
    double max_trailing_length;
    /// From the plane of symmetry to the first joint.
    double lateral_offset;
    /// The reduction in cost if digits branch from the third joint.
    double digit_bonus;
};
constexpr LimbProportions arm_proportions{{BodyPart::upper_arm, BodyPart::forearm, BodyPart::hand}, 0.4, 0.4, 0.35, 2};
constexpr LimbProportions leg_proportions{{BodyPart::thigh, BodyPart::shin, BodyPart::foot}, 0.2, 0.45, 0.15, 0};

/// Three joints of a chain pair, interpreted as an arm or a leg.
struct LimbFit {
    const ChainPair* chains = nullptr;
    std::array<size_t, 3> indices{};
    double cost = max_limb_cost;

    uint32_t get_joint(size_t joint_index, size_t chain_index) const {
        return chains->joints[indices[joint_index]][chain_index];
    }
};

class TopologyMatcher {
public:
    explicit TopologyMatcher(const LabeledRig& rig)
        : rig_(rig),
          rest_matrices_(compute_world_matrices(rig.model, make_rest_pose(rig.model))),
          subtree_lengths_(rig.positions.size()) {
        for (size_t node = subtree_lengths_.size(); node-- > 0;) {
            for (const uint32_t child : rig.child_bones[node]) {
                const double length = get_bone_length(child) + subtree_lengths_[child];
                subtree_lengths_[node] = std::max(subtree_lengths_[node], length);
            }
        }
        add_sibling_pairs(rig.root_bones);
        for (const std::vector<uint32_t>& siblings : rig.child_bones) add_sibling_pairs(siblings);
        std::ranges::stable_sort(pairs_, std::greater(), &ChainPair::length);
        pairs_.resize(std::min(pairs_.size(), max_pair_count));
    }

    std::optional<BodySides> find_limbs() const {
        const std::vector<LimbFit> arm_fits = list_fits(arm_proportions);
        std::optional<BodySides> best;
        double best_score = -std::numeric_limits<double>::infinity();
        for (const LimbFit& legs : list_fits(leg_proportions)) {
            for (const LimbFit& arms : arm_fits) {
                if (!is_upright_body(legs, arms) || !(score_body(legs, arms) > best_score)) continue;
                if (has_limbs_below(legs, arms)) continue;
                best_score = score_body(legs, arms);
                best = assign_sides(legs, arms);
            }
        }
        return best;
    }

private:
    double get_bone_length(uint32_t node) const { return rig_.get_distance(*rig_.parent_bones[node], node); }

    /// Returns the longest matching chains from the two joints, last joint first.
    ChainPair match_subtrees(uint32_t first, uint32_t second) const {
        ChainPair longest_pair;
        for (const uint32_t first_child : rig_.child_bones[first]) {
            for (const uint32_t second_child : rig_.child_bones[second]) {
                const double length = get_bone_length(first_child);
                const double tolerance = 0.15 * length + 1e-3 * subtree_lengths_[first];
                if (std::abs(length - get_bone_length(second_child)) > tolerance) continue;
                ChainPair chains = match_subtrees(first_child, second_child);
                chains.length += length;
                if (chains.length > longest_pair.length) longest_pair = std::move(chains);
            }
        }
        longest_pair.joints.push_back({first, second});
        return longest_pair;
    }

    void add_sibling_pairs(std::span<const uint32_t> siblings) {
        for (size_t index = 0; index < siblings.size(); ++index) {
            for (const uint32_t other : siblings.subspan(index + 1)) {
                ChainPair chains = match_subtrees(siblings[index], other);
                if (chains.joints.size() < 3) continue;
                std::ranges::reverse(chains.joints);
                chains.joints.resize(std::min(chains.joints.size(), max_chain_joint_count));
                pairs_.push_back(std::move(chains));
            }
        }
    }

    /// Whether two or more short chains branch from the joint.
    bool has_digits(uint32_t node, double limb_length) const {
        const auto has_children = [&](uint32_t child) { return !rig_.child_bones[child].empty(); };
        return subtree_lengths_[node] < 0.7 * limb_length &&
               std::ranges::count_if(rig_.child_bones[node], has_children) >= 2;
    }

    double get_limb_length(const LimbFit& fit) const {
        return rig_.get_distance(fit.get_joint(0, 0), fit.get_joint(1, 0)) +
               rig_.get_distance(fit.get_joint(1, 0), fit.get_joint(2, 0));
    }

    double get_chain_length(const ChainPair& chains, size_t first_index, size_t last_index) const {
        double length = 0;
        for (size_t index = first_index; index < last_index; ++index)
            length += get_bone_length(chains.joints[index + 1][0]);
        return length;
    }

    /// The cost of the twist joints between joint `bone_index` of the limb and the next. They should lie on the bone.
    double get_twist_cost(const LimbFit& fit, size_t bone_index) const {
        const glm::dvec3& start = rig_.positions[fit.get_joint(bone_index, 0)];
        const glm::dvec3& end = rig_.positions[fit.get_joint(bone_index + 1, 0)];
        double cost = 0;
        for (size_t index = fit.indices[bone_index] + 1; index < fit.indices[bone_index + 1]; ++index) {
            const glm::dvec3& position = rig_.positions[fit.chains->joints[index][0]];
            cost += 0.15 + 5 * compute_distance_to_segment(position, start, end) / glm::distance(start, end);
        }
        return cost;
    }

    double get_label_cost(const LimbFit& fit, const LimbProportions& proportions) const {
        double cost = 0;
        for (size_t joint_index = 0; joint_index < 3; ++joint_index) {
            for (const size_t chain_index : {0U, 1U}) {
                const JointLabel& label = rig_.labels[fit.get_joint(joint_index, chain_index)];
                if (label.is_excluded) return std::numeric_limits<double>::infinity();
                cost -= label.get_weight(proportions.parts[joint_index]) * (label.is_explicit ? 2 : 0.25);
            }
        }
        return cost;
    }

    /// NaN or infinite if a bone has no length.
    double get_fit_cost(const LimbFit& fit, const LimbProportions& proportions) const {
        const double length = get_limb_length(fit);
        const double upper_length = rig_.get_distance(fit.get_joint(0, 0), fit.get_joint(1, 0));
        const double leading = get_chain_length(*fit.chains, 0, fit.indices[0]) / length;
        const glm::dvec3 upper_direction =
            source::normalize_or_zero(rig_.get_offset(fit.get_joint(0, 0), fit.get_joint(1, 0)));
        const glm::dvec3 lower_direction =
            source::normalize_or_zero(rig_.get_offset(fit.get_joint(1, 0), fit.get_joint(2, 0)));
        // A long foot projects forwards, whereas a remainder of the limb continues it.
        const glm::dvec3 to_tip = rig_.get_offset(fit.get_joint(2, 0), fit.chains->joints.back()[0]);
        const double trailing_length = get_chain_length(*fit.chains, fit.indices[2], fit.chains->joints.size() - 1);
        const double trailing =
            glm::mix(std::max(glm::dot(to_tip, lower_direction), 0.0), trailing_length, 0.3) / length;
        const double bend = 1 - glm::dot(upper_direction, lower_direction);
        const double lateral = glm::length(get_lateral_axis(fit)) / 2 / length;
        return 2 * compute_log_ratio(upper_length, 1.08 * (length - upper_length)) +
               2 * std::max(leading - proportions.max_leading_length, 0.0) +
               2 * std::max(trailing - proportions.max_trailing_length, 0.0) +
               compute_log_ratio(lateral, proportions.lateral_offset) / 2 + bend + get_twist_cost(fit, 0) +
               get_twist_cost(fit, 1) + get_label_cost(fit, proportions) -
               (has_digits(fit.get_joint(2, 0), length) ? proportions.digit_bonus : 0);
    }

    LimbFit fit_limb(const ChainPair& chains, const LimbProportions& proportions) const {
        LimbFit best;
        for (size_t end = 2; end < chains.joints.size(); ++end) {
            for (size_t middle = 1; middle < end; ++middle) {
                for (size_t upper = 0; upper < middle; ++upper) {
                    LimbFit fit{&chains, {upper, middle, end}};
                    fit.cost = get_fit_cost(fit, proportions);
                    if (fit.cost < best.cost) best = fit;
                }
            }
        }
        return best;
    }

    std::vector<LimbFit> list_fits(const LimbProportions& proportions) const {
        std::vector<LimbFit> fits;
        for (const ChainPair& chains : pairs_) {
            if (const LimbFit fit = fit_limb(chains, proportions); fit.chains != nullptr) fits.push_back(fit);
        }
        return fits;
    }

    /// From the first joint of chain 1 to that of chain 0.
    glm::dvec3 get_lateral_axis(const LimbFit& fit) const {
        return rig_.get_offset(fit.get_joint(0, 1), fit.get_joint(0, 0));
    }
    glm::dvec3 get_midpoint(const LimbFit& fit, size_t joint_index) const {
        return (rig_.positions[fit.get_joint(joint_index, 0)] + rig_.positions[fit.get_joint(joint_index, 1)]) / 2.0;
    }
    glm::dvec3 get_trunk_axis(const LimbFit& legs, const LimbFit& arms) const {
        return get_midpoint(arms, 0) - get_midpoint(legs, 0);
    }

    /// The legs continue the line of the trunk, which those of a quadruped do not.
    bool is_upright_body(const LimbFit& legs, const LimbFit& arms) const {
        using source::normalize_or_zero;
        const glm::dvec3 trunk = get_trunk_axis(legs, arms);
        const auto get_rest_sum = [&](const LimbFit& fit) {
            return source::get_translation(rest_matrices_[fit.get_joint(0, 0)] + rest_matrices_[fit.get_joint(0, 1)]);
        };
        const glm::dvec3 rest_trunk = get_rest_sum(arms) - get_rest_sum(legs);
        const glm::dvec3 lateral = normalize_or_zero(get_lateral_axis(legs));
        const double leg_length = get_limb_length(legs);
        const double arm_ratio = get_limb_length(arms) / leg_length;
        const double trunk_ratio = glm::length(trunk) / leg_length;
        return arm_ratio > 0.3 && arm_ratio < 2.5 && trunk_ratio > 0.2 && trunk_ratio < 3 &&
               std::max(normalize_or_zero(trunk).y, normalize_or_zero(rest_trunk).y) > 0.5 &&
               glm::dot(normalize_or_zero(trunk), normalize_or_zero(get_midpoint(legs, 0) - get_midpoint(legs, 2))) >
                   0.7 &&
               std::abs(glm::dot(lateral, normalize_or_zero(trunk))) < 0.4 &&
               std::abs(glm::dot(lateral, normalize_or_zero(get_lateral_axis(arms)))) > 0.7;
    }

    /// Whether another pair of chains starts below the knees and is long: the fit is then a pair of arms that hang
    /// down.
    bool has_limbs_below(const LimbFit& legs, const LimbFit& arms) const {
        const glm::dvec3 knees = get_midpoint(legs, 1);
        const OptionalNodeIndex pelvis = rig_.parent_bones[legs.chains->joints.front()[0]];
        return std::ranges::any_of(pairs_, [&](const ChainPair& chains) {
            const uint32_t start = chains.joints.front()[0];
            const OptionalNodeIndex parent = rig_.parent_bones[start];
            // Chains on a root may be the controls of the feet.
            const bool is_on_trunk =
                parent && rig_.parent_bones[*parent] && pelvis && rig_.is_descendant(*pelvis, *parent);
            return is_on_trunk && chains.length > get_limb_length(legs) / 2 &&
                   glm::dot(rig_.positions[start] - knees, get_trunk_axis(legs, arms)) < 0;
        });
    }

    /// Prefers long legs to the chains of a skirt, and human proportions to wings and hair.
    double score_body(const LimbFit& legs, const LimbFit& arms) const {
        const double leg_length = get_limb_length(legs);
        const double excess_height = std::log(glm::length(get_trunk_axis(legs, arms)) / (0.6 * leg_length));
        return 2 * std::log(leg_length) - legs.cost - arms.cost -
               compute_log_ratio(get_limb_length(arms), 0.65 * leg_length) - 1.5 * std::max(excess_height, 0.0);
    }

    /// Takes the sides from the thighs' names, or assumes a front of +Z or +X. The direction of the toes may
    /// reverse them later.
    BodySides assign_sides(const LimbFit& legs, const LimbFit& arms) const {
        const glm::dvec3 lateral = get_lateral_axis(legs);
        const double left_direction = std::abs(lateral.x) > std::abs(lateral.z) ? lateral.x : -lateral.z;
        const std::optional<size_t> named_side = rig_.labels[legs.get_joint(0, 0)].side;
        const bool has_named_sides = named_side && rig_.labels[legs.get_joint(0, 1)].side == 1 - *named_side;
        const size_t first_side = has_named_sides ? *named_side : size_t{left_direction < 0};
        const bool are_arms_swapped = glm::dot(lateral, get_lateral_axis(arms)) < 0;
        BodySides sides;
        for (const size_t leg : {0U, 1U}) {
            const size_t arm = are_arms_swapped ? 1 - leg : leg;
            Humanoid::BodySide& body_side = sides[leg ^ first_side];
            body_side = {.upper_arm = arms.get_joint(0, arm),
                         .forearm = arms.get_joint(1, arm),
                         .hand = arms.get_joint(2, arm),
                         .thigh = legs.get_joint(0, leg),
                         .shin = legs.get_joint(1, leg),
                         .foot = legs.get_joint(2, leg)};
            const size_t toes_index = legs.indices[2] + 1;
            if (toes_index < legs.chains->joints.size()) body_side.toes = legs.chains->joints[toes_index][leg];
            if (body_side.toes && rig_.labels[*body_side.toes].is_excluded) body_side.toes.reset();
        }
        return sides;
    }

    const LabeledRig& rig_;
    /// The bind pose may have any orientation, so this also shows which way is up.
    std::vector<glm::dmat4> rest_matrices_;
    /// For each node, the length of the longest chain below it.
    std::vector<double> subtree_lengths_;
    std::vector<ChainPair> pairs_;
};

}  // namespace

std::optional<BodySides> find_limbs_by_topology(const LabeledRig& rig) {
    if (static_cast<size_t>(std::ranges::count(rig.is_bone, true)) > max_bone_count) return {};
    return TopologyMatcher(rig).find_limbs();
}

}  // namespace kineo::cooking
