#include "cook/retarget/track_converter.h"

#include <algorithm>

#include "cook/retarget/same_rig_tracks.h"
#include "support/error.h"

namespace kineo::cooking {
namespace {

Result<HumanoidRig> measure_humanoid_rig(const source::Model& model, const BindPose& bind, const JointMap& joint_map) {
    return catch_to_result([&] { return HumanoidRig(model, value_or_throw(find_humanoid(model, joint_map)), bind); });
}

}  // namespace

TrackConverter::TrackConverter(const source::Model& source_model, const source::Model& character,
                               const JointMap& joint_map)
    : rigs_(source_model, character, joint_map),
      corrections_(rigs_.find_axis_corrections()),
      source_rig_(measure_humanoid_rig(source_model, rigs_.source_bind, joint_map)),
      target_rig_(measure_humanoid_rig(character, rigs_.target_bind, joint_map)) {
    if (source_rig_ && target_rig_) humanoids_.emplace(rigs_, *source_rig_, *target_rig_);
}

RetargetedTracks TrackConverter::convert_tracks(const source::Clip& clip) const {
    std::optional<Tracks> tracks = humanoids_ ? convert_same_humanoid(clip) : convert_same_rig(clip);
    if (!tracks) return retarget_humanoid(clip);

    RetargetedTracks result{std::move(*tracks), std::vector<bool>(rigs_.source_model.nodes.size())};
    // A node without a matching node still moves its descendants, which are then followed in model space.
    for (size_t node = result.is_used.size(); node-- > 0;) {
        if (rigs_.name_mapping.get_target_nodes()[node]) result.is_used[node] = true;
        const OptionalNodeIndex parent = rigs_.source_model.nodes[node].parent;
        if (parent && result.is_used[node]) result.is_used[*parent] = true;
    }
    return result;
}

std::optional<TrackConverter::Tracks> TrackConverter::convert_same_humanoid(const source::Clip& clip) const {
    if (!humanoids_->has_same_body(clip)) return {};
    const BoneDifferences differences = rigs_.compare_bones(clip);
    const bool has_other_axes = humanoids_->has_rolled_limbs(corrections_.has_value()) ||
                                (corrections_ && rigs_.has_other_bind_axes(*corrections_));
    if (!has_other_axes && !humanoids_->has_other_proportions(differences)) {
        // Under a parent of another scale, the same bones make a character of another size.
        const bool is_resized = rigs_.find_reparented_node(clip, false) != rigs_.find_reparented_node(clip, true);
        if (!is_resized || corrections_) return convert_with_same_axes(clip, differences);
    }
    if (corrections_) return transfer_tracks(rigs_, clip, *corrections_);
    return {};
}

RetargetedTracks TrackConverter::retarget_humanoid(const source::Clip& clip) const {
    const bool is_source_quadruped = is_quadruped(*source_rig_, rigs_.source_bind);
    const bool is_character_quadruped = is_quadruped(*target_rig_, rigs_.target_bind);
    const bool is_source_biped =
        !is_source_quadruped &&
        (rigs_.source_bind.has_skin() || !rigs_.name_mapping.get_target_nodes()[source_rig_->body.sides[left].shin]);
    if (is_character_quadruped ? is_source_biped : is_source_quadruped) {
        throw_error(ErrorCode::invalid_argument,
                    "the {} is a quadruped and the {} is a biped, so the clip cannot be retargeted",
                    is_character_quadruped ? "character" : "clip's rig",
                    is_character_quadruped ? "clip's rig" : "character");
    }

    std::vector<OptionalNodeIndex> matching_nodes = rigs_.name_mapping.get_source_nodes();
    const bool are_names_consistent = humanoids_->are_names_consistent();
    for (size_t node = 0; node < matching_nodes.size(); ++node) {
        if (!are_names_consistent || rigs_.target_model.nodes[node].name.empty()) matching_nodes[node].reset();
    }
    if (const std::optional<BindPose> bind = humanoids_->derive_bind_pose()) {
        return retarget_clip(HumanoidRig(rigs_.source_model, source_rig_->body, *bind), clip, *target_rig_,
                             matching_nodes);
    }
    return retarget_clip(*source_rig_, clip, *target_rig_, matching_nodes);
}

TrackConverter::Tracks TrackConverter::convert_same_rig(const source::Clip& clip) const {
    check_shared_joints(clip);
    const BoneDifferences differences = rigs_.compare_bones(clip);
    if (corrections_) {
        const bool can_copy = differences.displaced.empty() && !rigs_.has_other_bind_axes(*corrections_) &&
                              !rigs_.find_reparented_node(clip, false);
        return can_copy ? copy_tracks(rigs_, clip, differences) : transfer_tracks(rigs_, clip, *corrections_);
    }
    if (differences.reoriented.size() > 1)
        throw_rig_mismatch("has other axes in the character", differences.reoriented.front());
    // A stored frame or a revision of the rig displaces some bones. Another skeleton differs in most.
    if (2 * differences.displaced.size() > differences.bone_count) {
        throw_rig_mismatch("is placed differently in the character", differences.displaced.front());
    }
    return convert_with_same_axes(clip, differences);
}

TrackConverter::Tracks TrackConverter::convert_with_same_axes(const source::Clip& clip,
                                                              const BoneDifferences& differences) const {
    if (!rigs_.find_reparented_node(clip, !corrections_)) return copy_tracks(rigs_, clip, differences);
    return transfer_tracks(rigs_, clip, AxisCorrections(rigs_.source_model.nodes.size(), glm::dmat4(1)));
}

/// Half of the clip's tracks must bind, or half of the character's joints: a clip may also animate its rig's controls.
void TrackConverter::check_shared_joints(const source::Clip& clip) const {
    const auto is_bound = [&](const source::NodeTrack& track) {
        return rigs_.name_mapping.get_target_nodes()[track.node].has_value();
    };
    const auto bound_count = static_cast<size_t>(std::ranges::count_if(clip.node_tracks, is_bound));
    if (2 * bound_count >= clip.node_tracks.size()) return;
    size_t joint_count = 0;
    size_t shared_count = 0;
    for (size_t node = 0; node < rigs_.target_model.nodes.size(); ++node) {
        if (rigs_.target_model.nodes[node].kind != source::NodeKind::joint) continue;
        ++joint_count;
        if (rigs_.name_mapping.get_source_nodes()[node]) ++shared_count;
    }
    if (bound_count > 1 && 2 * shared_count > joint_count) return;
    throw_rig_mismatch("is not in the character", std::ranges::find_if_not(clip.node_tracks, is_bound)->node);
}

void TrackConverter::throw_rig_mismatch(std::string_view reason, uint32_t node) const {
    throw_error(ErrorCode::invalid_argument,
                "joint \"{}\" {}, and only humanoids can be retargeted: in the {}, {}; a joint map can name the joints",
                rigs_.source_model.nodes[node].name, reason, source_rig_ ? "character" : "clip's rig",
                (source_rig_ ? target_rig_ : source_rig_).error().message);
}

}  // namespace kineo::cooking
