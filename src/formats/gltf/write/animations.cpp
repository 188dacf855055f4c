#include "formats/gltf/animations.h"

#include <algorithm>
#include <array>

#include "formats/gltf/retained_file.h"
#include "formats/gltf/write/channels.h"
#include "formats/gltf/write/visibility.h"
#include "kineo/core/wrap_names.h"
#include "source/root_motion_baking.h"
#include "support/checks.h"
#include "support/error.h"

namespace kineo::formats::glb {
namespace {

using source::Curve;

template <class T>
Curve<T> make_constant_curve(const T& value) {
    return {.interpolation = source::Interpolation::step, .times = {0}, .values = {value}};
}

/// Replaces the events in `extras`, a copy of `original_extras`. Elements in another tool's format are preserved.
void write_events(std::span<const Event> events, const JsonView& original_extras, Json& extras) {
    Json::array_t list;
    if (original_extras["events"].is_array()) {
        for (const JsonView& element : original_extras["events"].get_elements()) {
            if (!gltf::is_clip_event(element)) list.push_back(to_nlohmann_json(element));
        }
    }
    for (const Event& event : events) list.push_back({{"name", event.name}, {"seconds", event.seconds}});
    extras.erase("events");
    if (!list.empty()) extras["events"] = std::move(list);
}

/// Writes the extras that `clip` was read with, from any file, and in them its frame rate, wrap and events.
void write_clip_extras(const source::Clip& clip, Json& animation) {
    std::shared_ptr<const JsonTree> extras_tree;
    JsonView original_extras;
    if (clip.origin.file) {
        const std::vector<std::string>& texts = clip.origin.file->animation_extras;
        check_index(clip.origin.index, texts.size(), "original animation");
        extras_tree = parse_json(texts[clip.origin.index]);
        original_extras = JsonView(*extras_tree);
        animation["extras"] = to_nlohmann_json(original_extras);
    }
    Json& extras = get_extras_object(animation);
    source::Clip declared{.duration = limits::max_clip_seconds};
    gltf::read_clip_extras(original_extras, declared);
    if (declared.frame_rate != clip.frame_rate) {
        extras.erase("frame_rate");
        if (clip.frame_rate > 0) extras["frame_rate"] = clip.frame_rate;
    }
    extras["wrap"] = get_wrap_name(clip.wrap);
    if (declared.events != clip.events) write_events(clip.events, original_extras, extras);
}

/// Whether glTF allows the values of `curve` as they are.
template <class T>
bool has_valid_values(const Curve<T>& curve) {
    if (curve.interpolation == source::Interpolation::cubic && curve.times.size() < 2) return false;
    if constexpr (std::is_same_v<T, glm::dquat>) {
        return std::ranges::all_of(curve.values, [](const T& key) { return std::abs(glm::length(key) - 1) < 0.007; });
    }
    return true;
}

/// Writes a channel for each curve of one clip, or keeps the base file's channel where the curve is as it was read.
class TrackWriter {
public:
    /// `baseline` is the clip as it was read from the base file, or null to encode every curve.
    TrackWriter(const source::Clip& clip, const source::Clip* baseline, const SceneLayout& layout,
                ExportContext& output, ChannelWriter& channels)
        : clip_(clip), baseline_(baseline), layout_(layout), output_(output), channels_(channels), morph_curves_(clip) {
        if (baseline == nullptr) return;
        original_morph_curves_.emplace(*baseline);
        for (const source::NodeTrack& track : baseline->node_tracks) {
            original_tracks_[*output.source_files.get_base()->get_model().nodes[track.node].source_index] = &track;
        }
    }

    void write() {
        for (const source::NodeTrack& track : clip_.node_tracks) {
            write_node_curve(track, gltf::Property::translation, &source::NodeTrack::translation);
            write_node_curve(track, gltf::Property::rotation, &source::NodeTrack::rotation);
            write_node_curve(track, gltf::Property::scale, &source::NodeTrack::scale);
        }
        for (const auto& [instance, curves] : morph_curves_.get_by_instance()) {
            if (!layout_.mesh_nodes[instance]) continue;
            write_weights(instance);
            write_visibility_curve(instance);
        }
    }

    /// glTF forbids an empty animation, so this writes a constant translation for the first node.
    void write_placeholder() {
        const source::Transform rest = output_.model.nodes.empty() ? source::Transform{} : output_.model.nodes[0].rest;
        const Curve<glm::dvec3> curve = make_constant_curve(rest.translation);
        decompose_matrix(layout_.first_node, rest);
        channels_.write({layout_.first_node, gltf::Property::translation},
                        make_sampler_data<glm::dvec3>(std::array{&curve}, clip_.duration), 3);
    }

private:
    /// An animated node must not have a `matrix`.
    void decompose_matrix(uint32_t node, const source::Transform& rest) {
        Json& json = output_.document.at("nodes", node);
        if (json.contains("matrix")) write_transform(rest, json);
    }

