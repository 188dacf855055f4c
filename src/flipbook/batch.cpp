#include "kineo/flipbook/batch.h"

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/precondition.h"
#include "flipbook/draw_list.h"
#include "flipbook/frame_equality.h"
#include "flipbook/frame_time_epsilon.h"

namespace kineo {
namespace {

using detail::DrawList;

static_assert(sizeof(SpriteInstance) == 32 && sizeof(SpriteFrame) == 64);

/// Output of more bytes than this would only push the sprites themselves out of the cache.
constexpr size_t min_streaming_bytes = size_t{4} << 20;

/// Uses non-temporal stores, which saves reading each line of `out` before it is overwritten. `out` is 16-byte aligned.
/// Memory bandwidth is the limit, so the baseline target's vectors are wide enough.
void stream_instance(const SpritePlacement& placement, uint32_t frame, SpriteInstance& out) {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::FixedTag<uint8_t, 16> byte_tag;
    const hn::FixedTag<uint32_t, 4> word_tag;
    const auto* from = reinterpret_cast<const uint8_t*>(&placement);
    auto* to = reinterpret_cast<uint8_t*>(&out);
    hn::Stream(hn::LoadU(byte_tag, from), byte_tag, to);
    hn::Stream(hn::CombineShiftRightBytes<4>(byte_tag, hn::BitCast(byte_tag, hn::Set(word_tag, frame)),
                                             hn::LoadU(byte_tag, from + 12)),
               byte_tag, to + 16);
}

void write_quad(const SpritePlacement& placement, const SpriteFrame& frame, SpriteVertex* out) {
    const Vec2 rotation =
        placement.rotation == 0 ? Vec2(1, 0) : Vec2(std::cos(placement.rotation), std::sin(placement.rotation));
    const Vec3 right(rotation * placement.scale.x, 0);
    const Vec3 up(Vec2(-rotation.y, rotation.x) * placement.scale.y, 0);
    for (size_t corner_index = 0; corner_index < 4; ++corner_index) {
        const Vec2 corner = frame.get_corner(corner_index);
        out[corner_index] = {placement.position + right * corner.x + up * corner.y, frame.uvs[corner_index],
                             placement.tint, frame.page};
    }
}

double to_finite_or_zero(double value) {
    return std::isfinite(value) ? value : 0;
}

}  // namespace

struct SpriteBatch::State {
    double get_seconds() const { return to_seconds(now) + detail::frame_time_epsilon; }

    /// Calls `emit(index, placement, frame)` for every sprite, and gathers the ranges that changed.
    template <class Emit>
    std::span<const SpriteRange> write(const Emit emit) {
        draw_list.flush_pending_changes();
        changed_ranges.clear();
        const double time = get_seconds();
        const SpritePlacement* placements = draw_list.placements.data();
        const detail::SpriteTiming* timings = draw_list.timings.data();
        uint32_t* written_frames = draw_list.written_frames.data();
        for (size_t first = 0, count = draw_list.get_live_count(); first < count; first += DrawList::chunk_size) {
            const size_t end = std::min(first + DrawList::chunk_size, count);
            uint32_t change_bits = std::exchange(draw_list.dirty_chunks[first / DrawList::chunk_size], 0);
            // Finding a frame is a long chain of dependent steps. In two short loops, more sprites' chains overlap.
            std::array<double, DrawList::chunk_size> positions;
            for (size_t index = first; index < end; ++index) {
                const size_t prefetch_index = std::min(index + 2 * DrawList::chunk_size, count - 1);
                hwy::Prefetch(&timings[prefetch_index]);
                hwy::Prefetch(&placements[prefetch_index]);
                positions[index - first] = timings[index].timeline->clamp_position(timings[index].get_position(time));
            }
            for (size_t index = first; index < end; ++index) {
                const uint32_t frame = timings[index].timeline->get_frame_index(positions[index - first]);
                change_bits |= std::exchange(written_frames[index], frame) ^ frame;
                emit(index, placements[index], frame);
            }
            if (change_bits != 0) add_changed_range(static_cast<uint32_t>(first), static_cast<uint32_t>(end));
        }
        return changed_ranges;
    }

    void add_changed_range(uint32_t first, uint32_t end) {
        if (changed_ranges.empty() || changed_ranges.back().first + changed_ranges.back().count != first)
            changed_ranges.push_back({first, 0});
        changed_ranges.back().count += end - first;
    }

