#include "formats/gltf/write/material_origins.h"

#include <algorithm>
#include <tuple>

namespace kineo::formats::glb {
namespace {

bool is_same_material(const Material& material, const SourceFile& original, uint32_t index,
                      const TextureWriter& textures) {
    const auto tie_values = [](const Material& m) {
        return std::tie(m.name, m.colour, m.metallic, m.roughness, m.emissive, m.normal_scale, m.occlusion_strength,
                        m.alpha_mode, m.alpha_cutoff, m.two_sided, m.unlit);
    };
    const Material& baseline = original.get_model().materials[index];
    return tie_values(material) == tie_values(baseline) && std::ranges::all_of(material_maps, [&](auto member) {
               return is_same_map(material.*member, original, baseline.*member, textures);
           });
}

void match_merged_materials(ExportContext& output, std::span<MaterialOrigin> origins) {
    for (const source::MeshInstance& instance : output.model.instances) {
        SourceFile* original = output.source_files.open(instance.origin);
        if (original == nullptr || original == output.source_files.get_base()) continue;
        const auto& baseline = original->get_instances(instance.origin)[0].materials;
        for (size_t slot = 0; slot < std::min(instance.materials.size(), baseline.size()); ++slot) {
            if (!instance.materials[slot] || !baseline[slot]) continue;
            const uint32_t index = *instance.materials[slot];
            const bool has_same_name =
                output.model.materials[index].name == original->get_model().materials[*baseline[slot]].name;
            if (has_same_name && origins[index].original == nullptr) origins[index] = {original, *baseline[slot]};
        }
    }
}

/// Pairs the model's materials with the base file's, in passes of decreasing certainty.
class BaseMaterialMatcher {
public:
    BaseMaterialMatcher(SourceFile* base, std::span<MaterialOrigin> origins) : base_(base), origins_(origins) {
        const size_t count = base != nullptr ? base->get_model().materials.size() : 0;
        for (uint32_t index = 0; index < count; ++index) unmatched_.insert(unmatched_.end(), index);
    }

    const std::set<uint32_t>& get_unmatched() const { return unmatched_; }

    /// `is_match` takes the index of a material in the model and of one in the base file.
    template <class IsMatch>
    void match_same_index(const IsMatch& is_match) {
        for (uint32_t index = 0; index < origins_.size(); ++index) {
            if (origins_[index].original == nullptr && unmatched_.contains(index) && is_match(index, index))
                assign(index, index);
        }
    }

    template <class IsMatch>
    void match_any_index(const IsMatch& is_match) {
        for (uint32_t index = 0; index < origins_.size(); ++index) {
            if (origins_[index].original != nullptr) continue;
            const auto found = std::ranges::find_if(unmatched_, [&](uint32_t other) { return is_match(index, other); });
            if (found != unmatched_.end()) assign(index, *found);
        }
    }

private:
    void assign(uint32_t index, uint32_t base_index) {
        origins_[index] = {base_, base_index};
        unmatched_.erase(base_index);
    }

    SourceFile* base_;
    std::span<MaterialOrigin> origins_;
    std::set<uint32_t> unmatched_;
};

}  // namespace

std::vector<MaterialOrigin> find_material_origins(const TextureWriter& textures, ExportContext& output) {
    const std::vector<Material>& materials = output.model.materials;
    SourceFile* base = output.source_files.get_base();
    std::vector<MaterialOrigin> origins(materials.size());
    const auto has_same_values = [&](uint32_t index, uint32_t base_index) {
        return is_same_material(materials[index], *base, base_index, textures);
    };
    const auto has_same_name = [&](uint32_t index, uint32_t base_index) {
        return !materials[index].name.empty() && materials[index].name == base->get_model().materials[base_index].name;
    };
    // After a removal, equal indices do not identify the same material.
    const auto has_no_removal = [&](uint32_t, uint32_t) {
        return materials.size() >= base->get_model().materials.size();
    };

    BaseMaterialMatcher matcher(base, origins);
    matcher.match_same_index(has_same_values);
    match_merged_materials(output, origins);
    matcher.match_any_index(has_same_values);
    matcher.match_any_index(has_same_name);
    matcher.match_same_index(has_no_removal);
    for (const uint32_t index : matcher.get_unmatched()) output.removable["materials"].insert(index);
    return origins;
}

bool is_same_map(const std::optional<TextureBinding>& map, const SourceFile& original,
                 const std::optional<TextureBinding>& original_map, const TextureWriter& textures) {
    if (!map || !original_map) return !map && !original_map;
    return map->uv_set == original_map->uv_set && map->uv_transform == original_map->uv_transform &&
           textures.has_same_source(*map, original, *original_map);
}

}  // namespace kineo::formats::glb
