#include "animator/runtime/sprite_selection.h"

namespace kineo::detail {

const SpriteFrame& select_sprite_frame(const BlendOutput& output) {
    const std::vector<BoundClip>& clips = output.get_program().clips;
    for (size_t layer = output.get_program().layers.size(); layer-- > 0;) {
        const Layer& layer_definition = output.get_program().layers[layer];
        const WeightedClip* dominant_clip = nullptr;
        float total_weight = 0;
        for (const WeightedClip& weighted_clip : output.get_clips(layer)) {
            if (!clips[weighted_clip.clip].sprite) continue;
            total_weight += weighted_clip.weight;
            if (dominant_clip == nullptr || weighted_clip.weight >= dominant_clip->weight)
                dominant_clip = &weighted_clip;
        }
        const bool is_eligible = layer == 0 || (!layer_definition.additive && !layer_definition.is_masked &&
                                                total_weight * output.get_layer_weight(layer) >= 0.5f);
        if (dominant_clip == nullptr || !is_eligible) continue;
        // The very end of a looping clip that is played once is its last frame, not the next loop's first.
        const double end = clips[dominant_clip->clip].timing.duration;
        return clips[dominant_clip->clip].sprite->sample(dominant_clip->seconds < end ? dominant_clip->seconds
                                                                                      : end - 1e-6);
    }
    static const SpriteFrame no_flipbook_frame;
    const SharedArray<SpriteFrame>& frames = output.get_program().frames;
    return frames.empty() ? no_flipbook_frame : frames[frames.size() - 1];
}

}  // namespace kineo::detail
