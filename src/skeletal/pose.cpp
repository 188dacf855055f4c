#include "kineo/skeletal/pose.h"

#include "kineo/skeletal/skeleton.h"

namespace kineo {

Transform PoseBlock::get_transform(size_t lane) const {
    Transform transform;
    for (int axis = 0; axis < 3; ++axis) {
        transform.translation[axis] = translation[axis][lane];
        transform.scale[axis] = scale[axis][lane];
    }
    transform.rotation = Quat(rotation[3][lane], rotation[0][lane], rotation[1][lane], rotation[2][lane]);
    return transform;
}

void PoseBlock::set_transform(size_t lane, const Transform& transform) {
    const Vec3 rotation_axis(transform.rotation.x, transform.rotation.y, transform.rotation.z);
    for (int axis = 0; axis < 3; ++axis) {
        rotation[axis][lane] = rotation_axis[axis];
        translation[axis][lane] = transform.translation[axis];
        scale[axis][lane] = transform.scale[axis];
    }
    rotation[3][lane] = transform.rotation.w;
}

Pose::Pose(size_t joint_count, size_t morph_count)
    : blocks_(get_block_count(joint_count)),
      weights_(get_block_count(morph_count)),
      joint_count_(joint_count),
      morph_count_(morph_count) {
    for (size_t joint = 0; joint < blocks_.size() * block_size; ++joint) set_joint(joint, {});
}

Pose::Pose(const Skeleton& skeleton) : Pose(skeleton.get_rest_pose()) {}

Mat3x4 MatrixBlock::get_matrix(size_t lane) const {
    Mat3x4 matrix;
    for (int element = 0; element < 12; ++element) matrix.rows[element / 4][element % 4] = elements[element][lane];
    return matrix;
}

void MatrixBlock::set_matrix(size_t lane, const Mat3x4& matrix) {
    for (int element = 0; element < 12; ++element) elements[element][lane] = matrix.rows[element / 4][element % 4];
}

ModelPose::ModelPose(const Skeleton& skeleton)
    : blocks_(get_block_count(skeleton.get_joint_count())), joint_count_(skeleton.get_joint_count()) {}

}  // namespace kineo
