#include "skeletal/hierarchy_plan.h"

#include <algorithm>
#include <map>

namespace kineo::detail {
namespace {

HierarchyPlan::Ancestors make_empty_ancestors() {
    HierarchyPlan::Ancestors ancestors{};
    ancestors.lanes.fill(-1);
    return ancestors;
}

/// For each lane, the nearest ancestor that its matrix does not yet include.
using PendingAncestors = std::vector<std::optional<uint32_t>>;

void plan_rounds(size_t first_joint, PendingAncestors& pending, HierarchyPlan& plan) {
    const auto is_in_vector = [&](std::optional<uint32_t> joint) { return joint && *joint >= first_joint; };
    for (; std::ranges::any_of(pending, is_in_vector); ++plan.vectors.back().round_count) {
        HierarchyPlan::Ancestors& round = plan.ancestors.emplace_back(make_empty_ancestors());
        // Backwards, so that each lane sees its ancestor as it was before this round.
        for (size_t lane = pending.size(); lane-- > 0;) {
            if (!is_in_vector(pending[lane])) continue;
            round.lanes[lane] = static_cast<int32_t>(*pending[lane] - first_joint);
            pending[lane] = pending[round.lanes[lane]];
        }
    }
}

void plan_fetches(const PendingAncestors& pending, size_t width, HierarchyPlan& plan) {
    std::map<uint32_t, HierarchyPlan::Ancestors> fetches;
    for (size_t lane = 0; lane < pending.size(); ++lane) {
        plan.vectors.back().has_roots |= !pending[lane];
        if (!pending[lane]) continue;
        const auto ancestor_lane = static_cast<int32_t>(*pending[lane] % width);
        fetches.try_emplace(*pending[lane] - ancestor_lane, make_empty_ancestors()).first->second.lanes[lane] =
            ancestor_lane;
    }
    plan.vectors.back().fetch_count = static_cast<uint16_t>(fetches.size());
    for (auto& [joint, ancestors] : fetches) {
        ancestors.offset = joint / block_size * (sizeof(MatrixBlock) / sizeof(float)) + joint % block_size;
        plan.ancestors.push_back(ancestors);
    }
}

std::array<HierarchyPlan, 3> plan_all_widths(const PendingAncestors& parents, bool has_internal_ancestors) {
    std::array<HierarchyPlan, 3> plans;
    for (const size_t width : {4, 8, 16}) {
        HierarchyPlan& plan = plans[width / 8];
        for (size_t first = 0; first < parents.size(); first += width) {
            const auto vector_parents = std::span(parents).subspan(first, std::min(width, parents.size() - first));
            PendingAncestors pending(vector_parents.begin(), vector_parents.end());
            plan.vectors.emplace_back();
            if (has_internal_ancestors) plan_rounds(first, pending, plan);
            plan_fetches(pending, width, plan);
        }
    }
    return plans;
}

}  // namespace

HierarchyPlans::HierarchyPlans(std::span<const Joint> joints) {
    PendingAncestors parents(joints.size());
    std::ranges::transform(joints, parents.begin(), &Joint::parent);
    plans = plan_all_widths(parents, true);
}

HierarchyPlans::HierarchyPlans(std::span<const uint32_t> fetched_joints)
    : plans(plan_all_widths({fetched_joints.begin(), fetched_joints.end()}, false)) {}

}  // namespace kineo::detail
