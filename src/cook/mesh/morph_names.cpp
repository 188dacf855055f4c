#include "cook/mesh/morph_names.h"

#include <fmt/format.h>

#include <set>

#include "source/hiding_morph.h"

namespace kineo::cooking {

MorphName get_morph_name(const source::Model& model, MorphAddress address) {
    const source::MeshInstance& instance = model.instances[address.first];
    if (instance.hiding_morph == address.second) return {instance.name, true};
    const std::string& name = model.meshes[instance.mesh].morphs[address.second].name;
    return {name.empty() ? fmt::format("{} {}", instance.name, address.second) : name};
}

MorphIndex index_morphs(const source::Model& model) {
    MorphIndex index;
    for (uint32_t instance = 0; instance < model.instances.size(); ++instance) {
        const size_t morph_count = model.meshes[model.instances[instance].mesh].morphs.size();
        for (uint32_t morph = 0; morph < morph_count; ++morph) {
            index[get_morph_name(model, {instance, morph})].emplace_back(instance, morph);
        }
    }
    return index;
}

std::vector<MorphAddress> plan_hiding_morphs(const source::Model& source_model, const source::Model& character) {
    std::set<std::string> animated_names;
    for (const source::Clip& clip : source_model.clips) {
        for (const source::MorphTrack& track : clip.morph_tracks) {
            const source::MeshInstance& instance = source_model.instances[track.instance];
            if (instance.hiding_morph == track.morph) animated_names.insert(instance.name);
        }
    }
    std::vector<MorphAddress> addresses;
    for (uint32_t index = 0; index < character.instances.size(); ++index) {
        const source::MeshInstance& instance = character.instances[index];
        if (instance.hiding_morph || !animated_names.contains(instance.name)) continue;
        addresses.emplace_back(index, static_cast<uint32_t>(character.meshes[instance.mesh].morphs.size()));
    }
    return addresses;
}

void add_hiding_morphs(const std::vector<MorphAddress>& addresses, source::Model& character) {
    std::map<uint32_t, uint32_t> morph_indices_by_mesh;
    for (const MorphAddress& address : addresses)
        source::add_hiding_morph(character.instances[address.first], morph_indices_by_mesh, character);
}

}  // namespace kineo::cooking
