#include "formats/gltf/matrix.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace kineo::formats::gltf {
namespace {

/// The largest cosine between two perpendicular axes whose components are rounded to six digits.
constexpr double shear_tolerance = 4e-6;
/// An axis that is shorter than the longest by this ratio is degenerate.
constexpr double degenerate_axis_ratio = 1e-12;

glm::dvec3 compute_axis_lengths(const glm::dmat3& axes) {
    return {glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
}

bool are_perpendicular(const glm::dmat3& axes, int a, int b, double cosine) {
    const glm::dvec3 length = compute_axis_lengths(axes);
    return std::min(length[a], length[b]) <= degenerate_axis_ratio * glm::length(length) ||
           std::abs(glm::dot(axes[a], axes[b])) <= cosine * length[a] * length[b];
}

bool are_perpendicular(const glm::dmat3& axes, double cosine) {
    return are_perpendicular(axes, 0, 1, cosine) && are_perpendicular(axes, 1, 2, cosine) &&
           are_perpendicular(axes, 2, 0, cosine);
}

/// A rotation that makes the columns of `axes * rotation` perpendicular, by Hestenes's one-sided Jacobi method.
glm::dmat3 compute_unshearing_rotation(const glm::dmat3& axes) {
    glm::dmat3 rotation(1);
    for (int step = 0; step < 60; ++step) {
        const glm::dmat3 rotated_axes = axes * rotation;
        const int a = step % 3;
        const int b = (step + 1) % 3;
        if (are_perpendicular(rotated_axes, a, b, 1e-14)) continue;
        const double angle =
            std::atan(2 * glm::dot(rotated_axes[a], rotated_axes[b]) /
                      (glm::dot(rotated_axes[a], rotated_axes[a]) - glm::dot(rotated_axes[b], rotated_axes[b]))) /
            2;
        const glm::dvec3 first = rotation[a];
        rotation[a] = first * std::cos(angle) + rotation[b] * std::sin(angle);
        rotation[b] = rotation[b] * std::cos(angle) - first * std::sin(angle);
    }
    return rotation;
}

/// Decomposes perpendicular `axes`, any of which may be zero.
source::Transform decompose_orthogonal_axes(glm::dmat3 axes, const glm::dvec3& translation) {
    glm::dvec3 scale = compute_axis_lengths(axes);
    if (glm::determinant(axes) < 0) scale.x = -scale.x;
    std::array order{0, 1, 2};
    std::ranges::sort(order, std::greater(), [&](int axis) { return std::abs(scale[axis]); });
    const auto [longest_axis, middle_axis, shortest_axis] = order;
    if (scale[longest_axis] == 0) return {.translation = translation, .scale = scale};

    axes[longest_axis] /= scale[longest_axis];
    if (std::abs(scale[middle_axis]) <= degenerate_axis_ratio * glm::length(scale)) {
        // Any direction that is not parallel to the longest axis is valid.
        axes[middle_axis] =
            glm::dmat3(1)[std::abs(axes[longest_axis][middle_axis]) < 0.9 ? middle_axis : shortest_axis];
    } else {
        axes[middle_axis] /= scale[middle_axis];
    }
    axes[middle_axis] =
        glm::normalize(axes[middle_axis] - axes[longest_axis] * glm::dot(axes[longest_axis], axes[middle_axis]));
    axes[shortest_axis] = glm::cross(axes[(shortest_axis + 1) % 3], axes[(shortest_axis + 2) % 3]);
    return {translation, glm::normalize(glm::quat_cast(axes)), scale};
}

}  // namespace

MatrixFactors factorize_matrix(const glm::dmat4& matrix) {
    const glm::dmat3 axes(matrix);
    const glm::dvec3 translation(matrix[3]);
    if (are_perpendicular(axes, shear_tolerance)) return {.inner = decompose_orthogonal_axes(axes, translation)};
    const glm::dmat3 rotation = compute_unshearing_rotation(axes);
    return {.outer = decompose_orthogonal_axes(axes * rotation, translation),
            .inner = {.rotation = glm::normalize(glm::quat_cast(glm::transpose(rotation)))}};
}

}  // namespace kineo::formats::gltf
