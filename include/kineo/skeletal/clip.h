#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "kineo/core/clip_timing.h"

namespace kineo {

class Pose;

namespace detail {
struct PackedClip;
}

/// A compressed animation for one skeleton. It has no playback state, so sampling costs the same at any time.
/// Immutable; copies share their data.
class Clip {
public:
    /// For Kineo's own use: get clips from `cook`, `load_character` or `open_character`.
    explicit Clip(detail::PackedClip packed);

    const std::string& get_name() const;
    /// Returns the duration in seconds, which may be 0.
    double get_duration() const;
    /// Returns the clip's index among the animations or stacks of its source file, including empty ones.
    std::optional<uint32_t> get_source_index() const;
    /// Returns the clip's wrap mode, events and root motion.
    const ClipTiming& get_timing() const;
    /// Returns the size in bytes of the compressed animation.
    size_t size_bytes() const;

    /// Returns the internal representation, which is not part of the API.
    const detail::PackedClip& get_packed() const { return *packed_; }

private:
    std::shared_ptr<const detail::PackedClip> packed_;
};

/// Writes the pose of `clip` at `seconds` to `out`. The time is clamped to the clip, and NaN is 0. Tracks that the clip
/// does not animate get their rest values. `out` must be a pose of the clip's skeleton; for a lower level of detail it
/// may have no morphs, or only the first joints, in a multiple of 16. Any other pose aborts. Does not allocate.
void sample(const Clip& clip, double seconds, Pose& out) noexcept;

/// One weighted term of a blend of clips.
struct ClipSample {
    /// Borrowed; must not be null.
    const Clip* clip = nullptr;
    /// The time in the clip, clamped to its duration.
    double seconds = 0;
    /// Relative to the other weights of the blend.
    float weight = 1;
};

/// Samples one or more clips of one skeleton and writes their blend to `out`, faster than separate calls of `sample`
/// and `blend`. Weights are normalized. Samples without a positive, finite weight are skipped; if none has one, the
/// first is used. Does not allocate.
void sample(std::span<const ClipSample> samples, Pose& out) noexcept;

}  // namespace kineo
