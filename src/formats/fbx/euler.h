#pragma once

#include <cstdint>

#include "formats/fbx/dual_number.h"

namespace kineo::formats::fbx {

/// The sine and cosine of a half angle, and its derivative in radians per second.
template <class Real>
struct HalfAngle {
    Real sin;
    Real cos;
    Real angular_velocity;
};

/// Rotates about X, then Y, then Z.
template <class Real>
DualNumber<glm::qua<Real>> compose_xyz_rotation(const HalfAngle<Real>& a, const HalfAngle<Real>& b,
                                                const HalfAngle<Real>& c) {
    const Real cc = a.cos * b.cos;
    const Real cs = a.cos * b.sin;
    const Real sc = a.sin * b.cos;
    const Real ss = a.sin * b.sin;
    const glm::qua<Real> q(cc * c.cos + ss * c.sin, sc * c.cos - cs * c.sin, cs * c.cos + sc * c.sin,
                           cc * c.sin - ss * c.cos);
    const glm::qua<Real> derivative_a(-q.x, q.w, q.z, -q.y);
    const glm::qua<Real> derivative_b(sc * c.sin - cs * c.cos, -ss * c.cos - cc * c.sin, cc * c.cos - ss * c.sin,
                                      -cs * c.sin - sc * c.cos);
    const glm::qua<Real> derivative_c(-q.z, -q.y, q.x, q.w);
    return {q,
            derivative_a * a.angular_velocity + derivative_b * b.angular_velocity + derivative_c * c.angular_velocity};
}

/// The order in which three Euler angles, in degrees, rotate about the fixed axes.
class EulerOrder {
public:
    /// From the RotationOrder property: XYZ, XZY, YZX, YXZ, ZXY or ZYX. Anything else is XYZ.
    explicit EulerOrder(int64_t code = 0);

    DualNumber<glm::dquat> to_quaternion(const DualNumber<glm::dvec3>& degrees) const;
    glm::dquat to_quaternion(const glm::dvec3& degrees) const {
        return to_quaternion(DualNumber<glm::dvec3>{degrees}).value;
    }
    /// The middle angle is from -90 to 90.
    glm::dvec3 to_degrees(const glm::dquat& rotation) const;

    /// Every order is XYZ with the axes permuted to these and, if the parity is -1, mirrored.
    const glm::ivec3& get_axes() const { return axes_; }
    double get_parity() const { return parity_; }
    /// Undoes the permutation and the mirroring, for the XYZ rotation by the angles about `get_axes()` times
    /// `get_parity()`.
    glm::dquat convert_from_xyz(const glm::dquat& rotation) const;

private:
    glm::ivec3 axes_;

    double parity_;
};

}  // namespace kineo::formats::fbx
