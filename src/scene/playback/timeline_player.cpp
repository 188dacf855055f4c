#include "scene/playback/timeline_player.h"

#include <algorithm>
#include <cmath>

#include "kineo/core/limits.h"
#include "kineo/scene/stage.h"

namespace kineo::scene {
namespace {

/// A multiple of the usual frame rates and of 100.
constexpr double steps_per_second = 600;
/// In steps. Absorbs the rounding error of a time that is on a step boundary.
constexpr double step_epsilon = 1e-6;

double to_step_count(double seconds) {
    return (seconds > 0 ? std::min(seconds, limits::max_clip_seconds) : 0) * steps_per_second;
}

void advance_snapshot(TimelinePlayer::Snapshot& snapshot, double seconds) {
    snapshot.animator.advance(seconds);
    snapshot.displacement = snapshot.displacement.then(snapshot.animator.root_motion());
}

}  // namespace

TimelinePlayer::TimelinePlayer(const Animator& animator, const ControllerTrack& track)
    : track_(&track), initial_state_{{animator}}, current_state_(initial_state_), output_(initial_state_.snapshot) {}

void TimelinePlayer::apply_parameter_keys() {
    Animator& animator = current_state_.snapshot.animator;
    const double step_seconds = static_cast<double>(current_state_.step_count) / steps_per_second;
    const std::vector<ParameterKey>& keys = track_->timeline;
    for (auto ramp = current_state_.ramps.begin(); ramp != current_state_.ramps.end();) {
        const auto [key, start_value] = ramp->second;
        const double fraction = std::clamp((step_seconds - key.seconds) / key.ramp_seconds, 0.0, 1.0);
        animator.set(key.parameter, std::lerp(start_value, key.value, fraction));
        ramp = fraction == 1 ? current_state_.ramps.erase(ramp) : std::next(ramp);
    }
    while (current_state_.next_key_index < keys.size() &&
           keys[current_state_.next_key_index].seconds <= step_seconds + step_epsilon / steps_per_second) {
        const ParameterKey& key = keys[current_state_.next_key_index++];
        current_state_.ramps.erase(key.parameter);
        if (key.ramp_seconds > 0) {
            current_state_.ramps.emplace(key.parameter, Ramp{key, animator.get(key.parameter)});
        } else {
            animator.set(key.parameter, key.value);
        }
    }
}

TimelinePlayer::Snapshot& TimelinePlayer::evaluate(double seconds) {
    const double step_count = to_step_count(seconds);
    const auto integer_step_count = static_cast<int64_t>(step_count + step_epsilon);
    if (integer_step_count < current_state_.step_count) current_state_ = initial_state_;
    apply_parameter_keys();
    while (current_state_.step_count < integer_step_count) {
        advance_snapshot(current_state_.snapshot, 1 / steps_per_second);
        ++current_state_.step_count;
        apply_parameter_keys();
    }
    output_ = current_state_.snapshot;
    advance_snapshot(output_, std::max(step_count - static_cast<double>(integer_step_count), 0.0) / steps_per_second);
    return output_;
}

ParameterKey insert_parameter_key(double object_seconds, ParameterId parameter, double value, ControllerTrack& track) {
    const double step = std::floor(to_step_count(object_seconds) + step_epsilon);
    std::vector<ParameterKey>& keys = track.timeline;
    const auto next_key =
        std::ranges::upper_bound(keys, (step + step_epsilon) / steps_per_second, {}, &ParameterKey::seconds);
    const double min_seconds = next_key == keys.begin() ? 0 : std::prev(next_key)->seconds;
    // A key takes effect at the first step that is not before it, so four decimals, rounded down, identify the step.
    constexpr double time_scale = 1e4;
    const double seconds = std::floor(step * time_scale / steps_per_second) / time_scale;
    return *keys.insert(next_key, {std::max(seconds, min_seconds), parameter, value});
}

}  // namespace kineo::scene
