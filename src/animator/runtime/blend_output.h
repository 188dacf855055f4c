#pragma once

#include "animator/runtime/cache_aligned_vector.h"
#include "animator/runtime/layer_state.h"

namespace kineo::detail {

/// The weighted clips of each layer, and the scratch space for computing them. It is derived entirely from the state of
/// an instance, so any number of instances of one program can reuse one `BlendOutput`.
class BlendOutput {
public:
    explicit BlendOutput(const Program& program)
        : program_(&program),
          layers_(program.layers.size()),
          leaves_(3 * program.max_node_count),
          node_weights_(program.max_node_count) {
        size_t capacity = 0;
        for (size_t layer = 0; layer < layers_.size(); ++layer) {
            layers_[layer].first_clip = capacity;
            capacity += (max_fade_source_count + 1) * program.layers[layer].max_node_count;
        }
        clips_.resize(capacity);
    }

    const Program& get_program() const { return *program_; }
    /// `program` differs from the present one only by added clips.
    void set_program(const Program& program) { program_ = &program; }
    float get_layer_weight(size_t layer) const { return layers_[layer].weight; }
    std::span<const WeightedClip> get_clips(size_t layer) const {
        return {&clips_[layers_[layer].first_clip], layers_[layer].clip_count};
    }
    /// Returns the maximum number of weighted clips, summed over the layers.
    size_t get_clip_capacity() const { return clips_.size(); }

private:
    friend class LayerStep;

    struct LayerOutput {
        float weight = 0;
        Index clip_count = 0;
        size_t first_clip = 0;
    };

    const Program* program_;
    CacheAlignedVector<LayerOutput> layers_;
    CacheAlignedVector<WeightedClip> clips_;
    /// The leaves of the layer's current state, of its next state and of one fade source.
    CacheAlignedVector<Leaf> leaves_;
    CacheAlignedVector<float> node_weights_;
};

}  // namespace kineo::detail
