#include "kineo/bake/plan.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bake/frame_rates.h"
#include "bake/interpolation_error.h"
#include "support/error.h"

namespace kineo::bake {
namespace {

/// Returns whether the first frame can replace the last: whether the distance between them is well within `max_error`
/// or, without that bound, small compared with the last step.
bool is_seamless_loop(const PlannedClip& clip, std::optional<float> max_error, MeshDeformer& deformer) {
    constexpr float step_fraction = 0.25f;
    constexpr float size_fraction = 5e-4f;  // Allows for compression error in a clip that comes to rest.
    deformer.deform_pose(clip, clip.step_count);
    const std::vector<Vec3> end_positions = deformer.get_positions();
    deformer.deform_pose(clip, clip.step_count - 1);
    const float last_step_distance = compute_max_distance(deformer.get_positions(), end_positions);
    deformer.deform_pose(clip, 0);
    const float seam_distance = compute_max_distance(deformer.get_positions(), end_positions);
    if (max_error) return seam_distance <= *max_error / 2;
    return seam_distance <=
           std::max(step_fraction * last_step_distance, size_fraction * deformer.compute_bounds().size());
}

/// Fills in the steps and frames of a clip that has its timing and its first frame.
void divide_into_frames(double fps, std::optional<float> max_error, MeshDeformer& deformer, PlannedClip& clip) {
    clip.fps = fps;
    if (clip.timing.duration == 0) return;
    if (clip.first_frame + std::max(std::round(clip.timing.duration * fps), 1.0) >= max_plan_frame_count) {
        throw_error(ErrorCode::limit_exceeded,
                    "clip \"{}\" at {:g} fps brings the bake to the limit of {} frames: lower the frame rate",
                    clip.name, fps, max_plan_frame_count);
    }
    set_frame_rate(fps, false, clip);
    if (clip.timing.wrap == Wrap::loop && is_seamless_loop(clip, max_error, deformer))
        clip.frame_count = clip.step_count;
}

void check_rate_options(const PlanOptions& options) {
    if (options.fps && (!std::isfinite(*options.fps) || *options.fps <= 0)) {
        throw_error(ErrorCode::invalid_argument, "fps is {}; expected a finite frame rate above 0", *options.fps);
    }
    if (options.max_error && (!std::isnormal(*options.max_error) || *options.max_error < min_error_bound)) {
        throw_error(ErrorCode::invalid_argument, "max_error is {} m; expected a finite distance of at least {} m",
                    *options.max_error, min_error_bound);
    }
}

/// Selects the wrap mode, the rate and the range of frames of each clip of `plan`.
void assign_frames(const Character& character, const PlanOptions& options, MeshDeformer& deformer, Plan& plan) {
    if (!options.fps) plan.max_error = options.max_error ? *options.max_error : compute_default_max_error(character);
    uint32_t frame_count = 0;
    for (PlannedClip& clip : plan.clips) {
        clip.timing.wrap =
            value_or_throw(select_wrap(options.once, options.loop, clip.name)).value_or(clip.timing.wrap);
        clip.first_frame = frame_count;
        divide_into_frames(options.fps.value_or(min_automatic_fps), plan.max_error, deformer, clip);
        frame_count += clip.frame_count;
    }
    if (options.fps) return;

    raise_frame_rates(character, options, deformer, plan);
    frame_count = 0;
    for (PlannedClip& clip : plan.clips) clip.first_frame = std::exchange(frame_count, frame_count + clip.frame_count);
}

std::vector<std::string> remove_duplicates(const std::vector<std::string>& names) {
    std::vector<std::string> unique_names;
    for (const std::string& name : names) {
        if (!std::ranges::contains(unique_names, name)) unique_names.push_back(name);
    }
    return unique_names;
}

std::vector<PlannedClip> select_clips(const Character& character, const PlanOptions& options) {
    for (const std::string& name : options.once.names) value_or_throw(character.clip(name));
    for (const std::string& name : options.loop.names) value_or_throw(character.clip(name));
    if (options.effect_seconds) {
        if (!options.effect)
            throw_error(ErrorCode::invalid_argument, "effect_seconds is {}, but there is no effect",
                        *options.effect_seconds);
        if (!(*options.effect_seconds > 0))
            throw_error(ErrorCode::invalid_argument, "effect_seconds is {}; expected a duration above 0",
                        *options.effect_seconds);
        return {{.name = "effect", .timing = {.duration = *options.effect_seconds}}};
    }
    std::vector<PlannedClip> clips;
    const auto add_clip = [&](const Clip& clip) { clips.push_back({clip.get_name(), clip, clip.get_timing()}); };
    for (const std::string& name : remove_duplicates(options.clips)) add_clip(value_or_throw(character.clip(name)));
    if (clips.empty()) std::ranges::for_each(character.clips, add_clip);
    if (!clips.empty()) return clips;

    constexpr double default_effect_seconds = 4;
    if (options.effect) return {{.name = "effect", .timing = {.duration = default_effect_seconds}}};
    return {{.name = "rest"}};
}

}  // namespace

Pose PlannedClip::sample_pose(const Skeleton& skeleton, double frame) const {
    Pose result(skeleton);
    if (motion) sample(*motion, get_frame_time(frame), result);
    return result;
}

RootMotion PlannedClip::get_root_motion(uint32_t step) const {
    return timing.root.empty() ? RootMotion()
                               : timing.root.sample(static_cast<double>(step) / std::max(step_count, 1U));
}

Result<Plan> make_plan(const Character& character, const PlanOptions& options) {
    return catch_to_result([&] {
        check_rate_options(options);
        MeshDeformer deformer(character, options.effect);
        if (deformer.get_positions().empty())
            throw_error(ErrorCode::invalid_argument,
                        "there is no mesh to bake: `kineo import` merges clips with a character");

        Plan plan{.clips = select_clips(character, options), .effect = options.effect};
        for (const std::string& joint : remove_duplicates(options.sockets)) {
            plan.sockets.push_back({joint, value_or_throw(Socket::create(character.skeleton, joint))});
        }
        assign_frames(character, options, deformer, plan);
        return plan;
    });
}

std::vector<Mat3x4> compute_socket_path(const Skeleton& skeleton, const PlannedClip& clip, const Socket& socket) {
    ModelPose model(skeleton);
    std::vector<Mat3x4> path(clip.frame_count);
    for (uint32_t frame = 0; frame < clip.frame_count; ++frame) {
        to_model_space(skeleton, clip.sample_pose(skeleton, frame), model);
        path[frame] = socket.matrix(model);
    }
    return path;
}

}  // namespace kineo::bake
