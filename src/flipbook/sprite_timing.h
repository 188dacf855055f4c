#pragma once

#include <span>

#include "kineo/flipbook/clip.h"

namespace kineo::detail {

/// Returns how many repeats of `clips` may have copies of their events. Without this bound, a small file could request
/// any amount of memory.
int64_t compute_max_event_repeat_count(std::span<const SpriteClip> clips);

/// Implements `SpriteClip::make_timing`. Only the first cycle and `max_repeat_count` repeats have events.
ClipTiming make_sprite_timing(const SpriteClip& clip, int64_t max_repeat_count);

}  // namespace kineo::detail
