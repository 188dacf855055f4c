#include "formats/gltf/visibility.h"

#include <algorithm>
#include <deque>

namespace kineo::formats::gltf {
namespace {

using HiddenCurve = source::Curve<double>;

/// A node's visibility with its ancestors' applied.
struct InheritedVisibility {
    bool is_hidden_at_rest = false;
    /// Hidden by a node whose visibility no clip animates.
    bool is_always_hidden = false;
    bool is_animated = false;
};

HiddenCurve make_constant_curve(double value) {
    return {.interpolation = source::Interpolation::step, .times = {0}, .values = {value}};
}

/// Returns the step curve that is 1 while `parent`, a step curve, or `local_curve` is 1.
HiddenCurve combine_hidden_curves(const HiddenCurve& parent, const HiddenCurve& local_curve) {
    const HiddenCurve steps{
        .interpolation = source::Interpolation::step, .times = local_curve.times, .values = local_curve.values};
    HiddenCurve combined{.interpolation = source::Interpolation::step};
    std::ranges::set_union(parent.times, steps.times, std::back_inserter(combined.times));
    for (const double seconds : combined.times)
        combined.values.push_back(std::max(parent.evaluate(seconds), steps.evaluate(seconds)));
    return combined;
}

class VisibilityReader {
public:
    VisibilityReader(Document& document, std::span<const NodeMapping> node_mappings, source::Model& model)
        : document_(document), node_mappings_(node_mappings), model_(model), is_locally_hidden_(model.nodes.size()) {
        for (size_t node = 0; node < is_locally_hidden_.size(); ++node) {
            const std::optional<uint32_t> index = model.nodes[node].source_index;
            if (!index) continue;
            const Json visible = document["nodes"].at(*index).get_extension(visibility_extension)["visible"];
            is_locally_hidden_[node] = visible && !visible.as_bool();
        }
    }

    void read_rest_state(std::span<const VisibilityCurves> curves) {
        const std::vector<InheritedVisibility> inherited = inherit_rest_state(curves);
        std::map<uint32_t, uint32_t> hiding_morphs_by_mesh;
        for (uint32_t index = 0; index < model_.instances.size(); ++index) {
            source::MeshInstance& instance = model_.instances[index];
            const InheritedVisibility& state = inherited[get_mesh_node(instance)];
            instance.hidden = state.is_always_hidden;
            if (instance.hidden || !state.is_animated) continue;

            std::vector<source::Morph>& morphs = model_.meshes[instance.mesh].morphs;
            const auto [entry, is_new] = hiding_morphs_by_mesh.try_emplace(instance.mesh, morphs.size());
            if (is_new) morphs.push_back({.name = "hidden"});
            instance.hiding_morph = entry->second;
            instance.morph_weights.push_back(state.is_hidden_at_rest ? 1 : 0);
            animated_instances_.push_back(index);
        }
    }

    void add_tracks(const VisibilityCurves& curves, source::Clip& clip) const {
        const Json animation = document_["animations"].at(*clip.source_index);
        document_.consume_budget(animation, model_.nodes.size() + animated_instances_.size(),
                                 sizeof(source::MorphTrack));
        const auto charge_key_bytes = [&](const HiddenCurve& curve) {
            document_.consume_budget(animation, curve.times.size(), 2 * sizeof(double));
        };

        const HiddenCurve visible = make_constant_curve(0);
        const HiddenCurve hidden = make_constant_curve(1);
        std::deque<HiddenCurve> storage;
        std::vector<const HiddenCurve*> inherited(model_.nodes.size());
        for (uint32_t node = 0; node < inherited.size(); ++node) {
            const std::optional<uint32_t> parent = model_.nodes[node].parent;
            inherited[node] = parent ? inherited[*parent] : &visible;
            if (const auto local_curve = curves.find(node); local_curve != curves.end()) {
                inherited[node] = &storage.emplace_back(combine_hidden_curves(*inherited[node], local_curve->second));
                charge_key_bytes(storage.back());
            } else if (is_locally_hidden_[node]) {
                inherited[node] = &hidden;
            }
        }
        for (const uint32_t index : animated_instances_) {
            const source::MeshInstance& instance = model_.instances[index];
            const HiddenCurve* curve = inherited[get_mesh_node(instance)];
            // Either constant is the instance's rest state.
            if (curve == &visible || curve == &hidden) continue;
            charge_key_bytes(*curve);
            clip.morph_tracks.push_back({index, *instance.hiding_morph, *curve});
        }
    }

private:
    uint32_t get_mesh_node(const source::MeshInstance& instance) const {
        return *node_mappings_[instance.origin.index].node;
    }

    std::vector<InheritedVisibility> inherit_rest_state(std::span<const VisibilityCurves> curves) const {
        std::vector<InheritedVisibility> states(model_.nodes.size());
        for (const VisibilityCurves& clip_curves : curves) {
            for (const auto& [node, curve] : clip_curves) states[node].is_animated = true;
        }
        for (size_t node = 0; node < states.size(); ++node) {
            const std::optional<uint32_t> parent = model_.nodes[node].parent;
            const InheritedVisibility parent_state = parent ? states[*parent] : InheritedVisibility{};
            const bool is_animated = states[node].is_animated;
            states[node] = {
                .is_hidden_at_rest = parent_state.is_hidden_at_rest || is_locally_hidden_[node],
                .is_always_hidden = parent_state.is_always_hidden || (is_locally_hidden_[node] && !is_animated),
                .is_animated = parent_state.is_animated || is_animated};
        }
        return states;
    }

    Document& document_;
    std::span<const NodeMapping> node_mappings_;
    source::Model& model_;
    /// For each node of the model, whether its own `visible` is false.
    std::vector<bool> is_locally_hidden_;
    std::vector<uint32_t> animated_instances_;
};

}  // namespace

void read_visibility(Document& document, std::span<const NodeMapping> node_mappings,
                     std::span<const VisibilityCurves> curves, source::Model& model) {
    VisibilityReader reader(document, node_mappings, model);
    reader.read_rest_state(curves);
    for (size_t clip = 0; clip < curves.size(); ++clip) {
        if (!curves[clip].empty()) reader.add_tracks(curves[clip], model.clips[clip]);
    }
}

}  // namespace kineo::formats::gltf
