#pragma once

#include "kineo/core/events.h"
#include "kineo/core/function_ref.h"
#include "kineo/core/playhead.h"
#include "kineo/core/root_motion.h"
#include "kineo/core/shared_array.h"
#include "kineo/core/wrap.h"

namespace kineo {

/// The duration, events and root motion of a clip of any kind: everything that a controller reads from it.
struct ClipTiming {
    /// In seconds.
    double duration = 0;
    /// The wrap mode that applies unless a state or `PlayOptions::wrap` overrides it.
    Wrap wrap = Wrap::loop;
    /// Sorted by time, from 0 to `duration`.
    SharedArray<Event> events;
    /// Empty if the clip has no root motion.
    RootMotionTrack root;
};

/// Calls `on_event` for each event that `clip` passes when it plays with `wrap` from `from_cycles` to `to_cycles`, in
/// playback order, forwards or backwards. Both times are in clip durations, with magnitudes below 2^30. An event at
/// `to_cycles` is reported, and one at `from_cycles` only if `include_start` is set, so that consecutive ranges report
/// each event once. Only the last 65,536 periods of a range are reported. Does not allocate.
void dispatch_events(const ClipTiming& clip, Wrap wrap, double from_cycles, double to_cycles, bool include_start,
                     FunctionRef<void(const Event&)> on_event);

/// Returns the root motion of a clip that plays with `wrap` from `from_cycles` to `to_cycles`, in the character's space
/// at `from_cycles`. Both times are in clip durations. `track` must not be empty.
inline RootMotion compute_root_motion(const RootMotionTrack& track, Wrap wrap, double from_cycles, double to_cycles) {
    if (wrap == Wrap::loop) return track.sample_delta_looped(from_cycles, to_cycles);
    return track.sample_delta(wrap_phase(wrap, from_cycles), wrap_phase(wrap, to_cycles));
}

}  // namespace kineo
