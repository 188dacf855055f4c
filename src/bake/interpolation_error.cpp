#include "bake/interpolation_error.h"

#include <algorithm>
#include <cmath>

#include "skeletal/packed_clip.h"

namespace kineo::bake {
namespace {

/// Key times that were floats in a file miss their frames by less than this fraction of a step.
constexpr double key_tolerance = 1e-3;

/// What the two kinds of texture store for one frame.
struct StoredFrame {
    std::vector<Vec3> positions;
    std::vector<Mat3x4> matrices;
    std::vector<float> morph_weights;

    void assign(const MeshDeformer& deformer) {
        positions = deformer.get_positions();
        matrices.assign(deformer.get_matrices().begin(), deformer.get_matrices().end());
        morph_weights = deformer.get_morph_weights();
    }
};

/// Interpolates between the frames at the ends of one step, as the decoders do. It borrows its arguments.
class StepInterpolator {
public:
    StepInterpolator(const PlannedClip& clip, MeshDeformer& deformer) : clip_(clip), deformer_(deformer) {}

    void seek(uint32_t step) {
        if (end_frame_ == step) {
            std::swap(start_, end_);
        } else {
            deformer_.deform_pose(clip_, step);
            start_.assign(deformer_);
        }
        step_ = step;
        end_frame_ = (step + 1) % clip_.frame_count;
        deformer_.deform_pose(clip_, *end_frame_);
        end_.assign(deformer_);
    }

    /// In metres, at `fraction` of the step, from 0 to 1.
    float measure_error(double fraction) {
        const auto weight = static_cast<float>(fraction);
        deformer_.deform_pose(clip_, step_ + fraction);
        interpolated_.positions.resize(start_.positions.size());
        std::ranges::transform(start_.positions, end_.positions, interpolated_.positions.begin(),
                               [&](Vec3 from, Vec3 to) { return from + (to - from) * weight; });
        const float vertex_error = compute_max_distance(interpolated_.positions, deformer_.get_positions());
        // Skinning is linear in the matrices, so a bone texture gives the same positions unless morphs move too.
        if (start_.morph_weights == end_.morph_weights || deformer_.has_effect()) return vertex_error;
        return std::max(vertex_error, measure_bone_error(weight));
    }

private:
    /// The deformer must hold the exact pose.
    float measure_bone_error(float weight) {
        interpolated_.assign(deformer_);
        std::ranges::transform(start_.morph_weights, end_.morph_weights, interpolated_.morph_weights.begin(),
                               [&](float from, float to) { return std::lerp(from, to, weight); });
        std::ranges::transform(start_.matrices, end_.matrices, interpolated_.matrices.begin(),
                               [&](const Mat3x4& from, const Mat3x4& to) {
                                   return Mat3x4::from(from.to_mat4() * (1 - weight) + to.to_mat4() * weight);
                               });
        deformer_.deform_meshes(interpolated_.matrices, interpolated_.morph_weights);
        return compute_max_distance(interpolated_.positions, deformer_.get_positions());
    }

    const PlannedClip& clip_;
    MeshDeformer& deformer_;
    uint32_t step_ = 0;
    std::optional<uint32_t> end_frame_;
    StoredFrame start_, end_, interpolated_;
};

}  // namespace

std::vector<double> list_key_times(const PlannedClip& clip, float min_jump, MeshDeformer& deformer) {
    if (!clip.motion) return {};
    const auto measure_jump = [&](double seconds) {
        constexpr double margin_seconds = 1e-7;
        deformer.deform_pose(clip, (seconds - margin_seconds) * clip.fps);
        const std::vector<Vec3> previous_positions = deformer.get_positions();
        deformer.deform_pose(clip, (seconds + margin_seconds) * clip.fps);
        return compute_max_distance(previous_positions, deformer.get_positions());
    };
    const detail::SampleTimes& times = clip.motion->get_packed().times;
    std::vector<double> key_times;
    for (uint32_t sample = 0; sample <= times.last_interval + 1; ++sample) {
        const double seconds =
            times.table.empty() ? times.duration * sample / (times.last_interval + 1) : times.table[sample];
        const bool is_repeat = !key_times.empty() && key_times.back() == seconds;
        if (!is_repeat || measure_jump(seconds) >= min_jump) key_times.push_back(seconds);
    }
    return key_times;
}

ClipError measure_interpolation(const PlannedClip& clip, std::span<const double> key_times, float max_error,
                                uint32_t first_step, MeshDeformer& deformer) {
    StepInterpolator interpolator(clip, deformer);
    ClipError error;
    for (uint32_t measured_count = 0; measured_count < clip.step_count; ++measured_count) {
        const uint32_t step = (first_step + measured_count) % clip.step_count;
        interpolator.seek(step);
        float metres = interpolator.measure_error(0.5);
        const std::span keys(std::ranges::lower_bound(key_times, clip.get_frame_time(step - key_tolerance)),
                             std::ranges::upper_bound(key_times, clip.get_frame_time(step + 1 + key_tolerance)));
        for (const double seconds : keys) {
            const double fraction = seconds * clip.fps - step;
            if (fraction < key_tolerance || fraction > 1 - key_tolerance) continue;
            metres = std::max(metres, interpolator.measure_error(fraction));
        }

        const bool is_continuous = std::ranges::adjacent_find(keys) == keys.end();
        InterpolationError& max_step_error = is_continuous ? error.continuous : error.discontinuous;
        if (metres > max_step_error.metres) max_step_error = {metres, step};
        if (error.continuous.metres > max_error) return error;
    }
    error.is_complete = true;
    return error;
}

float compute_max_distance(std::span<const Vec3> from, std::span<const Vec3> to) {
    float max_square = 0;
    for (size_t index = 0; index < from.size(); ++index) {
        const Vec3 offset = to[index] - from[index];
        max_square = std::max(max_square, glm::dot(offset, offset));
    }
    return std::sqrt(max_square);
}

}  // namespace kineo::bake
