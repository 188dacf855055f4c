#pragma once

#include <optional>

#include "kineo/core/result.h"
#include "kineo/skeletal/character.h"
#include "kineo/source/model.h"

namespace kineo {

/// The options of `cook` for a model. Errors are in metres, in model space, at the farthest vertex that each joint
/// moves, or 3 cm from a joint that moves none. A bound below float precision is raised to that precision.
struct CookOptions {
    /// The maximum distance between a cooked clip and its source at any time, in metres; finite and above 0. The
    /// default is the smaller of 0.1 mm and 0.0002 of the model's size.
    std::optional<double> max_error;
    /// The maximum error between frames, in metres, for clips with a frame rate, such as all FBX clips; `max_error`
    /// then applies on the frames. The default is 0.0005 of the model's size. Infinity stores only the frames, for the
    /// smallest clips, and 0 applies `max_error` at all times.
    std::optional<double> max_error_between_frames;
    /// The number of threads that compress clips; 0 is one per core. The result does not depend on it.
    size_t threads = 1;
};

/// The default `CookOptions`, but with one thread per core.
inline constexpr CookOptions on_all_cores{.threads = 0};

/// Converts `model` to a runtime character and compresses its clips. The result is deterministic. Fails with the error
/// of `source::validate`, with `ErrorCode::invalid_argument` for invalid `options`, or with
/// `ErrorCode::limit_exceeded`.
Result<Character> cook(const source::Model& model, const CookOptions& options = {});

}  // namespace kineo
