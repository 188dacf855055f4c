#include "flipbook/sprite_timing.h"

#include <algorithm>
#include <cmath>

#include "flipbook/timeline.h"

namespace kineo::detail {
namespace {

/// Further repeats share these cycles' samples, so that a repeat count cannot request any amount of memory.
constexpr double max_sampled_cycles = 16;

/// Maps a ping-pong's time, in cycles, to the phase of its root path. It reverses at the starts of the end keys.
class PingPongPhase {
public:
    explicit PingPongPhase(const SpriteClip& clip) {
        const SpriteSequence& sequence = clip.get_sequence();
        double total_seconds = 0;
        for (const SpriteKey& key : sequence.keys) total_seconds += key.seconds;
        const double last_key_phase = 1 - sequence.keys.back().seconds / total_seconds;
        const bool reverse = sequence.playback.reverse;
        (reverse ? start_phase_ : reversal_phase_) = last_key_phase;
        const SpriteKey& reversal_key = reverse ? sequence.keys.front() : sequence.keys.back();
        reversal_time_ = (total_seconds - reversal_key.seconds) / clip.cycle();
    }

    double get_phase(double cycles) const {
        const double time = compute_period_phase(Wrap::loop, cycles);
        const double weight = time < reversal_time_ ? time / reversal_time_ : (1 - time) / (1 - reversal_time_);
        return std::lerp(start_phase_, reversal_phase_, weight);
    }

private:
    double start_phase_ = 0;
    double reversal_phase_ = 0;
    /// In cycles.
    double reversal_time_ = 0;
};

/// Returns the root motion of `clip` under its playback mode: over its full duration if it is finite, and otherwise
/// over one cycle. Empty if its sequence has no `root_path`.
RootMotionTrack make_root_motion_track(const SpriteClip& clip) {
    const SpriteSequence& sequence = clip.get_sequence();
    if (sequence.root_path.size() < 2) return {};
    const RootMotionTrack path(sequence.root_path);
    const PingPongPhase ping_pong(clip);
    const bool is_ping_pong = sequence.playback.wrap == Wrap::ping_pong;
    const auto get_motion = [&](double cycles) {
        if (is_ping_pong) return path.sample_delta(ping_pong.get_phase(0), ping_pong.get_phase(cycles));
        return path.sample_delta_looped(0, sequence.playback.reverse ? -cycles : cycles);
    };

    const double cycle_count = clip.get_timeline()->get_end_position() / one_cycle;
    // With one interval for each key, a ping-pong plays all but two of them twice.
    const size_t path_intervals = sequence.root_path.size() - 1;
    const size_t cycle_intervals = is_ping_pong ? std::max<size_t>(2 * path_intervals - 2, 2) : path_intervals;
    const double interval_count =
        std::max(std::round(std::min(cycle_count, max_sampled_cycles) * static_cast<double>(cycle_intervals)), 1.0);
    std::vector<Vec4> samples(static_cast<size_t>(interval_count) + 1);
    for (size_t index = 0; index < samples.size(); ++index) {
        const RootMotion motion = get_motion(cycle_count * static_cast<double>(index) / interval_count);
        samples[index] = glm::dvec4(motion.translation, motion.yaw);
    }
    return RootMotionTrack(std::move(samples));
}

}  // namespace

int64_t compute_max_event_repeat_count(std::span<const SpriteClip> clips) {
    constexpr size_t max_event_bytes = size_t{1} << 26;
    size_t bytes_per_repeat = 1;
    for (const SpriteClip& clip : clips) {
        for (const auto& [phase, event] : clip.get_timeline()->get_markers())
            bytes_per_repeat += sizeof event + event.name.size();
    }
    return static_cast<int64_t>(max_event_bytes / bytes_per_repeat);
}

ClipTiming make_sprite_timing(const SpriteClip& clip, int64_t max_repeat_count) {
    const SpriteTimeline& timeline = *clip.get_timeline();
    const double duration = timeline.is_finite() ? clip.get_duration() : clip.cycle();
    const auto end_position = static_cast<int64_t>(timeline.get_end_position());
    const int64_t marker_count = std::ssize(timeline.get_markers());
    const int64_t cycle_count =
        marker_count == 0 ? 0 : 1 + std::min(max_repeat_count, max_reported_cycle_count / marker_count);
    std::vector<Event> events;
    for (int64_t cycle = 0; cycle < cycle_count && cycle * one_cycle < end_position; ++cycle) {
        for (const auto& [phase, event] : timeline.get_markers()) {
            const int64_t position = cycle * one_cycle + phase;
            if (position < end_position)
                events.push_back(
                    {event.name, duration * (static_cast<double>(position) / timeline.get_end_position())});
        }
    }
    return {duration, timeline.is_finite() ? Wrap::once : Wrap::loop, std::move(events), make_root_motion_track(clip)};
}

}  // namespace kineo::detail
