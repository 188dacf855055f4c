#include "render/mobility.h"

#include <algorithm>

#include "skeletal/packed_clip.h"

namespace kineo::render {
namespace {

/// For each joint, whether a clip has root motion, or a track that is not at rest on the joint or on an ancestor.
std::vector<bool> find_animated_joints(const Character& character) {
    constexpr size_t groups_per_block = 3;
    const std::span<const Joint> joints = character.skeleton.get_joints();
    std::vector<uint32_t> lanes(get_block_count(joints.size()));
    for (const Clip& clip : character.clips) {
        if (!clip.get_timing().root.empty()) std::ranges::fill(lanes, ~0U);
        for (size_t index = 0; index < groups_per_block * lanes.size(); ++index) {
            const detail::TrackGroup& group = clip.get_packed().groups[index];
            lanes[index / groups_per_block] |= group.animated | group.constant;
        }
    }
    std::vector<bool> is_animated(joints.size());
    for (size_t joint = 0; joint < joints.size(); ++joint) {
        const std::optional<uint32_t> parent = joints[joint].parent;
        is_animated[joint] =
            (lanes[joint / block_size] >> joint % block_size & 1) != 0 || (parent && is_animated[*parent]);
    }
    return is_animated;
}

}  // namespace

bool has_deformable_mesh(const Character& character) {
    return std::ranges::any_of(character.instances, [&](const MeshInstance& instance) {
        return !instance.hidden &&
               (instance.matrices.size() > 1 || !character.meshes[instance.mesh].blocks.morphs.empty());
    });
}

std::vector<bool> find_animated_instances(const Character& character) {
    const std::vector<bool> is_joint_animated = find_animated_joints(character);
    // The meshes that stand in for bare bones have matrices but no skin.
    const auto is_matrix_animated = [&](uint32_t matrix) {
        return matrix >= character.skin.size() || is_joint_animated[character.skin.entry(matrix).joint];
    };
    std::vector<bool> is_animated;
    is_animated.reserve(character.instances.size());
    for (const MeshInstance& instance : character.instances) {
        is_animated.push_back(instance.hiding_morph || std::ranges::any_of(instance.matrices, is_matrix_animated));
    }
    return is_animated;
}

}  // namespace kineo::render
