#pragma once

#include "kineo/core/clock.h"
#include "kineo/core/vector.h"

namespace kineo {

/// The game time at which effects are evaluated. For a still image, `{.seconds = 2.5}` is enough.
struct EffectTime {
    double seconds = 0;
    /// The duration of the last frame, in seconds; 0 while paused.
    double step = 0;
    /// An exponential moving average of `step`, in seconds.
    double smooth_step = 0;

    /// Copies the time and step of `clock`. Call it once per frame, after `Clock::advance`. `smooth_step` starts at the
    /// first step, moves a fifth of the way to each later step, and holds while paused.
    void follow(const Clock& clock);

    /// Returns Unity's `_Time`: t/20, t, 2t and 3t. It is unbounded, so it stays in double: wrap it before passing it
    /// to a shader.
    glm::dvec4 get_time_vector() const;
    /// Returns Unity's `_SinTime`: the sines of t/8, t/4, t/2 and t.
    Vec4 compute_sin_time() const;
    /// Returns Unity's `_CosTime`: the cosines of t/8, t/4, t/2 and t.
    Vec4 compute_cos_time() const;
    /// Returns Unity's `unity_DeltaTime`: `step`, 1/`step`, `smooth_step` and 1/`smooth_step`. The inverse of 0 is 0.
    Vec4 compute_delta_time() const;
};

}  // namespace kineo
