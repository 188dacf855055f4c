#include "formats/fbx/euler.h"

#include <array>
#include <cmath>

namespace kineo::formats::fbx {

EulerOrder::EulerOrder(int64_t code) {
    constexpr std::array<glm::ivec3, 6> orders{{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    const size_t order = code >= 0 && code < 6 ? static_cast<size_t>(code) : 0;
    axes_ = orders[order];
    parity_ = order % 2 == 0 ? 1 : -1;
}

DualNumber<glm::dquat> EulerOrder::to_quaternion(const DualNumber<glm::dvec3>& degrees) const {
    const double to_half_radians = glm::radians(0.5) * parity_;
    const auto compute_half_angle = [&](int axis) {
        const double half = degrees.value[axis] * to_half_radians;
        return HalfAngle<double>{std::sin(half), std::cos(half), degrees.slope[axis] * to_half_radians};
    };
    const DualNumber<glm::dquat> xyz =
        compose_xyz_rotation(compute_half_angle(axes_.x), compute_half_angle(axes_.y), compute_half_angle(axes_.z));
    return {convert_from_xyz(xyz.value), convert_from_xyz(xyz.slope)};
}

glm::dquat EulerOrder::convert_from_xyz(const glm::dquat& rotation) const {
    glm::dvec3 axis;
    axis[axes_.x] = rotation.x;
    axis[axes_.y] = rotation.y;
    axis[axes_.z] = rotation.z;
    return {rotation.w, axis * parity_};
}

glm::dvec3 EulerOrder::to_degrees(const glm::dquat& rotation) const {
    const glm::dmat3 m = glm::mat3_cast(rotation);
    const int i = axes_[0];
    const int j = axes_[1];
    const int k = axes_[2];
    const double cos_middle = std::hypot(m[i][i], m[i][j]);
    // In gimbal lock the outer angles share an axis, and the first gets the whole rotation.
    const bool is_gimbal_locked = cos_middle < 1e-9;
    glm::dvec3 angles(0);
    angles[i] = is_gimbal_locked ? std::atan2(-m[k][j], m[j][j]) : std::atan2(m[j][k], m[k][k]);
    angles[j] = std::atan2(-m[i][k], cos_middle);
    angles[k] = is_gimbal_locked ? 0 : std::atan2(m[i][j], m[i][i]);
    return glm::degrees(angles * parity_);
}

}  // namespace kineo::formats::fbx
