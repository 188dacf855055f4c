#pragma once

#include <string_view>

#include "kineo/skeletal/skeleton.h"

namespace kineo {

/// An attachment point for a prop, at a fixed offset from a joint.
class Socket {
public:
    /// Creates a socket on the joint named `joint`, or fails with `ErrorCode::not_found`. `offset` is along the joint's
    /// axes, in metres. A prop keeps its size on a rig whose joints are scaled at rest, such as one authored in
    /// centimetres, and still follows any scale that a clip adds.
    static Result<Socket> create(const Skeleton& skeleton, std::string_view joint, const Transform& offset = {});
    /// Creates a socket on the joint with index `joint`, which must exist. `offset` is along the joint's axes, in
    /// metres, and the joint's rest scale is ignored.
    static Socket from_joint_index(const Skeleton& skeleton, uint32_t joint, const Transform& offset = {});

    uint32_t get_joint_index() const { return joint_; }
    /// Returns the matrix from prop space to model space in `pose`.
    Mat3x4 matrix(const ModelPose& pose) const { return matrix(pose.matrix(joint_)); }
    /// Returns the matrix from prop space to model space, given the model-space `joint_matrix` of the socket's joint.
    Mat3x4 matrix(const Mat3x4& joint_matrix) const { return Mat3x4::from(joint_matrix.to_mat4() * offset_); }

private:
    Socket(uint32_t joint, const glm::mat4& offset) : joint_(joint), offset_(offset) {}

    uint32_t joint_;
    glm::mat4 offset_;
};

}  // namespace kineo
