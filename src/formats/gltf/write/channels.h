#pragma once

#include "formats/gltf/channel_target.h"
#include "formats/gltf/write/model_data/sampler_data.h"
#include "formats/gltf/write/sections.h"

namespace kineo::formats::glb {

/// A property of one of the document's nodes.
using NodeProperty = std::pair<uint32_t, gltf::Property>;

/// The channels and samplers of one animation. Each channel of the original animation is kept, replaced or dropped;
/// new channels follow those.
class ChannelWriter {
public:
    /// `original` is an animation of the base file, or absent. Its channels that the model has no track for are kept,
    /// cut to `duration`.
    ChannelWriter(const JsonView& original, double duration, const SceneLayout& layout, ExportContext& output);

    /// Keeps the original channels of `property`. Returns false if there are none, or if glTF forbids their key times.
    bool preserve(NodeProperty property);
    /// Writes `keys` for `property`, `width` numbers to an element.
    void write(NodeProperty property, const SamplerData& keys, size_t width);

    /// Whether there is a channel that ends at the duration. glTF has no duration but the time of the last key.
    bool reaches_duration() const { return end_time_ >= static_cast<float>(duration_); }
    /// Sets the `channels` and `samplers` of `animation`.
    void finish(Json& animation) &&;

private:
    struct Slot {
        /// Null if the channel is dropped.
        Json channel;
        /// Null if the channel keeps its original sampler.
        Json sampler;
    };
    struct InputRange {
        float end_time = -1;
        bool is_valid = false;
    };

    JsonView get_original_sampler(size_t slot) const;
    InputRange check_input(size_t slot);
    void preserve_slot(size_t slot);
    void preserve_unplayed_slot(size_t slot);
    void write_sampler(const SamplerData& keys, size_t width, bool is_boolean, Json& sampler);

    JsonView original_;
    double duration_;
    ExportContext& output_;
    std::vector<Slot> slots_;
    /// The slots of the original channels that the model has tracks for.
    std::map<NodeProperty, std::vector<size_t>> played_slots_;
    /// By the index of an original accessor.
    std::map<uint32_t, InputRange> input_ranges_;
    /// New channels with the same times share their accessor.
    std::map<std::vector<float>, uint32_t> inputs_;
    float end_time_ = -1;
};

}  // namespace kineo::formats::glb
