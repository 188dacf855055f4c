#include "formats/gltf/animations.h"

#include <algorithm>

#include "formats/gltf/channel_target.h"
#include "formats/gltf/matrix.h"
#include "formats/gltf/sampler_reader.h"
#include "kineo/core/wrap_names.h"

namespace kineo::formats::gltf {
namespace {

struct Channel {
    Json sampler;
    /// Absent if the channel animates nothing in the model. Its keys still count towards the clip's duration.
    std::optional<Target> target;
};

class AnimationReader {
public:
    AnimationReader(Document& document, std::span<const NodeMapping> node_mappings, source::Model& model)
        : document_(document), node_mappings_(node_mappings), model_(model) {}

    /// Counts the keys, so that a file above the limit is rejected before any key is read.
    std::vector<Channel> plan_channels(const Json& animation, size_t index) {
        std::vector<Channel> channels;
        size_t unsupported_count = 0;
        for (const Json& json : animation["channels"].get_elements()) {
            Channel channel{animation["samplers"].at(json["sampler"].as_uint32()),
                            read_target(json["target"], node_mappings_.size())};
            if (!channel.sampler)
                json["sampler"].throw_error("samplers[{}] does not exist", json["sampler"].as_uint32());
            if (!channel.target) ++unsupported_count;
            const size_t curves = channel.target ? count_curves(*channel.target) : 0;
            if (curves == 0) channel.target.reset();
            key_budget_.consume_at(json, channel.sampler["input"].resolve_index("accessors")["count"].as_uint32(),
                                   std::max<size_t>(curves, 1));
            document_.consume_budget(json, curves, sizeof(source::NodeTrack));
            channels.push_back(channel);
        }
        if (unsupported_count > 0) {
            model_.warnings.push_back(
                fmt::format("animations[{}]: channels that drive no transform, morph or visibility are not played ({})",
                            index, unsupported_count));
        }
        return channels;
    }

    /// If two channels have the same target, the later one is used.
    source::Clip read(std::span<const Channel> channels, VisibilityCurves& visibility) const {
        source::Clip clip;
        std::map<uint32_t, source::NodeTrack> node_tracks;
        MorphCurves morph_curves;
        for (const auto& [sampler, target] : channels) {
            const SamplerReader keys(document_, sampler);
            if (keys.empty()) continue;
            clip.duration = std::max(clip.duration, keys.get_end_time());
            if (!target) continue;
            if (target->property == Property::weights) {
                read_weights(keys, *target, morph_curves);
            } else if (target->property == Property::visibility) {
                const std::vector<float> output = keys.read_output<float>();
                visibility[*node_mappings_[target->node].node] =
                    keys.make_curve([&](size_t row) { return output[row] == 0 ? 1.0 : 0.0; });
            } else {
                const uint32_t node = *node_mappings_[target->node].node;
                read_transform(keys, target->property,
                               node_tracks.try_emplace(node, source::NodeTrack{node}).first->second);
            }
        }
        for (auto& [node, track] : node_tracks) clip.node_tracks.push_back(std::move(track));
        for (auto& [morph, curve] : morph_curves)
            clip.morph_tracks.push_back({morph.first, morph.second, std::move(curve)});
        return clip;
    }

private:
    /// By mesh instance and morph.
    using MorphCurves = std::map<std::pair<uint32_t, uint32_t>, source::Curve<double>>;

    size_t get_morph_count(const NodeMapping& node_mapping) const {
        if (node_mapping.instance_count == 0) return 0;
        return model_.meshes[model_.instances[node_mapping.first_instance].mesh].morphs.size();
    }

    size_t count_curves(const Target& target) const {
        const NodeMapping& node_mapping = node_mappings_[target.node];
        if (target.property != Property::weights) return node_mapping.node ? 1 : 0;
        if (target.morph) return *target.morph < get_morph_count(node_mapping) ? node_mapping.instance_count : 0;
        return get_morph_count(node_mapping) * node_mapping.instance_count;
    }

    static void read_transform(const SamplerReader& keys, Property property, source::NodeTrack& track) {
        if (property == Property::rotation) {
            const std::vector<Vec4> output = keys.read_output<Vec4>();
            track.rotation = keys.make_curve([&](size_t row) { return to_quat(output[row]); });
        } else {
            const std::vector<Vec3> output = keys.read_output<Vec3>();
            (property == Property::scale ? track.scale : track.translation) =
                keys.make_curve([&](size_t row) { return glm::dvec3(output[row]); });
        }
    }

    void read_weights(const SamplerReader& keys, const Target& target, MorphCurves& curves) const {
        const NodeMapping& node_mapping = node_mappings_[target.node];
        const size_t column_count = target.morph ? 1 : get_morph_count(node_mapping);
        const std::vector<float> output = keys.read_output<float>(column_count);
        for (uint32_t copy_index = 0; copy_index < node_mapping.instance_count; ++copy_index) {
            for (uint32_t column = 0; column < column_count; ++column) {
                curves[{node_mapping.first_instance + copy_index, target.morph.value_or(column)}] =
                    keys.make_curve([&](size_t row) { return double{output[row * column_count + column]}; });
            }
        }
    }

    Document& document_;
    std::span<const NodeMapping> node_mappings_;
    source::Model& model_;
    Budget key_budget_{limits::max_key_count, "keys"};
};

}  // namespace

bool is_clip_event(const Json& event) {
    return event["name"].is_string() && event["seconds"].is_number();
}

void read_clip_extras(const Json& extras, source::Clip& clip) {
    constexpr double max_frame_rate = 1e6;
    if (const Json rate = extras["frame_rate"];
        rate.is_number() && rate.as_number() > 0 && rate.as_number() < max_frame_rate) {
        clip.frame_rate = rate.as_number();
    }
    for (size_t wrap = 0; wrap < wrap_names.size(); ++wrap) {
        if (extras["wrap"].as_string_or_empty() != wrap_names[wrap]) continue;
        clip.wrap = static_cast<Wrap>(wrap);
        clip.has_explicit_wrap = true;
    }
    if (!extras["events"].is_array()) return;
    for (const Json& event : extras["events"].get_elements()) {
        if (!is_clip_event(event)) continue;
        clip.events.push_back(
            {std::string(event["name"].as_string()), std::clamp(event["seconds"].as_number(), 0.0, clip.duration)});
    }
}

std::vector<VisibilityCurves> read_animations(Document& document, std::span<const NodeMapping> node_mappings,
                                              source::Model& model) {
    const Json animations = document["animations"];
    Budget(limits::max_clip_count, "clips").consume_at(animations, animations.size());
    AnimationReader reader(document, node_mappings, model);
    std::vector<std::vector<Channel>> plans(animations.size());
    for (size_t index = 0; index < plans.size(); ++index)
        plans[index] = reader.plan_channels(animations.at(index), index);
    std::vector<VisibilityCurves> visibility(plans.size());
    for (uint32_t index = 0; index < plans.size(); ++index) {
        source::Clip& clip = model.clips.emplace_back(reader.read(plans[index], visibility[index]));
        clip.name = animations.at(index)["name"].as_string_or_empty();
        clip.source_index = index;
        clip.origin.index = index;
        read_clip_extras(animations.at(index)["extras"], clip);
    }
    return visibility;
}

}  // namespace kineo::formats::gltf
