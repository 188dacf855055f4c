#include "animator/runtime/curves.h"

#include <algorithm>
#include <cmath>

namespace kineo::detail {
namespace {

float sample_curve(std::span<const spec::Curve::Key> keys, double seconds) {
    const auto next = std::ranges::upper_bound(keys, seconds, {}, &spec::Curve::Key::seconds);
    if (next == keys.begin()) return keys.front().value;
    if (next == keys.end()) return keys.back().value;
    const spec::Curve::Key& key = next[-1];
    return std::lerp(key.value, next->value,
                     static_cast<float>((seconds - key.seconds) / (next->seconds - key.seconds)));
}

}  // namespace

float evaluate_curve(const BlendOutput& output, Index curve, float default_value) {
    const Program& program = output.get_program();
    float value = default_value;
    for (size_t layer = 0; layer < program.layers.size(); ++layer) {
        float delta = 0;
        for (const auto [index, weight, seconds] : output.get_clips(layer)) {
            const BoundClip& clip = program.clips[index];
            const auto match = std::ranges::find(clip.curves, curve, &BoundCurve::curve);
            if (match == clip.curves.end()) continue;
            const float base_value =
                program.layers[layer].additive ? sample_curve(match->keys, clip.reference_seconds) : value;
            delta += weight * (sample_curve(match->keys, seconds) - base_value);
        }
        value += output.get_layer_weight(layer) * delta;
    }
    return value;
}

}  // namespace kineo::detail
