#include <algorithm>

#include "formats/gltf/instances.h"
#include "formats/gltf/matrix.h"
#include "formats/gltf/write/meshes.h"
#include "formats/gltf/write/skins.h"
#include "formats/gltf/write/visibility.h"
#include "support/error.h"

namespace kineo::formats::glb {
namespace {

void erase_mesh(Json& node) {
    for (const char* key : {"mesh", "skin", "weights"}) node.erase(key);
    erase_extension(node, gltf::instancing_extension);
}

std::vector<double> get_rest_weights(const source::MeshInstance& instance, const TargetMorphs& target_morphs) {
    std::vector<double> weights;
    weights.reserve(target_morphs[instance.mesh].size());
    for (const uint32_t morph : target_morphs[instance.mesh]) weights.push_back(get_rest_weight(instance, morph));
    return weights;
}

/// Assigns each mesh instance a node for its mesh, skin and weights.
class InstanceWriter {
public:
    InstanceWriter(ExportContext& output, NodeTree& tree, SceneLayout& layout)
        : output_(output),
          model_(output.model),
          tree_(tree),
          layout_(layout),
          meshes_(output),
          roles_(model_.instances.size(), InstanceRole::needs_mesh_node),
          morph_curves_(model_.instances.size()) {
        for (size_t index = 0; index < model_.nodes.size(); ++index) {
            const source::Node& node = model_.nodes[index];
            const bool is_at_origin = !node.parent && node.rest.to_matrix() == glm::dmat4(1);
            if (node.kind == source::NodeKind::object && is_at_origin)
                root_objects_.emplace(node.name, layout.nodes[index]);
        }
        for (size_t clip = 0; clip < model_.clips.size(); ++clip) {
            for (const source::MorphTrack& track : model_.clips[clip].morph_tracks) {
                morph_curves_[track.instance][{clip, track.morph}] = &track.weight;
            }
        }
        if (const SourceFile* base = output.source_files.get_base()) assign_original_mesh_nodes(*base);
    }

    /// Writes instance `index`, and returns its node.
    std::optional<uint32_t> add(size_t index) {
        if (roles_[index] == InstanceRole::extra_copy) return std::nullopt;
        const source::MeshInstance& instance = model_.instances[index];
        const bool keeps_mesh_node = roles_[index] == InstanceRole::keeps_mesh_node;
        const PreservedParts preserved = find_preserved_parts(instance, keeps_mesh_node);
        const std::optional<uint32_t> mesh = meshes_.add(instance, preserved.primitives);
        if (!mesh) {
            if (keeps_mesh_node) erase_mesh(tree_.get_json(instance.origin.index));
            return std::nullopt;
        }

        const uint32_t mesh_node = keeps_mesh_node ? instance.origin.index : add_mesh_node(instance);
        tree_.get_json(mesh_node)["mesh"] = *mesh;
        write_skin(instance, preserved.skin, mesh_node);
        write_weights_and_name(instance, keeps_mesh_node, tree_.get_json(mesh_node));
        return mesh_node;
    }

private:
    enum class InstanceRole {
        needs_mesh_node,
        /// Stays on the node of the base file that it was read from.
        keeps_mesh_node,
        /// An unchanged copy by EXT_mesh_gpu_instancing, after the first.
        extra_copy,
    };

    struct PreservedParts {
        bool primitives = false;
        bool skin = false;
    };

    bool is_skinned(const source::MeshInstance& instance) const {
        return !model_.meshes[instance.mesh].influences.empty();
    }

    bool has_same_bindings(const source::MeshInstance& instance, const source::MeshInstance& baseline) const {
        const source::Model& original = output_.source_files.get_base()->get_model();
        return std::ranges::equal(
            instance.bindings, baseline.bindings, [&](const source::Binding& a, const source::Binding& b) {
                return layout_.nodes[a.node] == original.nodes[b.node].source_index && a.inverse_bind == b.inverse_bind;
            });
    }

    /// Whether two instances differ in nothing but their bindings.
    bool has_same_instance_state(size_t a, size_t b) const {
        const auto tie_state = [](const source::MeshInstance& instance) {
            return std::tie(instance.mesh, instance.materials, instance.morph_weights, instance.hidden,
                            instance.hiding_morph);
        };
        return tie_state(model_.instances[a]) == tie_state(model_.instances[b]) &&
               std::ranges::equal(morph_curves_[a], morph_curves_[b], [](const auto& x, const auto& y) {
                   return x.first == y.first && is_same_curve(x.second, y.second);
               });
    }

    /// `group` is the instances whose origin is `node` of `base`.
    void assign_original_mesh_node(const SourceFile& base, uint32_t node, std::span<const size_t> group) {
        const source::MeshInstance& first = model_.instances[group[0]];
        if (!base.get_entry("nodes", node).get_extension(gltf::instancing_extension)) {
            const auto& [bound_node, inverse_bind] = first.bindings[0];
            if (is_skinned(first) || (layout_.nodes[bound_node] == node && inverse_bind == glm::dmat4(1)))
                roles_[group[0]] = InstanceRole::keeps_mesh_node;
            return;
        }
        const auto is_unchanged_copy = [&](size_t index, const source::MeshInstance& baseline) {
            return has_same_bindings(model_.instances[index], baseline) && has_same_instance_state(group[0], index);
        };
        if (!std::ranges::equal(group, base.get_instances(first.origin), is_unchanged_copy)) return;
        for (const size_t index : group)
            roles_[index] = index == group[0] ? InstanceRole::keeps_mesh_node : InstanceRole::extra_copy;
    }

