#include "kineo/animator/crowd.h"

#include <algorithm>

#include "capi/handles.h"

using namespace kineo;
using namespace kineo::capi;

struct KineoCrowd {
    /// Each group's asset.
    std::vector<std::shared_ptr<const AssetContents>> groups;
    Crowd crowd;
};

namespace {

MemberId to_member_id(KineoMember member) {
    return {GroupId{member.group}, member.index, member.generation};
}

KineoMember to_c_member(MemberId id) {
    return {static_cast<uint32_t>(id.group), id.index, id.generation};
}

/// Null if the member is stale.
const AssetContents* find_contents(const KineoCrowd* crowd, KineoMember member) {
    return crowd->crowd.contains(to_member_id(member)) ? crowd->groups[member.group].get() : nullptr;
}

Result<GroupId> find_or_add_group(KineoCrowd* crowd, const KineoAsset* asset) {
    const auto match = std::ranges::find(crowd->groups, asset->contents);
    if (match != crowd->groups.end()) return static_cast<GroupId>(match - crowd->groups.begin());
    return asset->contents->visit_playable([&](const auto&... playable) {
        crowd->groups.push_back(asset->contents);
        return crowd->crowd.add_group(playable...);
    });
}

}  // namespace

KineoCrowd* kineo_crowd_new(size_t worker_count) {
    return new KineoCrowd{{}, Crowd(std::max<size_t>(worker_count, 1))};
}

void kineo_crowd_free(KineoCrowd* crowd) {
    delete crowd;
}

bool kineo_crowd_add(KineoCrowd* crowd, const KineoAsset* asset, KineoMember* out, KineoError* error) {
    const Result<GroupId> group = find_or_add_group(crowd, asset);
    if (group) *out = to_c_member(crowd->crowd.add(*group));
    return report_result(group, error);
}

void kineo_crowd_remove(KineoCrowd* crowd, KineoMember member) {
    crowd->crowd.remove(to_member_id(member));
}

bool kineo_crowd_play(KineoCrowd* crowd, KineoMember member, uint32_t clip, const KineoPlay* options) {
    const AssetContents* contents = find_contents(crowd, member);
    return contents != nullptr && contents->play(clip, options, [&](const auto&... arguments) {
        crowd->crowd.cross_fade(to_member_id(member), arguments...);
    });
}

bool kineo_crowd_set(KineoCrowd* crowd, KineoMember member, uint32_t parameter, double value) {
    const AssetContents* contents = find_contents(crowd, member);
    if (contents == nullptr || !contents->has_item(kineo_parameters, parameter)) return false;
    crowd->crowd.set(to_member_id(member), ParameterId{parameter}, value);
    return true;
}

void kineo_crowd_set_view(KineoCrowd* crowd, KineoMember member, float distance, bool is_visible) {
    crowd->crowd.set_distance(to_member_id(member), distance);
    crowd->crowd.set_visible(to_member_id(member), is_visible);
}

void kineo_crowd_advance(KineoCrowd* crowd, double seconds, const KineoCrowdUpdate* update) {
    using Task = FunctionRef<void(size_t)>;
    const auto parallel_for = [&](size_t count, Task task) {
        update->parallel_for(
            update->user, count, [](void* task_context, size_t index) { (*static_cast<Task*>(task_context))(index); },
            &task);
    };
    const auto on_event = [&](MemberId id, const PassedEvent& passed) {
        const KineoEvent event = to_c_struct(passed);
        update->on_event(update->user, to_c_member(id), &event);
    };
    CrowdUpdate crowd_update;
    if (update != nullptr && update->parallel_for != nullptr) crowd_update.parallel_for.emplace(parallel_for);
    if (update != nullptr && update->on_event != nullptr) crowd_update.on_event.emplace(on_event);
    crowd->crowd.advance(seconds, crowd_update);
}

KineoRootMotion kineo_crowd_root_motion(const KineoCrowd* crowd, KineoMember member) {
    return to_c_struct(crowd->crowd.root_motion(to_member_id(member)));
}

bool kineo_crowd_status(const KineoCrowd* crowd, KineoMember member, uint32_t layer, KineoStatus* out) {
    const AssetContents* contents = find_contents(crowd, member);
    if (contents == nullptr || !contents->has_layer(layer)) return false;
    *out = to_c_struct(crowd->crowd.status(to_member_id(member), layer));
    return true;
}

const KineoMatrix* kineo_crowd_matrices(const KineoCrowd* crowd, KineoMember member) {
    return reinterpret_as<const KineoMatrix>(get_data_or_null(crowd->crowd.skinning_matrices(to_member_id(member))));
}

const float* kineo_crowd_morph_weights(const KineoCrowd* crowd, KineoMember member) {
    return get_data_or_null(crowd->crowd.morph_weights(to_member_id(member)));
}

const KineoSpriteFrame* kineo_crowd_sprite(const KineoCrowd* crowd, KineoMember member) {
    return reinterpret_as<const KineoSpriteFrame>(crowd->crowd.sprite(to_member_id(member)));
}

const KineoMatrix* kineo_crowd_group_matrices(const KineoCrowd* crowd, uint32_t group, size_t* count) {
    std::span<const Mat3x4> matrices;
    if (group < crowd->groups.size()) matrices = crowd->crowd.skinning_matrices(GroupId{group});
    *count = matrices.size();
    return reinterpret_as<const KineoMatrix>(get_data_or_null(matrices));
}
