#include "bake/frame_rates.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "bake/interpolation_error.h"
#include "bake/textures/palette.h"
#include "kineo/bake/textures.h"
#include "kineo/core/limits.h"
#include "support/parallel.h"

namespace kineo::bake {
namespace {

/// The fraction of the bound that measured errors may use. The rest is for the times between the measurements.
constexpr float measured_fraction = 0.95f;
/// The factor by which the bound grows, in each iteration, until the frames fit a texture.
constexpr float relaxation_factor = 1.1f;

/// The rates at which one clip can be baked, with the errors that have been measured so far.
class RateSearch {
public:
    /// `clip` is at the lowest rate.
    RateSearch(const PlannedClip& clip, size_t max_frame_count)
        : clip_(clip), candidates_{{.step_count = clip.step_count}} {
        // Motion has corners at its keys, which cost no error if frames fall on them. So the candidates are the
        // multiples of the usual authoring rates.
        for (uint32_t rate = min_automatic_fps + 1; rate <= max_automatic_fps; ++rate) {
            if (rate % 24 != 0 && rate % 25 != 0 && rate % 30 != 0) continue;
            const auto step_count = static_cast<uint32_t>(std::round(clip.timing.duration * rate));
            if (step_count > candidates_.back().step_count && step_count < max_frame_count)
                candidates_.push_back({.step_count = step_count});
        }
    }

    /// Selects the lowest rate whose continuous error is at most `max_error`, or else the highest rate.
    void select_rate(float max_error, MeshDeformer& deformer) {
        if (clip_.step_count == 0) return;
        if (key_times_.empty()) key_times_ = list_key_times(clip_, max_error, deformer);
        // A rate that fails usually does so where the last one did, so the measurement begins there.
        double max_error_phase = 0;
        for (selected_index_ = 0;; ++selected_index_) {
            Candidate& candidate = candidates_[selected_index_];
            const float limit =
                selected_index_ + 1 < candidates_.size() ? max_error : std::numeric_limits<float>::infinity();
            set_frame_rate(candidate.step_count / clip_.timing.duration, clip_.is_closed_loop(), clip_);
            if (!candidate.error.is_complete && candidate.error.continuous.metres <= limit) {
                const auto first_step = static_cast<uint32_t>(max_error_phase * candidate.step_count);
                candidate.error = measure_interpolation(clip_, key_times_, limit, first_step, deformer);
            }
            if (candidate.error.continuous.metres <= limit) break;
            max_error_phase = (candidate.error.continuous.step + 0.5) / candidate.step_count;
        }
        const ClipError& error = get_error();
        clip_.max_error_step =
            std::ranges::max(error.continuous, error.discontinuous, {}, &InterpolationError::metres).step;
    }

    /// At the selected rate.
    const PlannedClip& get_clip() const { return clip_; }
    const ClipError& get_error() const { return candidates_[selected_index_].error; }
    bool is_at_lowest_rate() const { return selected_index_ == 0; }

private:
    struct Candidate {
        uint32_t step_count = 0;
        ClipError error;
    };

