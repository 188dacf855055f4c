#include "kineo/skeletal/mesh_attachment.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "kineo/core/name_suggestion.h"
#include "skeletal/packed_clip.h"
#include "skeletal/skin_rebinder.h"

namespace kineo {
namespace {

/// The base character's skinning matrices, followed by those that an attachment needs.
class CombinedSkinBuilder {
public:
    CombinedSkinBuilder(const Character& base_character, const Character& attachment)
        : rebinder_(base_character, attachment) {
        for (size_t joint = 0; joint < base_character.skin.get_joint_count(); ++joint) {
            inverse_binds_.push_back(base_character.skin.entry(joint).inverse_bind);
        }
        for (size_t index = inverse_binds_.size(); index < base_character.skin.size(); ++index) {
            extra_entries_.push_back(base_character.skin.entry(index));
        }
    }

    /// Remaps `instance.matrices` to the combined skin. Files often bind joints that move no vertex; those need no
    /// match.
    Result<void> rebind(const Mesh& mesh, MeshInstance& instance) {
        std::vector<bool> is_used(instance.matrices.size());
        for (const uint32_t binding : mesh.blocks.bindings) is_used[binding] = true;
        for (size_t binding = 0; binding < is_used.size(); ++binding) {
            if (!is_used[binding]) continue;
            const Result<uint32_t> matrix = map_matrix_index(instance.matrices[binding]);
            if (!matrix) return make_error(matrix.error());
            instance.matrices[binding] = *matrix;
        }
        const uint32_t placeholder_matrix =
            mesh.blocks.bindings.empty() ? 0 : instance.matrices[mesh.blocks.bindings[0]];
        for (size_t binding = 0; binding < is_used.size(); ++binding) {
            if (!is_used[binding]) instance.matrices[binding] = placeholder_matrix;
        }
        return {};
    }

    Skin build_skin() const { return Skin(inverse_binds_, extra_entries_); }

private:
    Result<uint32_t> map_matrix_index(uint32_t matrix) {
        if (matrix_index_map_.contains(matrix)) return matrix_index_map_.at(matrix);
        return rebinder_.rebind_entry(matrix).transform([&](const SkinEntry& entry) {
            if (entry.inverse_bind == inverse_binds_[entry.joint]) return matrix_index_map_[matrix] = entry.joint;
            extra_entries_.push_back(entry);
            return matrix_index_map_[matrix] = static_cast<uint32_t>(inverse_binds_.size() + extra_entries_.size() - 1);
        });
    }

