#include "kineo/core/root_motion.h"

#include <algorithm>
#include <cmath>

#include "kineo/core/math.h"

namespace kineo {
namespace {

glm::dvec3 rotate_about_y(const glm::dvec3& vector, double yaw) {
    if (yaw == 0) return vector;
    const double sine = std::sin(yaw);
    const double cosine = std::cos(yaw);
    return {cosine * vector.x + sine * vector.z, vector.y, cosine * vector.z - sine * vector.x};
}

/// Rounds down, several times faster than a call to `floor`.
double get_loop_index(double cycles) {
    const auto truncated = static_cast<double>(static_cast<int64_t>(cycles));
    return truncated > cycles ? truncated - 1 : truncated;
}

}  // namespace

RootMotion RootMotion::then(const RootMotion& next) const {
    return {translation + rotate_about_y(next.translation, yaw), yaw + next.yaw};
}

RootMotion RootMotion::get_inverse() const {
    return {rotate_about_y(-translation, -yaw), -yaw};
}

Mat3x4 RootMotion::to_matrix() const {
    return Mat3x4::from(glm::dmat4(glm::dvec4(rotate_about_y({1, 0, 0}, yaw), 0), glm::dvec4(0, 1, 0, 0),
                                   glm::dvec4(rotate_about_y({0, 0, 1}, yaw), 0), glm::dvec4(translation, 1)));
}

RootMotion RootMotionTrack::sample(double phase) const {
    const double position = phase * static_cast<double>(std::ssize(samples_) - 1);
    const std::ptrdiff_t index = std::min(static_cast<std::ptrdiff_t>(position), std::ssize(samples_) - 2);
    const glm::dvec4 from = samples_[index];
    const glm::dvec4 value = from + (glm::dvec4(samples_[index + 1]) - from) * (position - static_cast<double>(index));
    return {value, value.w};
}

[[gnu::flatten]] RootMotion RootMotionTrack::sample_delta(double from, double to) const {
    const RootMotion start = sample(from);
    const RootMotion end = sample(to);
    return {rotate_about_y(end.translation - start.translation, -start.yaw), end.yaw - start.yaw};
}

RootMotion RootMotionTrack::sample_delta_looped(double from, double to) const {
    if (to < from) return sample_delta_looped(to, from).get_inverse();
    const double first_loop = get_loop_index(from);
    const double last_loop = get_loop_index(to);
    if (first_loop == last_loop) return sample_delta(from - first_loop, to - first_loop);

    RootMotion motion = sample_delta(from - first_loop, 1);
    RootMotion loop_motion = sample_delta(0, 1);
    for (auto count = static_cast<uint64_t>(last_loop - first_loop) - 1; count != 0; count /= 2) {
        if (count % 2 != 0) motion = motion.then(loop_motion);
        loop_motion = loop_motion.then(loop_motion);
    }
    return motion.then(sample_delta(0, to - last_loop));
}

}  // namespace kineo
