#include "animator/runtime/pose_evaluator.h"

#include <algorithm>

#include "animator/runtime/curves.h"
#include "skeletal/keyed_tracks.h"

namespace kineo::detail {
namespace {

/// Weights that should sum to 1 may differ from 1 by this much.
constexpr float weight_epsilon = 1e-5f;

float sum_weights(std::span<const ClipSample> samples) {
    float total_weight = 0;
    for (const ClipSample& entry : samples) total_weight += entry.weight;
    return total_weight;
}

/// A total weight past 1 extrapolates the pose away from the rest pose.
void sample_weighted_clips(SampleQueue& queue, std::span<const ClipSample> samples, float total_weight,
                           const Pose& rest, Pose& out) {
    queue.sample(samples, out);
    if (total_weight > 1 + weight_epsilon) blend_additive(rest, rest, out, total_weight, out);
}

void apply_morph_curves(const BlendOutput& output, std::span<float> weights) {
    if (weights.empty()) return;
    for (const auto& [morph, curve] : output.get_program().morph_curves)
        weights[morph] = evaluate_curve(output, curve, weights[morph]);
}

}  // namespace

PoseEvaluator::PoseEvaluator(const Skeleton& skeleton, const Program& program)
    : rest_(skeleton.get_shared_rest_pose()) {
    const std::vector<Layer>& layers = program.layers;
    if (layers.size() > 1 || layers[0].additive || layers[0].is_masked) layer_pose_ = Pose(skeleton);
    if (std::ranges::any_of(layers, &Layer::animated_only)) clip_pose_ = Pose(skeleton);
}

void PoseEvaluator::sample_keyed_tracks(SampleQueue& queue, std::span<const ClipSample> samples, const Pose& base) {
    float total_weight = 0;
    for (const ClipSample& entry : samples) {
        if (entry.clip == nullptr) continue;
        const bool is_first = total_weight == 0;
        Pose& sampled = is_first ? layer_pose_ : clip_pose_;
        queue.sample({&entry, 1}, sampled);
        copy_unkeyed_tracks(*entry.clip, base, sampled);
        total_weight += entry.weight;
        if (!is_first) blend(layer_pose_, clip_pose_, entry.weight / total_weight, layer_pose_);
    }
    if (total_weight > 1 + weight_epsilon) blend_additive(base, base, layer_pose_, total_weight, layer_pose_);
}

void PoseEvaluator::apply_layer(const BlendOutput& output, size_t index, std::span<const ClipSample> samples,
                                SampleQueue& queue, Pose& out) {
    const Layer& layer = output.get_program().layers[index];
    const Mask* mask = layer.mask ? &*layer.mask : nullptr;
    const float weight = output.get_layer_weight(index);
    const float total_weight = sum_weights(samples);
    if (total_weight == 0) return;
    if (!layer.additive) {
        if (layer.animated_only) {
            sample_keyed_tracks(queue, samples, out);
        } else {
            sample_weighted_clips(queue, samples, total_weight, *rest_, layer_pose_);
        }
        blend(out, layer_pose_, weight * std::min(total_weight, 1.0f), out, mask);
        return;
    }
    for (size_t entry = 0; entry < samples.size(); ++entry) {
        if (samples[entry].clip == nullptr) continue;
        const auto& reference = output.get_program().clips[output.get_clips(index)[entry].clip].reference;
        queue.sample(samples.subspan(entry, 1), layer_pose_);
        blend_additive(out, reference ? *reference : *rest_, layer_pose_, weight * samples[entry].weight, out, mask);
    }
}

void PoseEvaluator::evaluate(const BlendOutput& output, SampleQueue& queue, Pose& out) {
    const std::vector<Layer>& layers = output.get_program().layers;
    const Pose& rest = *rest_;
    const std::span<const ClipSample> samples = queue.take_samples(output.get_clips(0).size());
    const float total_weight = sum_weights(samples);
    if (total_weight > 0 && !layers[0].additive && !layers[0].mask) {
        sample_weighted_clips(queue, samples, total_weight, rest, out);
        if (total_weight < 1 - weight_epsilon) blend(rest, out, total_weight, out);
    } else {
        out = rest;
        apply_layer(output, 0, samples, queue, out);
    }
    for (size_t index = 1; index < layers.size(); ++index)
        apply_layer(output, index, queue.take_samples(output.get_clips(index).size()), queue, out);
    apply_morph_curves(output, out.morph_weights());
}

}  // namespace kineo::detail