    detail::SkinRebinder rebinder_;
    std::vector<Mat3x4> inverse_binds_;
    std::vector<SkinEntry> extra_entries_;
    /// From the attachment's matrix indices to the combined skin's.
    std::map<uint32_t, uint32_t> matrix_index_map_;
};

/// Makes `mesh` use the morph weights of a base instance that has all of its morph names, and returns whether there is
/// one. Morphs without vertices, such as hiding morphs, need no match.
bool link_morphs(const Character& base_character, Mesh& mesh, MeshInstance& instance) {
    if (mesh.blocks.morphs.empty()) return false;
    std::vector<bool> has_vertices(mesh.morph_names.size());
    for (const uint32_t morph : mesh.blocks.morphs) has_vertices[morph] = true;
    for (const MeshInstance& base_instance : base_character.instances) {
        const std::vector<std::string>& names = base_character.meshes[base_instance.mesh].morph_names;
        std::vector<uint32_t> new_indices;
        for (const std::string& name : mesh.morph_names) {
            const auto match = std::ranges::find(names, name);
            if (match == names.end() && has_vertices[new_indices.size()]) break;
            new_indices.push_back(static_cast<uint32_t>(match - names.begin()));
        }
        if (new_indices.size() < mesh.morph_names.size()) continue;
        std::vector<uint32_t> morphs;
        for (const uint32_t morph : mesh.blocks.morphs) morphs.push_back(new_indices[morph]);
        mesh.blocks.morphs = std::move(morphs);
        mesh.morph_names = names;
        instance.first_morph = base_instance.first_morph;
        return true;
    }
    return false;
}

/// Appends morphs to `character`, which its clips leave at these `weights`.
void append_morphs(std::span<const float> weights, Character& character) {
    const Pose& old_rest = character.skeleton.get_rest_pose();
    Pose rest(old_rest.get_joint_count(), old_rest.morph_weights().size() + weights.size());
    std::ranges::copy(old_rest.get_blocks(), rest.get_blocks().begin());
    std::ranges::copy(weights, std::ranges::copy(old_rest.morph_weights(), rest.morph_weights().begin()).out);
    const size_t extra_group_count = rest.get_weight_blocks().size() - old_rest.get_weight_blocks().size();

    const std::span<const Joint> joints = character.skeleton.get_joints();
    character.skeleton = Skeleton({joints.begin(), joints.end()}, std::move(rest));
    for (Clip& clip : character.clips) {
        detail::PackedClip packed = clip.get_packed();
        std::vector<detail::TrackGroup> groups(packed.groups.begin(), packed.groups.end());
        groups.resize(groups.size() + extra_group_count);
        packed.groups = std::move(groups);
        packed.rest = character.skeleton.get_shared_rest_pose();
        clip = Clip(std::move(packed));
    }
}

void append_materials(const Character& attachment, Character& character) {
    for (Material material : attachment.materials) {
        for (const auto member : material_maps) {
            if (std::optional<TextureBinding>& map = material.*member)
                map->texture += static_cast<uint32_t>(character.textures.size());
        }
        character.materials.push_back(std::move(material));
    }
    character.textures.insert(character.textures.end(), attachment.textures.begin(), attachment.textures.end());
}

/// Drops the items that no index names, and renumbers the indices.
template <class Item>
void remove_unreferenced(std::span<uint32_t* const> indices, std::vector<Item>& items) {
    std::map<uint32_t, uint32_t> new_indices;
    for (const uint32_t* index : indices) new_indices[*index] = 0;
    std::vector<Item> referenced_items;
    for (auto& [old_index, new_index] : new_indices) {
        new_index = static_cast<uint32_t>(referenced_items.size());
        referenced_items.push_back(std::move(items[old_index]));
    }
    for (uint32_t* index : indices) *index = new_indices.at(*index);
    items = std::move(referenced_items);
}

Character remove_unused_assets(Character character) {
    std::vector<uint32_t*> meshes;
    std::vector<uint32_t*> materials;
    for (MeshInstance& instance : character.instances) {
        meshes.push_back(&instance.mesh);
        for (uint32_t& material : instance.materials) materials.push_back(&material);
    }
    remove_unreferenced(meshes, character.meshes);
    remove_unreferenced(materials, character.materials);
    return character;
}

}  // namespace

Result<Character> wear(const Character& base_character, const Character& attachment) {
    if (attachment.instances.empty()) return make_error(ErrorCode::invalid_argument, "the attachment has no mesh");
    Character combined = base_character;
    combined.meshes.insert(combined.meshes.end(), attachment.meshes.begin(), attachment.meshes.end());
    CombinedSkinBuilder skin(base_character, attachment);
    std::vector<float> new_weights;
    // Appends `count` of the attachment's weights, and returns the index of the first in the combined pose.
    const auto append_weights = [&](uint32_t first_index, size_t count) {
        const size_t index = base_character.skeleton.get_rest_pose().morph_weights().size() + new_weights.size();
        const auto weights = attachment.skeleton.get_rest_pose().morph_weights().subspan(first_index, count);
        new_weights.insert(new_weights.end(), weights.begin(), weights.end());
        return static_cast<uint32_t>(index);
    };
    for (MeshInstance instance : attachment.instances) {
        const Mesh& attachment_mesh = attachment.meshes[instance.mesh];
        if (const Result<void> rebind_result = skin.rebind(attachment_mesh, instance); !rebind_result) {
            return make_error(rebind_result.error().with_context(
                fmt::format("mesh \"{}\"", instance.name.empty() ? attachment_mesh.name : instance.name)));
        }
        instance.mesh += static_cast<uint32_t>(base_character.meshes.size());
        for (uint32_t& material : instance.materials)
            material += static_cast<uint32_t>(base_character.materials.size());

        std::optional<uint32_t> remapped_hiding_morph;
        if (Mesh mesh = attachment_mesh; link_morphs(base_character, mesh, instance)) {
            combined.meshes[instance.mesh] = std::move(mesh);
        } else {
            const uint32_t old_first_morph = instance.first_morph;
            instance.first_morph = append_weights(old_first_morph, attachment_mesh.morph_names.size());
            if (instance.hiding_morph &&
                *instance.hiding_morph - old_first_morph < attachment_mesh.morph_names.size()) {
                remapped_hiding_morph = *instance.hiding_morph - old_first_morph + instance.first_morph;
            }
        }
        if (instance.hiding_morph) {
            instance.hiding_morph =
                remapped_hiding_morph ? *remapped_hiding_morph : append_weights(*instance.hiding_morph, 1);
        }
        combined.instances.push_back(std::move(instance));
    }
    combined.skin = skin.build_skin();
    append_materials(attachment, combined);
    if (!new_weights.empty()) append_morphs(new_weights, combined);
    return combined;
}

Result<Character> swap_meshes(const Character& base_character, const Character& replacement) {
    return wear(base_character, replacement).transform([&](Character combined) {
        combined.instances.erase(combined.instances.begin(),
                                 combined.instances.begin() + std::ssize(base_character.instances));
        return remove_unused_assets(std::move(combined));
    });
}

Result<Character> hide_mesh(const Character& character, std::string_view name) {
    Character result = character;
    const auto has_name = [&](const MeshInstance& instance) {
        return instance.name == name || character.meshes[instance.mesh].name == name;
    };
    if (std::erase_if(result.instances, has_name) > 0) return remove_unused_assets(std::move(result));

    std::vector<std::string_view> names;
    for (const MeshInstance& instance : character.instances) {
        names.emplace_back(instance.name.empty() ? character.meshes[instance.mesh].name : instance.name);
    }
    return make_error(make_name_error("mesh", name, names));
}

}  // namespace kineo
