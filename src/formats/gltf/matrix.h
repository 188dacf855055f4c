#pragma once

#include <optional>

#include "kineo/source/model.h"

namespace kineo::formats::gltf {

/// An affine matrix as `outer * inner`. Only a matrix with shear has an `outer`.
struct MatrixFactors {
    std::optional<source::Transform> outer;
    source::Transform inner;
};

/// Factorizes any finite `matrix`, including mirrored and singular ones. Ignores the bottom row.
MatrixFactors factorize_matrix(const glm::dmat4& matrix);

/// Converts glTF's x, y, z, w order, without normalizing.
inline glm::dquat to_quat(const glm::dvec4& xyzw) {
    return {xyzw.w, xyzw.x, xyzw.y, xyzw.z};
}

/// Converts glTF's x, y, z, w order to a unit quaternion. Zero, which exporters write for "unset", is the identity.
inline glm::dquat to_rotation(const glm::dvec4& xyzw) {
    return glm::normalize(to_quat(xyzw == glm::dvec4(0) ? glm::dvec4(0, 0, 0, 1) : xyzw));
}

}  // namespace kineo::formats::gltf
