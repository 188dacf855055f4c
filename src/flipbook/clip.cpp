#include "kineo/flipbook/clip.h"

#include <cmath>

#include "core/precondition.h"
#include "flipbook/frame_time_epsilon.h"
#include "flipbook/sprite_timing.h"
#include "flipbook/timeline.h"

namespace kineo {

SpriteClip::SpriteClip(SpriteSequence sequence, SharedArray<SpriteFrame> frames)
    : sequence_(std::make_shared<const SpriteSequence>(std::move(sequence))), frames_(std::move(frames)) {
    detail::check_buffer_size("SpriteClip: sequence.keys", sequence_->keys.size(), 1);
    detail::check_buffer_size("SpriteClip: frames", frames_.size(), 1);
    timeline_ = std::make_shared<const detail::SpriteTimeline>(*sequence_, frames_.size() - 1);
}

double SpriteClip::cycle() const {
    return timeline_->get_cycle_seconds();
}

double SpriteClip::get_duration() const {
    return timeline_->is_finite() ? timeline_->get_end_position() / detail::one_cycle * cycle() : HUGE_VAL;
}

const SpriteFrame& SpriteClip::sample(double seconds) const noexcept {
    const double time = std::isnan(seconds) ? 0 : seconds + detail::frame_time_epsilon;
    return frames_[timeline_->get_frame_index(timeline_->clamp_position(time * timeline_->get_positions_per_second()))];
}

SpriteClip SpriteClip::with(const SpritePlayback& playback) const {
    SpriteSequence sequence = *sequence_;
    sequence.playback = playback;
    return {std::move(sequence), frames_};
}

ClipTiming SpriteClip::make_timing() const {
    return detail::make_sprite_timing(*this, detail::compute_max_event_repeat_count({this, 1}));
}

}  // namespace kineo
