#include "kineo/core/playhead.h"

#include <algorithm>
#include <cmath>

namespace kineo {

Playhead::Playhead(double duration, const PlayOptions& options)
    : duration_ticks_(std::max<Ticks>(to_ticks(duration), 0)),
      duration_(duration_ticks_ > 0 ? std::min(duration, to_seconds(max_ticks)) : 0),
      speed_(options.speed),
      wrap_(options.wrap.value_or(Wrap::loop)) {
    seek(speed_ < 0 ? duration_ - options.offset : options.offset);
}

void Playhead::advance(double seconds) {
    position_ = add_ticks_saturated(position_, to_ticks(seconds * speed_));
    if (wrap_ == Wrap::once) position_ = std::clamp<Ticks>(position_, 0, duration_ticks_);
}

void Playhead::seek(double seconds) {
    position_ = to_ticks(seconds);
    advance(0);
    first_loop_index_ = 0;
    first_loop_index_ = get_loop_count();
}

double Playhead::get_seconds() const {
    if (duration_ticks_ == 0) return 0;
    // Removing pairs of cycles in integers preserves a ping-pong's direction, and leaves a double that resolves ticks.
    const auto tick_count = static_cast<double>(duration_ticks_);
    const double cycles = static_cast<double>(position_ % (2 * duration_ticks_)) / tick_count;
    const Ticks time = std::llround(wrap_directed_phase(wrap_, cycles, speed_ < 0) * tick_count);
    // The duration may lie between two ticks, and a step key at the very end must still be sampled.
    return time >= duration_ticks_ ? duration_ : std::min(to_seconds(time), duration_);
}

double Playhead::get_phase() const {
    return duration_ticks_ == 0 ? 0 : get_seconds() / duration_;
}

int64_t Playhead::get_loop_count() const {
    if (wrap_ == Wrap::once || duration_ticks_ == 0) return 0;
    // In reverse, the boundary between two loops belongs to the earlier one.
    const Ticks time = position_ - (speed_ < 0 ? 1 : 0);
    const int64_t loop_index = time / duration_ticks_ - (time % duration_ticks_ < 0 ? 1 : 0);
    return loop_index - first_loop_index_;
}

bool Playhead::is_finished() const {
    return wrap_ == Wrap::once && position_ == (speed_ < 0 ? 0 : duration_ticks_);
}

}  // namespace kineo