    void assign_original_mesh_nodes(const SourceFile& base) {
        std::map<uint32_t, std::vector<size_t>> groups;
        for (size_t index = 0; index < model_.instances.size(); ++index) {
            const source::Origin& origin = model_.instances[index].origin;
            if (base.is_file_of(origin)) groups[origin.index].push_back(index);
        }
        for (uint32_t node = 0; node < base.get_node_mappings().size(); ++node) {
            if (base.get_node_mappings()[node].instance_count == 0 || layout_.removed_nodes.contains(node)) continue;
            const std::vector<size_t>& group = groups[node];
            if (!group.empty()) assign_original_mesh_node(base, node, group);
            if (group.empty() || roles_[group[0]] != InstanceRole::keeps_mesh_node) erase_mesh(tree_.get_json(node));
        }
    }

    PreservedParts find_preserved_parts(const source::MeshInstance& instance, bool keeps_mesh_node) {
        const SourceFile* base = output_.source_files.find_base(instance.origin);
        if (base == nullptr) return {};
        const source::MeshInstance& baseline = base->get_instances(instance.origin)[0];
        const bool was_skinned = !base->get_model().meshes[baseline.mesh].influences.empty();
        const PreservedParts preserved{meshes_.has_original_geometry(instance),
                                       was_skinned && has_same_bindings(instance, baseline)};
        // A primitive without weights is bound to the mesh node, through a last binding that the skin does not list.
        const JsonView skin = base->get_entry("nodes", instance.origin.index)["skin"];
        const bool has_rigid_primitives =
            was_skinned && baseline.bindings.size() > skin.resolve_index("skins")["joints"].size();
        return has_rigid_primitives && !(preserved.primitives && preserved.skin && keeps_mesh_node) ? PreservedParts{}
                                                                                                    : preserved;
    }

    bool has_no_mesh(uint32_t node) const { return !tree_.get_json(node).contains("mesh"); }

    uint32_t add_mesh_node(const source::MeshInstance& instance) {
        if (is_skinned(instance)) {
            // glTF ignores the transform of a skinned mesh's node. Reusing a node keeps a file from growing with each
            // rewrite.
            const auto same_name = root_objects_.find(instance.name);
            const bool can_reuse = same_name != root_objects_.end() && has_no_mesh(same_name->second);
            return can_reuse ? same_name->second : tree_.add_node(instance.name, {});
        }
        const uint32_t node = layout_.nodes[instance.bindings[0].node];
        const glm::dmat4& inverse_bind = instance.bindings[0].inverse_bind;
        if (inverse_bind == glm::dmat4(1) && has_no_mesh(node)) return node;
        const auto [outer, inner] = gltf::factorize_matrix(inverse_bind);
        return tree_.add_node(instance.name, outer ? tree_.add_node(instance.name + " shear", node, *outer) : node,
                              inner);
    }

    void write_skin(const source::MeshInstance& instance, bool preserves_skin, uint32_t mesh_node) {
        tree_.get_json(mesh_node).erase("skin");
        if (!is_skinned(instance)) return;
        const SourceFile* original = output_.source_files.open(instance.origin);
        const JsonView reference =
            original != nullptr ? original->get_entry("nodes", instance.origin.index)["skin"] : JsonView();
        const JsonView baseline = reference.is_reference() ? reference.resolve_index("skins") : JsonView();
        if (preserves_skin) {
            std::vector<uint32_t> joints;
            for (const JsonView& joint : baseline["joints"].get_elements()) joints.push_back(joint.as_index("nodes"));
            tree_.require_common_root(joints);
        }
        const uint32_t skin = preserves_skin ? reference.as_index("skins")
                                             : add_skin(instance.bindings, baseline, layout_, tree_, output_);
        tree_.get_json(mesh_node)["skin"] = skin;
    }

    void write_weights_and_name(const source::MeshInstance& instance, bool keeps_mesh_node, Json& mesh_node) {
        const std::vector<double> weights = get_rest_weights(instance, output_.target_morphs);
        if (keeps_mesh_node) {
            const SourceFile& base = *output_.source_files.get_base();
            const source::MeshInstance& baseline = base.get_instances(instance.origin)[0];
            const bool is_node_renamed = mesh_node.value("name", "") != base.get_node(instance.origin).name;
            if (instance.name != baseline.name && !is_node_renamed) mesh_node["name"] = instance.name;
            if (weights == get_rest_weights(baseline, output_.base_target_morphs)) return;
        } else if (const SourceFile* original = output_.source_files.open(instance.origin)) {
            const JsonView extras = original->get_entry("nodes", instance.origin.index)["extras"];
            if (extras) mesh_node.emplace("extras", to_nlohmann_json(extras));
        }
        mesh_node.erase("weights");
        if (!weights.empty()) mesh_node["weights"] = weights;
    }

    ExportContext& output_;
    const source::Model& model_;
    NodeTree& tree_;
    SceneLayout& layout_;
    MeshWriter meshes_;
    std::vector<InstanceRole> roles_;
    /// For each instance, its curves by clip and morph.
    std::vector<std::map<std::pair<size_t, uint32_t>, const source::Curve<double>*>> morph_curves_;
    std::map<std::string, uint32_t> root_objects_;
};

}  // namespace

SceneLayout add_scene(ExportContext& output) {
    SceneLayout layout;
    NodeTree tree(output, layout);
    InstanceWriter writer(output, tree, layout);
    for (size_t index = 0; index < output.model.instances.size(); ++index) {
        layout.mesh_nodes.push_back(with_context([&] { return writer.add(index); }, "mesh instance \"{}\"",
                                                 output.model.instances[index].name));
    }
    write_visibility(tree, output, layout);
    finish_skins(layout, tree, output);
    tree.finish();
    return layout;
}

}  // namespace kineo::formats::glb
