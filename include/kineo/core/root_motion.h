#pragma once

#include <utility>

#include "kineo/core/shared_array.h"
#include "kineo/core/vector.h"

namespace kineo {

struct Mat3x4;

/// A displacement of a character: a translation in its own space before the displacement, then a rotation about +Y.
struct RootMotion {
    /// In metres.
    glm::dvec3 translation{0};
    /// Counterclockwise about +Y, in radians. It is not wrapped.
    double yaw = 0;

    /// Returns this displacement followed by `next`. To track a character, start from its transform and append each
    /// step's root motion.
    RootMotion then(const RootMotion& next) const;
    /// Returns the displacement that undoes this one.
    RootMotion get_inverse() const;
    /// Returns the matrix from the space after the displacement to the space before it.
    Mat3x4 to_matrix() const;
    bool operator==(const RootMotion&) const = default;
};

/// The root translation and yaw that were extracted from a clip so that it plays in place.
class RootMotionTrack {
public:
    RootMotionTrack() = default;
    /// `samples` has at least two elements, evenly spaced from the start of the clip to its end, each holding x, y and
    /// z in metres and yaw in radians. The clip's pose, displaced by the sample, reproduces the original motion.
    explicit RootMotionTrack(SharedArray<Vec4> samples) : samples_(std::move(samples)) {}

    /// Returns whether there are no samples. An empty track must not be sampled.
    bool empty() const { return samples_.empty(); }
    /// Returns the samples that were passed to the constructor.
    const SharedArray<Vec4>& get_samples() const { return samples_; }

    /// Returns the root transform at `phase`, from 0 to 1, interpolated linearly.
    RootMotion sample(double phase) const;
    /// Returns the displacement from phase `from` to phase `to`, both from 0 to 1, in the space of the root at `from`.
    RootMotion sample_delta(double from, double to) const;
    /// Returns the displacement of a looping clip between the times `from` and `to`, which are in cycles and may lie
    /// outside 0 to 1. Each cycle starts from the root transform at which the previous cycle ended.
    RootMotion sample_delta_looped(double from, double to) const;

private:
    SharedArray<Vec4> samples_;
};

}  // namespace kineo
