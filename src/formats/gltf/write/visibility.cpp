#include "formats/gltf/write/visibility.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/gltf/instances.h"
#include "formats/gltf/visibility.h"

namespace kineo::formats::glb {
namespace {

constexpr double hiding_threshold = 0.5;

bool is_hidden_at_rest(const source::MeshInstance& instance) {
    return instance.hidden ||
           (instance.hiding_morph && get_rest_weight(instance, *instance.hiding_morph) >= hiding_threshold);
}

/// Clears `is_preserved` for each instance whose hiding track in `clip` is not the one that the base file's animation
/// gives.
void reject_changed_tracks(const source::Clip& clip, const ExportContext& output,
                           std::span<const uint32_t> animated_instances, std::vector<bool>& is_preserved) {
    const SourceFile& base = *output.source_files.get_base();
    const source::Clip empty_clip;
    const MorphCurves curves(clip);
    const MorphCurves original_curves(base.is_file_of(clip.origin) ? base.get_clip(clip.origin) : empty_clip);
    for (const uint32_t index : animated_instances) {
        const source::MeshInstance& instance = output.model.instances[index];
        const uint32_t before = base.get_node_mappings()[instance.origin.index].first_instance;
        if (!is_same_curve(curves.find(index, *instance.hiding_morph),
                           original_curves.find(before, *base.get_model().instances[before].hiding_morph))) {
            is_preserved[index] = false;
        }
    }
}

/// For each instance, whether the base file's visibility is still correct for it, at rest and in every clip.
std::vector<bool> find_preserved_visibility(const NodeTree& tree, const ExportContext& output,
                                            const SceneLayout& layout) {
    std::vector<bool> is_preserved(layout.mesh_nodes.size());
    if (std::ranges::any_of(layout.nodes, [&](uint32_t node) { return tree.is_reparented(node); })) return is_preserved;
    std::vector<uint32_t> animated_instances;
    for (uint32_t index = 0; index < is_preserved.size(); ++index) {
        const source::MeshInstance& instance = output.model.instances[index];
        const SourceFile* base = output.source_files.find_base(instance.origin);
        if (base == nullptr || layout.mesh_nodes[index] != instance.origin.index) continue;
        const source::MeshInstance& before = base->get_instances(instance.origin)[0];
        is_preserved[index] = instance.hidden == before.hidden &&
                              is_hidden_at_rest(instance) == is_hidden_at_rest(before) &&
                              instance.hiding_morph.has_value() == before.hiding_morph.has_value();
        if (is_preserved[index] && instance.hiding_morph) animated_instances.push_back(index);
    }
    if (animated_instances.empty()) return is_preserved;
    for (const source::Clip& clip : output.model.clips)
        reject_changed_tracks(clip, output, animated_instances, is_preserved);
    return is_preserved;
}

/// The mesh nodes of the instances that are not `is_skipped`, with all their ancestors.
std::set<uint32_t> collect_ancestors(const NodeTree& tree, const SceneLayout& layout,
                                     const std::vector<bool>& is_skipped) {
    std::set<uint32_t> nodes;
    for (size_t index = 0; index < layout.mesh_nodes.size(); ++index) {
        if (is_skipped[index]) continue;
        auto node = layout.mesh_nodes[index];
        while (node && nodes.insert(*node).second) node = tree.get_parent(*node);
    }
    return nodes;
}

/// Returns a node that holds the mesh of `mesh_node` and nothing else that visibility affects.
uint32_t isolate_mesh(uint32_t mesh_node, const std::string& name, NodeTree& tree) {
    if (!tree.has_children(mesh_node) && !has_extension(tree.get_json(mesh_node), "KHR_lights_punctual"))
        return mesh_node;
    const uint32_t leaf = tree.add_node(name, mesh_node);
    Json& from = tree.get_json(mesh_node);
    Json& to = tree.get_json(leaf);
    for (const char* key : {"mesh", "skin", "weights"}) {
        if (from.contains(key)) to[key] = from[key];
        from.erase(key);
    }
    if (has_extension(from, gltf::instancing_extension)) {
        to["extensions"][gltf::instancing_extension] = from["extensions"][gltf::instancing_extension];
        erase_extension(from, gltf::instancing_extension);
    }
    return leaf;
}

/// The time between `from` and `to` at which `weight` crosses the threshold. It must be on opposite sides at the two.
double find_threshold_crossing(const source::Curve<double>& weight, double from, double to) {
    const bool starts_hidden = weight.evaluate(from) >= hiding_threshold;
    for (int iteration = 0; iteration < 40; ++iteration) {
        const double middle = std::midpoint(from, to);
        ((weight.evaluate(middle) >= hiding_threshold) == starts_hidden ? from : to) = middle;
    }
    return to;
}

}  // namespace

void write_visibility(NodeTree& tree, ExportContext& output, SceneLayout& layout) {
    std::vector<bool> is_preserved = find_preserved_visibility(tree, output, layout);
    const auto has_visibility = [&](uint32_t node) {
        return has_extension(tree.get_json(node), gltf::visibility_extension);
    };
    if (std::ranges::any_of(collect_ancestors(tree, layout, is_preserved), has_visibility)) {
        // A changed instance would inherit from the base file, so every instance gets its visibility on its own node.
        is_preserved.assign(is_preserved.size(), false);
        layout.reset_visibility_nodes = collect_ancestors(tree, layout, is_preserved);
        for (const uint32_t node : layout.reset_visibility_nodes)
            erase_extension(tree.get_json(node), gltf::visibility_extension);
    }

    layout.has_local_visibility.resize(is_preserved.size());
    for (size_t index = 0; index < is_preserved.size(); ++index) {
        const source::MeshInstance& instance = output.model.instances[index];
        std::optional<uint32_t>& mesh_node = layout.mesh_nodes[index];
        if (is_preserved[index] || !mesh_node || (!instance.hidden && !instance.hiding_morph)) continue;
        mesh_node = isolate_mesh(*mesh_node, instance.name, tree);
        tree.get_json(*mesh_node)["extensions"][gltf::visibility_extension]["visible"] = !is_hidden_at_rest(instance);
        layout.has_local_visibility[index] = true;
        layout.reset_visibility_nodes.insert(*mesh_node);
    }
}

source::Curve<double> to_visibility_curve(const source::Curve<double>& hiding_weight) {
    const auto get_visibility = [&](double seconds, source::Side side) {
        return hiding_weight.evaluate(seconds, side) < hiding_threshold ? 1.0 : 0.0;
    };
    const std::vector<double>& times = hiding_weight.times;
    source::Curve<double> visibility{.interpolation = source::Interpolation::step};
    visibility.add(std::min(times.front(), 0.0), get_visibility(times.front(), source::Side::before));

    // A cubic may cross the threshold up to three times between two keys.
    const int segment_count = hiding_weight.interpolation == source::Interpolation::cubic ? 32 : 1;
    for (size_t key = 0; key < times.size(); ++key) {
        const double first_value = get_visibility(times[key], source::Side::after);
        if (first_value != visibility.values.back()) visibility.add(times[key], first_value);
        if (key + 1 == times.size() || times[key] == times[key + 1]) continue;
        for (int segment = 0; segment < segment_count; ++segment) {
            const double from = std::lerp(times[key], times[key + 1], static_cast<double>(segment) / segment_count);
            const double to = std::lerp(times[key], times[key + 1], static_cast<double>(segment + 1) / segment_count);
            const double value = get_visibility(to, source::Side::before);
            if (value != visibility.values.back())
                visibility.add(find_threshold_crossing(hiding_weight, from, to), value);
        }
    }
    return visibility;
}

}  // namespace kineo::formats::glb
