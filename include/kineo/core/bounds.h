#pragma once

#include <glm/common.hpp>
#include <limits>

#include "kineo/core/math.h"

namespace kineo {

/// An axis-aligned bounding box. A default-constructed box is empty.
struct Bounds {
    Vec3 min{std::numeric_limits<float>::infinity()};
    Vec3 max{-std::numeric_limits<float>::infinity()};

    /// Returns whether the box contains no point.
    bool empty() const { return min.x > max.x; }
    /// Returns the midpoint of `min` and `max`. The box must not be empty.
    Vec3 centre() const { return (min + max) / 2.0f; }
    /// Returns the length of the diagonal, or 0 if the box is empty.
    float size() const { return empty() ? 0 : glm::distance(min, max); }
    /// Returns corner `index`, from 0 to 7. Bits 0, 1 and 2 of `index` select the maximum of x, y and z.
    Vec3 get_corner(int index) const { return glm::mix(min, max, glm::bvec3(index & 1, index & 2, index & 4)); }

    /// Expands the box to contain `point`.
    void add(Vec3 point) { add({point, point}); }
    /// Expands the box to contain `other`.
    void add(const Bounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }

    /// Returns the smallest axis-aligned box that contains this box transformed by `matrix`.
    Bounds get_transformed(const Mat3x4& matrix) const {
        Bounds result;
        for (int index = 0; index < 8 && !empty(); ++index) result.add(matrix.transform_point(get_corner(index)));
        return result;
    }
};

}  // namespace kineo
