#pragma once

#include <map>

#include "kineo/animator/animator.h"
#include "kineo/scene/scene_file.h"

namespace kineo::scene {

/// Runs an animator under the parameter keys of a timeline. It advances in fixed steps, so the result at a time does
/// not depend on the times that were evaluated before.
class TimelinePlayer {
public:
    /// Copies `animator`, and borrows the track, whose controller `animator` must run.
    TimelinePlayer(const Animator& animator, const ControllerTrack& track);

    struct Snapshot {
        Animator animator;
        /// The root motion since time 0.
        RootMotion displacement;
    };
    /// `seconds` is clamped to the range from 0 to `limits::max_clip_seconds`. Valid until the next call.
    Snapshot& evaluate(double seconds);

private:
    struct Ramp {
        ParameterKey key;
        double start_value;
    };
    struct StepState {
        Snapshot snapshot;
        int64_t step_count = 0;
        size_t next_key_index = 0;
        std::map<ParameterId, Ramp> ramps;
    };

    /// Sets the parameters as they are at the start of the next step.
    void apply_parameter_keys();

    const ControllerTrack* track_;
    StepState initial_state_;
    StepState current_state_;
    Snapshot output_;
};

}  // namespace kineo::scene
