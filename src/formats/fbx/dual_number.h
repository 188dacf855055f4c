#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>
#include <type_traits>

namespace kineo::formats::fbx {

/// A value and its derivative per second. The operators apply forward-mode automatic differentiation, so a fit gets
/// exact slopes.
template <class T>
struct DualNumber {
    T value;
    T slope = value * 0.0;

    bool operator==(const DualNumber&) const = default;
};

template <class T>
DualNumber<T> operator+(const DualNumber<T>& a, const DualNumber<T>& b) {
    return {a.value + b.value, a.slope + b.slope};
}
template <class T>
DualNumber<T> operator-(const DualNumber<T>& a, const DualNumber<T>& b) {
    return {a.value - b.value, a.slope - b.slope};
}
template <class T>
DualNumber<T> operator*(const DualNumber<T>& a, const DualNumber<T>& b) {
    return {a.value * b.value, a.slope * b.value + a.value * b.slope};
}
template <class T>
DualNumber<T> operator/(const DualNumber<T>& a, const DualNumber<T>& b) {
    return {a.value / b.value, (a.slope * b.value - a.value * b.slope) / (b.value * b.value)};
}

inline DualNumber<glm::dvec3> rotate_vector(const DualNumber<glm::dquat>& rotation,
                                            const DualNumber<glm::dvec3>& vector) {
    const glm::dquat half_angular_velocity = rotation.slope * glm::conjugate(rotation.value);
    const glm::dvec3 value = rotation.value * vector.value;
    return {value,
            rotation.value * vector.slope +
                2.0 * glm::cross({half_angular_velocity.x, half_angular_velocity.y, half_angular_velocity.z}, value)};
}

template <class T>
constexpr bool is_rotation = std::is_same_v<T, glm::dquat> || std::is_same_v<T, glm::quat>;

/// A quaternion and its negative are one rotation: this is -1 where `value` must be negated to lie nearer `other`.
template <class T>
double get_hemisphere_sign(const T& value, const T& other) {
    if constexpr (is_rotation<T>) return glm::dot(value, other) < 0 ? -1 : 1;
    return 1;
}

/// The cubic from `from` to `to`, which are `seconds` apart, at `t` from 0 to 1.
template <class T, class Real>
DualNumber<T> interpolate_hermite(const DualNumber<T>& from, const DualNumber<T>& to, Real seconds, Real t) {
    const Real u = 1 - t;
    const Real smooth_t = t * t * (3 - 2 * t);
    return {from.value * (1 - smooth_t) + to.value * smooth_t + (from.slope * u - to.slope * t) * (seconds * t * u),
            (to.value - from.value) * (6 * t * u / seconds) + from.slope * (u * (1 - 3 * t)) +
                to.slope * (t * (1 - 3 * u))};
}

}  // namespace kineo::formats::fbx
