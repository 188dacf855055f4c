#include "skeletal/reduced_rig.h"

#include <algorithm>
#include <cmath>

#include "skeletal/joint_chain.h"
#include "skeletal/packed_clip.h"

namespace kineo::detail {
namespace {

/// A joint with a lower weight barely moves a vertex.
constexpr float min_influence_weight = 0.2f;
constexpr int samples_per_clip = 16;

float get_max_component(Vec3 vector) {
    return std::max({vector.x, vector.y, vector.z});
}

std::vector<float> compute_rest_extents(const Character& character, const ModelPose& rest) {
    const std::span<const Joint> joints = character.skeleton.get_joints();
    std::vector<float> extents(joints.size());
    const auto include_point = [&](std::optional<uint32_t> joint, Vec3 point) {
        for (; joint; joint = joints[*joint].parent)
            extents[*joint] = std::max(extents[*joint], glm::distance(point, rest.get_position(*joint)));
    };
    const std::vector<Vec3> positions = compute_deformed_positions(character, character.skeleton.get_rest_pose());
    const Vec3* position = positions.data();
    for (const MeshInstance& instance : character.instances) {
        const Mesh& mesh = character.meshes[instance.mesh];
        for (size_t vertex = 0; vertex < mesh.vertex_count; ++vertex, ++position) {
            for (const auto [binding, weight] : mesh.influences(vertex)) {
                if (weight >= min_influence_weight)
                    include_point(character.skin.entry(instance.matrices[binding]).joint, *position);
            }
        }
    }
    for (uint32_t joint = 0; joint < joints.size(); ++joint) {
        const std::optional<uint32_t> parent = joints[joint].parent;
        include_point(parent, rest.get_position(joint));
        // Without a mesh, the extent of a joint is at least the length of the bone that leads to it.
        if (parent && positions.empty())
            extents[joint] =
                std::max(extents[joint], glm::distance(rest.get_position(joint), rest.get_position(*parent)));
    }
    return extents;
}

}  // namespace

std::vector<float> compute_joint_extents(const Character& character) {
    const Skeleton& skeleton = character.skeleton;
    ModelPose rest(skeleton);
    to_model_space(skeleton, skeleton.get_rest_pose(), rest);
    const std::vector<float> rest_extents = compute_rest_extents(character, rest);

    std::vector<float> extents = rest_extents;
    Pose pose(skeleton);
    for (const Clip& clip : character.clips) {
        if (!clip.get_packed().matches_skeleton(skeleton.get_rest_pose())) continue;
        for (int sample_index = 0; sample_index < samples_per_clip; ++sample_index) {
            sample(clip, clip.get_duration() * sample_index / (samples_per_clip - 1), pose);
            for (size_t joint = 0; joint < extents.size(); ++joint) {
                const std::optional<uint32_t> parent = skeleton.get_joints()[joint].parent;
                if (!parent) continue;
                const Transform from = skeleton.get_rest_pose().get_joint(joint);
                const Transform to = pose.get_joint(joint);
                const Mat3x4 parent_matrix = rest.matrix(*parent);
                const float displacement = glm::distance(parent_matrix.transform_point(from.translation),
                                                         parent_matrix.transform_point(to.translation));
                const float scale_ratio =
                    get_max_component(glm::abs(to.scale) / glm::max(glm::abs(from.scale), 1e-12f));
                // A joint whose rest scale is near 0 has no usable rest extent.
                const bool is_collapsed_at_rest = scale_ratio > 100;
                extents[joint] = is_collapsed_at_rest
                                     ? HUGE_VALF
                                     : std::max(extents[joint], rest_extents[joint] * scale_ratio + displacement);
            }
        }
    }
    // A root has no parent to follow, so it is always required.
    for (size_t joint = 0; joint < extents.size(); ++joint) {
        if (!skeleton.get_joints()[joint].parent) extents[joint] = HUGE_VALF;
    }
    return extents;
}

size_t count_required_joints(std::span<const float> extents, float min_extent) {
    size_t count = extents.size();
    while (count > 1 && extents[count - 1] < min_extent) --count;
    return std::min(get_block_count(count) * block_size, extents.size());
}

ReducedRig make_reduced_rig(const Character& character, size_t joint_count) {
    const std::span<const Joint> joints = character.skeleton.get_joints();
    const Pose& full_rest = character.skeleton.get_rest_pose();
    Pose rest(joint_count, full_rest.morph_weights().size());
    std::ranges::copy(full_rest.morph_weights(), rest.morph_weights().begin());
    std::vector<Mat3x4> inverse_binds(joint_count);
    for (size_t joint = 0; joint < joint_count; ++joint) {
        rest.set_joint(joint, full_rest.get_joint(joint));
        inverse_binds[joint] = character.skin.entry(joint).inverse_bind;
    }
    std::vector<SkinEntry> extra_entries;
    for (size_t index = joint_count; index < character.skin.size(); ++index) {
        SkinEntry entry = character.skin.entry(index);
        for (; entry.joint >= joint_count; entry.joint = *joints[entry.joint].parent)
            entry.inverse_bind =
                Mat3x4::from(to_matrix(full_rest.get_joint(entry.joint)) * entry.inverse_bind.to_mat4());
        extra_entries.push_back(entry);
    }
    const std::span<const Joint> retained_joints = joints.first(joint_count);
    return {Skeleton({retained_joints.begin(), retained_joints.end()}, std::move(rest)),
            Skin(inverse_binds, extra_entries)};
}

}  // namespace kineo::detail
