#include "flipbook/timeline.h"

#include <bit>
#include <cmath>

#include "flipbook/frame_time_epsilon.h"

namespace kineo::detail {
namespace {

struct KeyEvent {
    size_t key;
    /// From the key's start.
    double delay;
    const Event* event;
};

/// Returns the events of `sequence`, sorted by time.
std::vector<KeyEvent> assign_events_to_keys(const SpriteSequence& sequence) {
    std::vector<KeyEvent> events;
    events.reserve(sequence.events.size());
    for (const Event& event : sequence.events) events.push_back({0, event.seconds, &event});
    std::ranges::stable_sort(events, {}, &KeyEvent::delay);

    size_t key = 0;
    double start = 0;
    for (KeyEvent& key_event : events) {
        while (key + 1 < sequence.keys.size() &&
               start + sequence.keys[key].seconds <= key_event.delay + frame_time_epsilon) {
            start += sequence.keys[key++].seconds;
        }
        key_event = {key, std::max(key_event.delay - start, 0.0), key_event.event};
    }
    return events;
}

}  // namespace

SpriteTimeline::SpriteTimeline(const SpriteSequence& sequence, uint32_t empty_frame) {
    const std::vector<SpriteKey>& keys = sequence.keys;
    const std::vector<size_t> order = sequence.get_play_order();
    // The cycle's error grows with every loop, so it is summed in extended precision.
    std::vector<long double> starts{0};
    for (const size_t key : order) starts.push_back(starts.back() + keys[key].seconds);
    cycle_seconds_ = static_cast<double>(starts.back());
    const auto to_position = [&](long double seconds) {
        return static_cast<int64_t>(seconds / starts.back() * one_cycle);
    };

    const std::vector<KeyEvent> events = assign_events_to_keys(sequence);
    for (size_t step = 0; step < order.size(); ++step) {
        const auto last_phase = static_cast<uint32_t>(std::max<int64_t>(to_position(starts[step + 1]) - 1, 0));
        spans_.push_back({last_phase, keys[order[step]].frame.value_or(empty_frame)});
        for (const auto& [key, delay, event] : std::ranges::equal_range(events, order[step], {}, &KeyEvent::key)) {
            const int64_t position = to_position(std::min(starts[step] + delay, starts[step + 1]));
            markers_.push_back({static_cast<uint32_t>(std::min<int64_t>(position, last_phase)), *event});
        }
    }
    build_span_index();

    const auto [wrap, reverse, repeats] = sequence.playback;
    if (wrap != Wrap::once && repeats == 0) return;
    min_position_ = 0;
    if (wrap != Wrap::ping_pong || keys.size() == 1) {
        max_position_ = std::min(max_position_, (wrap == Wrap::once ? 1.0 : repeats) * one_cycle - 1);
    } else {
        // A pass ends with the key at which the next would reverse.
        const uint32_t full_cycle_count = repeats / 2;
        max_position_ = std::min(max_position_, static_cast<double>(full_cycle_count) * one_cycle +
                                                    spans_[repeats % 2 == 0 ? 0 : keys.size() - 1].last_phase);
    }
}

void SpriteTimeline::build_span_index() {
    const auto bucket_bits = static_cast<uint32_t>(std::bit_width(spans_.size())) + 1;
    bucket_shift_ = 32 - bucket_bits;
    uint32_t span = 0;
    for (uint32_t bucket = 0; bucket < 1U << bucket_bits; ++bucket) {
        while (spans_[span].last_phase < bucket << bucket_shift_) ++span;
        first_span_by_bucket_.push_back(span);
    }
}

}  // namespace kineo::detail
