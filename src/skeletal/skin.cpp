#include "kineo/skeletal/skin.h"

#include "core/precondition.h"
#include "skeletal/hierarchy_plan.h"

namespace kineo {

Skin::Skin(std::span<const Mat3x4> inverse_binds, std::span<const SkinEntry> extra_entries)
    : joint_count_(inverse_binds.size()) {
    std::vector<MatrixBlock> blocks(get_block_count(joint_count_) + get_block_count(extra_entries.size()));
    for (size_t joint = 0; joint < joint_count_; ++joint) {
        blocks[joint / block_size].set_matrix(joint % block_size, inverse_binds[joint]);
    }
    std::vector<uint32_t> joints;
    for (size_t index = 0; index < extra_entries.size(); ++index) {
        detail::check_precondition(extra_entries[index].joint < joint_count_,
                                   "Skin: extra_entries[{}].joint is {}; expected less than {}", index,
                                   extra_entries[index].joint, joint_count_);
        joints.push_back(extra_entries[index].joint);
        blocks[get_block_count(joint_count_) + index / block_size].set_matrix(index % block_size,
                                                                              extra_entries[index].inverse_bind);
    }
    inverse_binds_ = std::move(blocks);
    extra_plans_ = std::make_shared<const detail::HierarchyPlans>(joints);
    extra_joints_ = std::move(joints);
}

SkinEntry Skin::entry(size_t index) const {
    if (index < joint_count_) {
        return {static_cast<uint32_t>(index), inverse_binds_[index / block_size].get_matrix(index % block_size)};
    }
    const size_t extra_index = index - joint_count_;
    return {
        extra_joints_[extra_index],
        inverse_binds_[get_block_count(joint_count_) + extra_index / block_size].get_matrix(extra_index % block_size)};
}

Mat3x4 Skin::bind_pose(size_t index) const {
    return Mat3x4::from(glm::inverse(entry(index).inverse_bind.to_mat4()));
}

}  // namespace kineo
