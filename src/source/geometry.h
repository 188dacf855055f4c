#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <span>

#include "kineo/core/root_motion.h"
#include "kineo/source/model.h"

// Geometry functions for editing clips. All return finite results for zero vectors and singular matrices.
namespace kineo::source {

inline constexpr glm::dvec3 up_axis{0, 1, 0};
inline constexpr glm::dquat identity_rotation{1, 0, 0, 0};

inline glm::dvec3 get_translation(const glm::dmat4& matrix) {
    return matrix[3];
}
inline glm::dvec3 project_to_ground(const glm::dvec3& vector) {
    return {vector.x, 0, vector.z};
}
/// Returns `vector` with unit length, or zero if it is zero.
glm::dvec3 normalize_or_zero(const glm::dvec3& vector);

/// Returns the smallest rotation that takes the direction `from` to the direction `to`.
glm::dquat compute_shortest_arc(const glm::dvec3& from, const glm::dvec3& to);
double compute_angle_between(const glm::dquat& a, const glm::dquat& b);
/// Returns the rotation that takes +Y along `y`, and +X as near to `x` as that allows.
glm::dquat make_basis_rotation(const glm::dvec3& x, const glm::dvec3& y);
/// Returns the rotation of `axes`. A reflection counts as a rotation with a scale of -1.
glm::dquat extract_rotation(const glm::dmat3& axes);
/// Returns `matrix` without its shear. The scale has the signs of `reference`, which also supplies the rotation of a
/// singular matrix.
Transform decompose_matrix(const glm::dmat4& matrix, const Transform& reference);

/// Returns the matrix that rotates by the yaw of `motion` and then translates.
glm::dmat4 to_matrix(const RootMotion& motion);

/// Returns the model-space matrix of the parent of `node`, or the identity. `world` must include that parent.
glm::dmat4 get_parent_world_matrix(const Model& model, std::span<const glm::dmat4> world, uint32_t node);
/// Whether `node` is `ancestor` or lies below it.
bool is_in_subtree(const Model& model, uint32_t node, uint32_t ancestor);

}  // namespace kineo::source
