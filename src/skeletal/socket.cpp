#include "kineo/skeletal/socket.h"

#include "core/precondition.h"
#include "skeletal/joint_chain.h"

namespace kineo {

Result<Socket> Socket::create(const Skeleton& skeleton, std::string_view joint, const Transform& offset) {
    return skeleton.joint(joint).transform([&](uint32_t index) { return from_joint_index(skeleton, index, offset); });
}

Socket Socket::from_joint_index(const Skeleton& skeleton, uint32_t joint, const Transform& offset) {
    detail::check_precondition(joint < skeleton.get_joint_count(),
                               "Socket::from_joint_index: joint is {}; expected less than {}", joint,
                               skeleton.get_joint_count());
    const glm::mat4 rest = detail::compute_chain_matrix(skeleton, skeleton.get_rest_pose(), joint);
    Vec3 inverse_scale(1);
    for (int axis = 0; axis < 3; ++axis) {
        if (const float length = glm::length(rest[axis]); length > 0) inverse_scale[axis] = 1 / length;
    }
    return {joint, glm::scale(glm::mat4(1), inverse_scale) * to_matrix(offset)};
}

}  // namespace kineo
