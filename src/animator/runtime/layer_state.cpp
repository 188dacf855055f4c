#include "animator/runtime/layer_state.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kineo::detail {
namespace {

// Each interruption adds a source, and dropping one at once would make the pose jump. So the lightest sources beyond
// `max_retained_source_count` hand their weight to others during the next fade, `merge_rate` times as fast as that fade
// runs. The lightest weighs no more than the last fade's progress, so it is gone by the next interruption unless that
// comes much sooner; the spare slots cover that case, in which the new sources weigh almost nothing.
constexpr size_t max_retained_source_count = 8;
constexpr float merge_rate = 2;

/// Returns the retained source that is nearest in phase among those of the same motion, or else the newest.
Index choose_merge_target(const StateInstance& merged, std::span<const FadeSource> sources,
                          std::span<const Index> retained) {
    const auto get_distance = [&](Index index) {
        const StateInstance& other = sources[index].instance;
        const bool is_same_motion = other.index == merged.index && other.is_clip == merged.is_clip;
        return std::tuple(!is_same_motion, is_same_motion && other.speed != merged.speed,
                          is_same_motion ? std::abs(std::remainder(other.position - merged.position, 1)) : 0,
                          sources.size() - index);
    };
    return std::ranges::min(retained, {}, get_distance);
}

/// `sources` are in order of age, oldest first. If there is one more than the capacity, the lightest merges at once.
/// Returns how many remain.
size_t plan_merges(std::span<FadeSource> sources) {
    if (sources.size() <= max_retained_source_count) return sources.size();
    std::array<Index, max_fade_source_count + 1> indices{};
    const std::span<Index> by_weight = std::span(indices).first(sources.size());
    std::iota(by_weight.begin(), by_weight.end(), 0);
    std::ranges::sort(by_weight, std::greater(), [&](Index index) { return std::pair(sources[index].weight, index); });
    const std::span<const Index> retained = by_weight.first(max_retained_source_count);

    if (sources.size() > max_fade_source_count) {
        const Index min_weight_index = by_weight.back();
        sources[choose_merge_target(sources[min_weight_index].instance, sources, retained)].weight +=
            sources[min_weight_index].weight;
        std::shift_left(sources.begin() + min_weight_index, sources.end(), 1);
        return plan_merges(sources.first(max_fade_source_count));
    }
    for (const Index index : by_weight.subspan(retained.size()))
        sources[index].merge_target = choose_merge_target(sources[index].instance, sources, retained);
    return sources.size();
}

bool is_in_range(double value, double low, double high) {
    return value >= low && value <= high;
}

bool is_playable(const StateInstance& instance, const Layer& layer, const Program& program) {
    const size_t count = instance.is_clip != 0 ? program.clips.size() : layer.states.size();
    const bool exists = instance.index < count || (instance.index == invalid_index && instance.is_clip == 0);
    return exists && instance.is_clip <= 1 && instance.is_unstarted <= 1 && instance.wrap <= Wrap::ping_pong &&
           is_in_range(instance.elapsed, 0, max_state_value) && std::abs(instance.position) <= max_state_value &&
           std::abs(instance.speed) <= max_state_value;
}

}  // namespace

FadeSourceWeights LayerState::get_source_weights(const FadeSources& sources, float fade_fraction) const {
    FadeSourceWeights weights{};
    for (size_t index = 0; index < source_count; ++index) {
        const FadeSource& source = sources[index];
        const float merged =
            source.merge_target != invalid_index ? std::min(source.weight, merge_rate * fade_fraction) : 0;
        weights[index] += (source.weight - merged) * (1 - fade_fraction);
        if (source.merge_target != invalid_index) weights[source.merge_target] += merged * (1 - fade_fraction);
    }
    return weights;
}

void LayerState::interrupt_fade(FadeSources& sources) {
    std::array<FadeSource, max_fade_source_count + 1> instance;
    size_t count = 0;
    const auto add_source = [&](const StateInstance& source, float weight) {
        if (weight > 0 && source.index != invalid_index) instance[count++] = {source, weight};
    };
    const FadeSourceWeights weights = get_source_weights(sources, get_fade_fraction());
    for (size_t index = 0; index < source_count; ++index) add_source(sources[index].instance, weights[index]);
    add_source(current, get_current_weight(get_fade_fraction()));
    add_source(next, get_fade_fraction());

    is_interrupted = 1;
    source_count = static_cast<uint8_t>(plan_merges(std::span(instance).first(count)));
    std::copy_n(instance.begin(), source_count, sources.begin());
}

bool LayerState::is_valid(const FadeSources& sources, const Layer& layer, const Program& program) const {
    const auto is_valid_source = [&](const FadeSource& source) {
        return is_playable(source.instance, layer, program) && is_in_range(source.weight, 0, max_state_value) &&
               (source.merge_target == invalid_index || source.merge_target < source_count);
    };
    return is_playable(current, layer, program) && is_playable(next, layer, program) &&
           is_in_range(fade_duration, 0, max_state_value) && is_in_range(fade_elapsed, 0, fade_duration) &&
           interruption <= spec::Interruption::destination_then_source && is_ordered <= 1 &&
           is_interrupted <= (is_fading() ? 1 : 0) &&
           source_count <= (is_interrupted != 0 ? max_fade_source_count : 0) &&
           std::ranges::all_of(std::span(sources).first(source_count), is_valid_source);
}

}  // namespace kineo::detail