    SharedArray<SpriteFrame> frames;
    DrawList draw_list;
    std::vector<SpriteRange> changed_ranges;
    Ticks now = 0;
};

SpriteBatch::SpriteBatch(const Flipbook& flipbook) : state_(std::make_unique<State>()) {
    state_->frames = flipbook.frames;
}
SpriteBatch::SpriteBatch(SpriteBatch&& other) noexcept = default;
SpriteBatch& SpriteBatch::operator=(SpriteBatch&& other) noexcept = default;
SpriteBatch::~SpriteBatch() = default;

void SpriteBatch::reserve(size_t sprite_count) {
    state_->draw_list.reserve(sprite_count);
    state_->changed_ranges.reserve(state_->draw_list.dirty_chunks.size());
}

SpriteId SpriteBatch::add(const SpriteClip& clip, const SpritePlacement& placement, const SpritePlayOptions& options,
                          float order) {
    const SpriteId sprite = state_->draw_list.add(placement, order);
    state_->changed_ranges.reserve(state_->draw_list.dirty_chunks.size());
    this->play(sprite, clip, options);
    return sprite;
}

void SpriteBatch::remove(SpriteId sprite) {
    if (const auto index = state_->draw_list.find(sprite)) state_->draw_list.remove(*index);
}

bool SpriteBatch::contains(SpriteId sprite) const {
    return state_->draw_list.find(sprite).has_value();
}

size_t SpriteBatch::size() const {
    return state_->draw_list.get_live_count();
}

void SpriteBatch::play(SpriteId sprite, const SpriteClip& clip, const SpritePlayOptions& options) {
    detail::check_precondition(detail::are_frames_equal(clip.get_frames(), state_->frames),
                               "SpriteBatch: clip \"{}\" belongs to another flipbook", clip.get_name().c_str());
    const auto index = state_->draw_list.find(sprite);
    if (!index) return;
    const detail::SpriteTimeline& timeline = *clip.get_timeline();
    const double speed = to_finite_or_zero(options.speed);
    const double offset_position = to_finite_or_zero(options.offset) * timeline.get_positions_per_second();
    const double start = speed < 0 ? timeline.get_end_position() - 1 - offset_position : offset_position;
    // The batch's time includes frame_time_epsilon, which the speed scales. A slow sprite gets the remainder here.
    const double epsilon = std::copysign(std::max(1 - std::abs(speed), 0.0) * detail::frame_time_epsilon, speed);
    const double start_position =
        start + (epsilon - speed * to_seconds(state_->now)) * timeline.get_positions_per_second();
    state_->draw_list.timings[*index] = {start_position, speed * timeline.get_positions_per_second(), &timeline};
    state_->draw_list.records[*index].timeline = clip.get_timeline();
    state_->draw_list.records[*index].start = {state_->now, timeline.clamp_to_integer(std::floor(start))};
}

void SpriteBatch::set_speed(SpriteId sprite, double speed) {
    const auto index = state_->draw_list.find(sprite);
    if (!index) return;
    detail::SpriteTiming& timing = state_->draw_list.timings[*index];
    double position = timing.get_position(state_->get_seconds());
    if (timing.timeline->is_finite()) position = std::clamp(position, -1.0, timing.timeline->get_end_position());
    timing.position_rate = to_finite_or_zero(speed) * timing.timeline->get_positions_per_second();
    timing.start_position = position - timing.position_rate * state_->get_seconds();
}

void SpriteBatch::set_placement(SpriteId sprite, const SpritePlacement& placement) {
    const auto index = state_->draw_list.find(sprite);
    if (!index) return;
    state_->draw_list.placements[*index] = placement;
    state_->draw_list.mark_dirty(*index);
}

void SpriteBatch::set_order(SpriteId sprite, float order) {
    if (const auto index = state_->draw_list.find(sprite)) state_->draw_list.set_order(*index, order);
}

bool SpriteBatch::is_finished(SpriteId sprite) const {
    const auto index = state_->draw_list.find(sprite);
    if (!index) return true;
    const detail::SpriteTiming& timing = state_->draw_list.timings[*index];
    const double position = timing.get_position(state_->get_seconds());
    return timing.timeline->is_finite() &&
           (timing.position_rate < 0 ? position <= 0 : position >= timing.timeline->get_end_position());
}

void SpriteBatch::advance(double seconds) {
    state_->now = add_ticks_saturated(state_->now, to_ticks(seconds));
}

void SpriteBatch::advance(double seconds, FunctionRef<void(SpriteId, const Event&)> on_event) {
    const Ticks previous_time = state_->now;
    const double previous_seconds = state_->get_seconds();
    advance(seconds);
    DrawList& draw_list = state_->draw_list;
    draw_list.flush_pending_changes();
    for (size_t index = 0; index < draw_list.timings.size(); ++index) {
        const detail::SpriteTiming& timing = draw_list.timings[index];
        const detail::SpriteTimeline& timeline = *timing.timeline;
        if (timeline.get_markers().empty()) continue;
        const std::optional<DrawList::StartPoint> start = std::exchange(draw_list.records[index].start, std::nullopt);
        const bool is_first = start && start->time == previous_time;
        const int64_t from =
            is_first ? start->position : timeline.clamp_to_integer(timing.get_position(previous_seconds));
        detail::for_each_event_in_range(
            timeline.get_markers(), from, timeline.clamp_to_integer(timing.get_position(state_->get_seconds())),
            is_first, [&](const auto& marker) { on_event(draw_list.get_sprite_id(index), marker.event); });
    }
}

std::span<const SpriteRange> SpriteBatch::write(std::span<SpriteInstance> out) {
    detail::check_buffer_size("SpriteBatch::write: out", out.size(), size());
    SpriteInstance* instances = out.data();
    if (size() * sizeof(SpriteInstance) < min_streaming_bytes || reinterpret_cast<uintptr_t>(instances) % 16 != 0) {
        return state_->write([instances](size_t index, const SpritePlacement& placement, uint32_t frame) {
            instances[index].placement = placement;
            instances[index].frame = frame;
        });
    }
    const auto changed_ranges =
        state_->write([instances](size_t index, const SpritePlacement& placement, uint32_t frame) {
            stream_instance(placement, frame, instances[index]);
        });
    hwy::FlushStream();
    return changed_ranges;
}

std::span<const SpriteRange> SpriteBatch::write(std::span<SpriteVertex> out) {
    detail::check_buffer_size("SpriteBatch::write: out", out.size(), 4 * size());
    return state_->write(
        [frames = state_->frames.data(), out](size_t index, const SpritePlacement& placement, uint32_t frame) {
            write_quad(placement, frames[frame], &out[4 * index]);
        });
}

void SpriteBatch::write_indices(std::span<uint32_t> out) {
    constexpr std::array<uint32_t, 6> corners{0, 1, 2, 0, 2, 3};
    for (uint32_t index = 0; index < out.size(); ++index) out[index] = index / 6 * 4 + corners[index % 6];
}

}  // namespace kineo
