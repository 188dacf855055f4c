#include <algorithm>

#include "cook/mesh/mesh_selection.h"
#include "cook/mesh/morph_names.h"
#include "source/geometry.h"
#include "support/checks.h"

namespace kineo {
namespace {

using cooking::OptionalNodeIndex;

/// Appends the source model's item at `index` to `items` on its first use, and returns its index there.
template <class Item>
uint32_t append_once(const std::vector<Item>& source_items, uint32_t index, std::map<uint32_t, uint32_t>& new_indices,
                     std::vector<Item>& items) {
    const auto [entry, is_new] = new_indices.try_emplace(index, static_cast<uint32_t>(items.size()));
    if (is_new) items.push_back(source_items[index]);
    return entry->second;
}

/// Copies mesh instances of a source model, and all that they refer to, into the character.
class MeshAppender {
public:
    MeshAppender(const cooking::RigComparison& rigs, const cooking::MeshSelection& selection, source::Model& character)
        : rigs_(rigs),
          source_model_(rigs.source_model),
          selection_(selection),
          character_(character),
          node_indices_(cooking::find_replacement_nodes(rigs)),
          inverse_corrections_(node_indices_.size(), glm::dmat4(1)) {
        for (size_t node = 0; node < node_indices_.size(); ++node) {
            if (node_indices_[node]) inverse_corrections_[node] = glm::inverse(selection.corrections[node]);
        }
    }

    void append_meshes() {
        append_nodes();
        const cooking::MorphIndex character_morphs = cooking::index_morphs(character_);
        std::map<cooking::MorphAddress, std::vector<cooking::MorphAddress>> linked_morphs;
        for (const uint32_t index : selection_.instances) {
            append_instance(source_model_.instances[index]);
            link_morphs(character_morphs, linked_morphs);
        }
        for (source::Clip& clip : character_.clips) add_linked_tracks(linked_morphs, clip);
    }

private:
    /// Marks the nodes that the instances are bound to and the character lacks, with their missing ancestors and the
    /// joints below them.
    std::vector<bool> mark_new_nodes() const {
        std::vector<bool> is_new(source_model_.nodes.size());
        for (const uint32_t index : selection_.instances) {
            for (const source::Binding& binding : source_model_.instances[index].bindings) {
                is_new[binding.node] = !node_indices_[binding.node];
            }
        }
        for (size_t node = 0; node < is_new.size(); ++node) {
            const OptionalNodeIndex parent = source_model_.nodes[node].parent;
            const bool is_joint = source_model_.nodes[node].kind == source::NodeKind::joint;
            if (is_joint && parent && is_new[*parent] && !node_indices_[node]) is_new[node] = true;
        }
        for (size_t node = is_new.size(); node-- > 0;) {
            const OptionalNodeIndex parent = source_model_.nodes[node].parent;
            if (is_new[node] && parent && !node_indices_[*parent]) is_new[*parent] = true;
        }
        return is_new;
    }

    void append_nodes() {
        const std::vector<bool> is_new = mark_new_nodes();
        const auto new_count = static_cast<size_t>(std::ranges::count(is_new, true));
        check_limit(character_.nodes.size() + new_count, limits::max_node_count, "nodes");
        for (size_t index = 0; index < is_new.size(); ++index) {
            if (!is_new[index]) continue;
            source::Node node = source_model_.nodes[index];
            node.rest = rigs_.source_bind.pose.local[index];
            node.source_index.reset();
            if (node.parent) {
                node.rest =
                    source::decompose_matrix(inverse_corrections_[*node.parent] * node.rest.to_matrix(), node.rest);
                node.parent = node_indices_[*node.parent];
            }
            node_indices_[index] = static_cast<uint32_t>(character_.nodes.size());
            character_.nodes.push_back(std::move(node));
        }
    }

    uint32_t append_material(uint32_t index) {
        const bool is_new = !material_indices_.contains(index);
        const uint32_t new_index = append_once(source_model_.materials, index, material_indices_, character_.materials);
        for (const auto member : material_maps) {
            std::optional<TextureBinding>& texture_binding = character_.materials[new_index].*member;
            if (is_new && texture_binding)
                texture_binding->texture = append_once(source_model_.textures, texture_binding->texture,
                                                       texture_indices_, character_.textures);
        }
        return new_index;
    }

    void append_instance(source::MeshInstance instance) {
        instance.mesh = append_once(source_model_.meshes, instance.mesh, mesh_indices_, character_.meshes);
        for (std::optional<uint32_t>& material : instance.materials) {
            if (material) material = append_material(*material);
        }
        for (source::Binding& binding : instance.bindings) {
            binding = {*node_indices_[binding.node], inverse_corrections_[binding.node] * binding.inverse_bind};
        }
        character_.instances.push_back(std::move(instance));
    }

    /// Makes each morph of the last instance follow the character's first morph of the same name.
    void link_morphs(const cooking::MorphIndex& character_morphs,
                     std::map<cooking::MorphAddress, std::vector<cooking::MorphAddress>>& linked_morphs) {
        const auto instance_index = static_cast<uint32_t>(character_.instances.size() - 1);
        source::MeshInstance& instance = character_.instances.back();
        const size_t morph_count = character_.meshes[instance.mesh].morphs.size();
        for (uint32_t morph = 0; morph < morph_count; ++morph) {
            const cooking::MorphName name = cooking::get_morph_name(character_, {instance_index, morph});
            const auto driving_morphs = character_morphs.find(name);
            if (name.is_visibility || driving_morphs == character_morphs.end()) continue;
            const cooking::MorphAddress driving_morph = driving_morphs->second.front();
            linked_morphs[driving_morph].emplace_back(instance_index, morph);
            const std::vector<double>& weights = character_.instances[driving_morph.first].morph_weights;
            instance.morph_weights.resize(morph_count);
            instance.morph_weights[morph] = driving_morph.second < weights.size() ? weights[driving_morph.second] : 0;
        }
    }

    static void add_linked_tracks(
        const std::map<cooking::MorphAddress, std::vector<cooking::MorphAddress>>& linked_morphs, source::Clip& clip) {
        std::vector<source::MorphTrack> tracks;
        for (const source::MorphTrack& track : clip.morph_tracks) {
            const auto match = linked_morphs.find({track.instance, track.morph});
            if (match == linked_morphs.end()) continue;
            for (const auto& [instance, morph] : match->second) tracks.push_back({instance, morph, track.weight});
        }
        std::ranges::move(tracks, std::back_inserter(clip.morph_tracks));
    }

    const cooking::RigComparison& rigs_;
    const source::Model& source_model_;
    const cooking::MeshSelection& selection_;
    source::Model& character_;
    /// For each node of the source model, its index in the character.
    std::vector<OptionalNodeIndex> node_indices_;
    std::vector<glm::dmat4> inverse_corrections_;
    /// From indices in the source model to those in the character.
    std::map<uint32_t, uint32_t> mesh_indices_;
    std::map<uint32_t, uint32_t> material_indices_;
    std::map<uint32_t, uint32_t> texture_indices_;
};

}  // namespace

Result<void> merge_meshes(source::Model& character, const source::Model& source_model, const JointMap& joint_map) {
    return catch_to_result([&] {
        if (source_model.instances.empty()) return;
        const cooking::RigComparison rigs(source_model, character, joint_map);
        const cooking::MeshSelection selection = cooking::select_meshes(rigs);
        MeshAppender(rigs, selection, character).append_meshes();
        character.warnings.insert(character.warnings.end(), selection.warnings.begin(), selection.warnings.end());
    });
}

}  // namespace kineo
