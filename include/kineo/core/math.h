#pragma once

#include <array>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include "kineo/core/vector.h"

// Kineo works in metres, seconds and radians. Space is right-handed with +Y up; UVs start at the top left.
namespace kineo {

using Quat = glm::quat;

/// A transform that scales, then rotates, then translates. The scale may be non-uniform or negative.
struct Transform {
    Vec3 translation{0};
    Quat rotation{1, 0, 0, 0};
    Vec3 scale{1};
};

/// An affine transform as three rows, with the translation in `w`. These 48 bytes upload without conversion: in GLSL,
/// declare a `mat3x4 m` and write `vec4(position, 1) * m`.
struct Mat3x4 {
    std::array<Vec4, 3> rows{Vec4(1, 0, 0, 0), Vec4(0, 1, 0, 0), Vec4(0, 0, 1, 0)};

    /// Returns the first three rows of `matrix`, which must be affine.
    static Mat3x4 from(const glm::mat4& matrix) {
        const glm::mat4 transposed = glm::transpose(matrix);
        return {{transposed[0], transposed[1], transposed[2]}};
    }
    /// Returns the equivalent column-major 4x4 matrix.
    glm::mat4 to_mat4() const { return glm::transpose(glm::mat4(rows[0], rows[1], rows[2], Vec4(0, 0, 0, 1))); }

    /// Returns the last column, which is the transformed origin.
    Vec3 get_translation() const { return {rows[0].w, rows[1].w, rows[2].w}; }
    /// Returns `position` transformed, including the translation.
    Vec3 transform_point(Vec3 position) const { return *this * Vec4(position, 1); }
    /// Returns `vector` transformed without the translation. The result is not normalized.
    Vec3 transform_direction(Vec3 vector) const { return *this * Vec4(vector, 0); }
    Vec3 operator*(Vec4 vector) const {
        return {glm::dot(rows[0], vector), glm::dot(rows[1], vector), glm::dot(rows[2], vector)};
    }
    bool operator==(const Mat3x4&) const = default;
};

}  // namespace kineo