    template <class T>
    void write_node_curve(const source::NodeTrack& track, gltf::Property property,
                          Curve<T> source::NodeTrack::* member) {
        const Curve<T>& curve = track.*member;
        if (curve.empty()) return;
        const uint32_t node = layout_.nodes[track.node];
        decompose_matrix(node, output_.model.nodes[track.node].rest);
        const auto original = original_tracks_.find(node);
        const bool is_unchanged =
            original != original_tracks_.end() && is_same_curve(&curve, &(original->second->*member));
        if (is_unchanged && has_valid_values(curve) && channels_.preserve({node, property})) return;
        channels_.write({node, property}, make_sampler_data<T>(std::array{&curve}, clip_.duration), T::length());
    }

    /// `curves` has an entry for each target of instance `index`.
    bool has_original_weights(uint32_t index, std::span<const Curve<double>* const> curves) const {
        const source::Origin& origin = output_.model.instances[index].origin;
        const SourceFile* base = output_.source_files.find_base(origin);
        if (baseline_ == nullptr || base == nullptr || layout_.mesh_nodes[index] != origin.index) return false;
        const uint32_t original_index = base->get_node_mappings()[origin.index].first_instance;
        const auto& original_morphs = output_.base_target_morphs[base->get_model().instances[original_index].mesh];
        return std::ranges::equal(curves, original_morphs, [&](const Curve<double>* curve, uint32_t morph) {
            return is_same_curve(curve, original_morph_curves_->find(original_index, morph));
        });
    }

    /// One channel drives all morphs of a mesh, so the morphs that the clip does not animate get their default weights.
    void write_weights(uint32_t index) {
        const source::MeshInstance& instance = output_.model.instances[index];
        const std::vector<uint32_t>& morphs = output_.target_morphs[instance.mesh];
        std::vector<const Curve<double>*> curves(morphs.size());
        std::ranges::transform(morphs, curves.begin(),
                               [&](uint32_t morph) { return morph_curves_.find(index, morph); });
        if (std::ranges::count(curves, nullptr) == std::ssize(curves)) return;
        const NodeProperty property{*layout_.mesh_nodes[index], gltf::Property::weights};
        if (has_original_weights(index, curves) && channels_.preserve(property)) return;

        std::vector<Curve<double>> defaults(curves.size());
        for (size_t target = 0; target < curves.size(); ++target) {
            if (curves[target] != nullptr) continue;
            defaults[target] = make_constant_curve(get_rest_weight(instance, morphs[target]));
            curves[target] = &defaults[target];
        }
        channels_.write(property, make_sampler_data<double>(curves, clip_.duration), 1);
    }

    void write_visibility_curve(uint32_t index) {
        const source::MeshInstance& instance = output_.model.instances[index];
        if (!layout_.has_local_visibility[index] || instance.hidden) return;
        const Curve<double>* hiding_weight = morph_curves_.find(index, *instance.hiding_morph);
        if (hiding_weight == nullptr) return;
        const Curve<double> curve = to_visibility_curve(*hiding_weight);
        channels_.write({*layout_.mesh_nodes[index], gltf::Property::visibility},
                        make_sampler_data<double>(std::array{&curve}, clip_.duration), 1);
    }

    const source::Clip& clip_;
    const source::Clip* baseline_;
    const SceneLayout& layout_;
    ExportContext& output_;
    ChannelWriter& channels_;
    MorphCurves morph_curves_;
    std::optional<MorphCurves> original_morph_curves_;
    /// By the index of the node in the document.
    std::map<uint32_t, const source::NodeTrack*> original_tracks_;
};

void add_animation(const source::Clip& clip, const SceneLayout& layout, ExportContext& output) {
    SourceFile* base = output.source_files.find_base(clip.origin);
    const source::Clip* baseline = base != nullptr ? &base->get_clip(clip.origin) : nullptr;
    const JsonView original = base != nullptr ? base->get_entry("animations", clip.origin.index) : JsonView();
    // Copies of a clip read the same accessors again.
    if (base != nullptr) base->get_document().reset_budgets();

    ChannelWriter channels(original, clip.duration, layout, output);
    const bool can_preserve_channels = baseline != nullptr && baseline->duration == clip.duration;
    if (can_preserve_channels) TrackWriter(clip, baseline, layout, output, channels).write();
    if (!can_preserve_channels || !channels.reaches_duration()) {
        TrackWriter writer(clip, nullptr, layout, output, channels);
        writer.write();
        if (!channels.reaches_duration()) writer.write_placeholder();
    }

    Json animation = copy_sanitized(original);
    if (baseline == nullptr || clip.name != baseline->name) animation["name"] = clip.name;
    write_clip_extras(clip, animation);
    std::move(channels).finish(animation);
    output.document.add("animations", std::move(animation));
}

}  // namespace

void add_animations(const SceneLayout& layout, ExportContext& output) {
    for (const source::Clip& clip : output.model.clips) {
        with_context([&] { add_animation(source::bake_root_path_into_tracks(output.model, clip), layout, output); },
                     "clip \"{}\"", clip.name);
    }
}

}  // namespace kineo::formats::glb
