#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/event_range.h"
#include "kineo/core/sprite.h"

namespace kineo::detail {

/// One cycle of a sprite clip, with its direction and ping-pong expanded. Positions are in cycles, in the 32.32 fixed
/// point of `core/event_range.h`.
class SpriteTimeline {
public:
    struct EventMarker {
        uint32_t phase = 0;
        Event event;
    };

    /// Keys with no frame get `empty_frame`.
    SpriteTimeline(const SpriteSequence& sequence, uint32_t empty_frame);

    double get_cycle_seconds() const { return cycle_seconds_; }
    double get_positions_per_second() const { return one_cycle / cycle_seconds_; }
    bool is_finite() const { return min_position_ == 0; }
    /// Returns the position at which a finite clip stops, or the end of the first cycle of an endless clip.
    double get_end_position() const { return is_finite() ? max_position_ + 1 : one_cycle; }
    const std::vector<EventMarker>& get_markers() const { return markers_; }

    /// Clamps `position` to the range of the clip. NaN gives the minimum.
    double clamp_position(double position) const { return std::min(max_position_, std::max(min_position_, position)); }
    int64_t clamp_to_integer(double position) const { return static_cast<int64_t>(clamp_position(position)); }

    /// `position` must be a result of `clamp_position`.
    uint32_t get_frame_index(double position) const {
        const auto phase = static_cast<uint32_t>(static_cast<int64_t>(position));
        const KeySpan* span = &spans_[first_span_by_bucket_[phase >> bucket_shift_]];
        // Buckets are so short that one step, which needs no branch, is nearly always enough.
        span += phase > span->last_phase ? 1 : 0;
        while (phase > span->last_phase) ++span;
        return span->frame;
    }

private:
    struct KeySpan {
        uint32_t last_phase;
        uint32_t frame;
    };

    void build_span_index();

    double min_position_ = -0x1p62;
    double max_position_ = 0x1p62;
    uint32_t bucket_shift_ = 0;
    /// The cycle is divided into equal buckets. Each element is the first span that overlaps its bucket.
    std::vector<uint32_t> first_span_by_bucket_;
    std::vector<KeySpan> spans_;

    double cycle_seconds_ = 0;
    std::vector<EventMarker> markers_;
};

}  // namespace kineo::detail
