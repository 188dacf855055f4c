#include "source/geometry.h"

#include <cmath>

namespace kineo::source {

glm::dvec3 normalize_or_zero(const glm::dvec3& vector) {
    const double length = glm::length(vector);
    return length > 0 ? vector / length : glm::dvec3(0);
}

glm::dquat compute_shortest_arc(const glm::dvec3& from, const glm::dvec3& to) {
    const glm::dvec3 start = normalize_or_zero(from);
    const glm::dvec3 end = normalize_or_zero(to);
    const double cosine = glm::dot(start, end);
    if (cosine > 1e-12 - 1) return glm::normalize(glm::dquat(1 + cosine, glm::cross(start, end)));
    return {0,
            normalize_or_zero(glm::cross(start, std::abs(start.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 0, 1)))};
}

double compute_angle_between(const glm::dquat& a, const glm::dquat& b) {
    const glm::dquat difference = a * glm::conjugate(b);
    return 2 * std::atan2(glm::length(glm::dvec3(difference.x, difference.y, difference.z)), std::abs(difference.w));
}

glm::dquat make_basis_rotation(const glm::dvec3& x, const glm::dvec3& y) {
    const glm::dvec3 y_axis = normalize_or_zero(y);
    const glm::dvec3 z_axis = normalize_or_zero(glm::cross(x, y_axis));
    if (z_axis == glm::dvec3(0)) return compute_shortest_arc(up_axis, y);
    return glm::normalize(glm::quat_cast(glm::dmat3(glm::cross(y_axis, z_axis), y_axis, z_axis)));
}

glm::dquat extract_rotation(const glm::dmat3& axes) {
    const double sign = glm::determinant(axes) < 0 ? -1 : 1;
    return make_basis_rotation(axes[0] * sign, axes[1] * sign);
}

Transform decompose_matrix(const glm::dmat4& matrix, const Transform& reference) {
    if (!std::isfinite(glm::determinant(matrix))) return reference;
    Transform transform{.translation = get_translation(matrix)};
    glm::dmat3 axes(matrix);
    for (int axis = 0; axis < 3; ++axis) {
        transform.scale[axis] = std::copysign(glm::length(axes[axis]), reference.scale[axis]);
        axes[axis] *= std::copysign(1.0, reference.scale[axis]);
    }
    if (glm::determinant(axes) < 0) transform.scale = -transform.scale;
    transform.rotation = glm::determinant(axes) == 0 ? reference.rotation : extract_rotation(axes);
    return transform;
}

glm::dmat4 to_matrix(const RootMotion& motion) {
    return Transform{motion.translation, glm::angleAxis(motion.yaw, up_axis)}.to_matrix();
}

glm::dmat4 get_parent_world_matrix(const Model& model, std::span<const glm::dmat4> world, uint32_t node) {
    const std::optional<uint32_t> parent = model.nodes[node].parent;
    return parent ? world[*parent] : glm::dmat4(1);
}

bool is_in_subtree(const Model& model, uint32_t node, uint32_t ancestor) {
    std::optional<uint32_t> current_node = node;
    while (current_node && *current_node > ancestor) current_node = model.nodes[*current_node].parent;
    return current_node == ancestor;
}

}  // namespace kineo::source