    PlannedClip clip_;
    std::vector<double> key_times_;
    /// Ascending.
    std::vector<Candidate> candidates_;
    size_t selected_index_ = 0;
};

/// An upper bound on the texels that one frame takes in the textures that `options` plans for.
size_t count_frame_texels(const Character& character, const PlanOptions& options, size_t vertex_count) {
    const size_t bone_texel_count = Palette(character, list_baked_meshes(character)).size() * Palette::texels_per_bone +
                                    character.skeleton.get_rest_pose().morph_weights().size();
    // The last band of a vertex texture has fewer unused texels than there are bands.
    const size_t vertex_texel_count = vertex_count + static_cast<size_t>(std::sqrt(vertex_count)) + 1;
    return options.bones_only ? bone_texel_count : std::max(bone_texel_count, vertex_texel_count);
}

/// Selects rates for `max_error`, or for the least larger bound at which there are at most `max_frame_count` frames, so
/// that all clips lose accuracy equally. Returns whether the bound had to grow.
bool select_rates(float max_error, size_t max_frame_count, const MeshDeformer& deformer,
                  std::span<RateSearch> searches) {
    std::vector<MeshDeformer> deformers(compute_worker_count(searches.size(), 0), deformer);
    float bound = max_error;
    for (bool is_relaxed = false;; is_relaxed = true) {
        for_each_index(searches.size(), deformers.size(),
                       [&](size_t index, size_t worker) { searches[index].select_rate(bound, deformers[worker]); });
        size_t frame_count = 0;
        for (const RateSearch& search : searches) frame_count += search.get_clip().frame_count;
        if (frame_count <= max_frame_count) return is_relaxed;
        if (std::ranges::all_of(searches, &RateSearch::is_at_lowest_rate)) return true;
        bound *= relaxation_factor;
    }
}

/// Adds a warning that names the clip whose error of this `kind` is largest, if any exceeds `plan.max_error`.
void warn_if_bound_exceeded(std::span<const RateSearch> searches, InterpolationError ClipError::* kind,
                            std::string_view cause, Plan& plan) {
    const float max_error = plan.max_error.value_or(0);
    const auto get_metres = [&](const RateSearch& search) { return (search.get_error().*kind).metres; };
    const auto clip_count =
        std::ranges::count_if(searches, [&](float metres) { return metres > max_error; }, get_metres);
    if (clip_count == 0) return;
    const RateSearch& worst_search = *std::ranges::max_element(searches, {}, get_metres);
    const PlannedClip& clip = worst_search.get_clip();
    plan.warnings.push_back(fmt::format(
        "the error between frames exceeds the bound of {:.3g} mm in {} of {} clips, and is {:.1f} mm in clip \"{}\" at "
        "{:.3f} s: {}",
        max_error * 1000, clip_count, searches.size(), get_metres(worst_search) * 1000, clip.name,
        clip.get_frame_time((worst_search.get_error().*kind).step + 0.5), cause));
}

}  // namespace

void set_frame_rate(double fps, bool is_closed_loop, PlannedClip& clip) {
    clip.step_count = static_cast<uint32_t>(std::max(std::round(clip.timing.duration * fps), 1.0));
    clip.fps = clip.step_count / clip.timing.duration;
    clip.frame_count = clip.step_count + (is_closed_loop ? 0 : 1);
}

float compute_default_max_error(const Character& character) {
    const Bounds rest = compute_rest_bounds(character);
    const Vec3 rest_size = rest.max - rest.min;
    const float longest_side = std::max({2.0f, rest_size.x, rest_size.y, rest_size.z});
    return longest_side / 2000;
}

void raise_frame_rates(const Character& character, const PlanOptions& options, const MeshDeformer& deformer,
                       Plan& plan) {
    const size_t texels_per_frame = count_frame_texels(character, options, deformer.get_positions().size());
    const auto count_fitting_frames = [&](size_t texels) {
        return std::min(limits::max_image_dimension, texels / texels_per_frame);
    };
    if (plan.get_frame_count() > count_fitting_frames(max_texel_count)) {
        plan.warnings.push_back(fmt::format("the error bound is not applied: {} frames at {} fps exceed a texture's {}",
                                            plan.get_frame_count(), min_automatic_fps,
                                            count_fitting_frames(max_texel_count)));
        plan.max_error.reset();
        return;
    }

    // A full vertex texture is over 1 GiB of files, which the default bound alone must not cause.
    const size_t max_frame_count = count_fitting_frames(options.max_error ? max_texel_count : max_texel_count / 2);
    std::vector<RateSearch> searches;
    searches.reserve(plan.clips.size());
    for (const PlannedClip& clip : plan.clips) searches.emplace_back(clip, max_frame_count);
    const bool is_relaxed =
        select_rates(plan.max_error.value_or(0) * measured_fraction, max_frame_count, deformer, searches);
    std::ranges::transform(searches, plan.clips.begin(), &RateSearch::get_clip);

    const auto lacks_high_rates = [&](const PlannedClip& clip) {
        return clip.timing.duration * max_automatic_fps >= static_cast<double>(max_frame_count);
    };
    const std::string cause = is_relaxed || std::ranges::any_of(plan.clips, lacks_high_rates)
                                  ? fmt::format("the textures are limited to {} frames; bake fewer or shorter clips{}",
                                                max_frame_count, options.bones_only ? "" : ", or a bone texture")
                                  : fmt::format("rates are limited to {} fps", max_automatic_fps);
    warn_if_bound_exceeded(searches, &ClipError::continuous, cause, plan);
    warn_if_bound_exceeded(searches, &ClipError::discontinuous,
                           "the motion is discontinuous there, and decoders interpolate across one step at any rate",
                           plan);
}

}  // namespace kineo::bake
