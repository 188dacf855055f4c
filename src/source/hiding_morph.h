#pragma once

#include <map>
#include <utility>

#include "kineo/source/model.h"

namespace kineo::source {

/// Gives `instance` a hiding morph whose default weight preserves its visibility, and returns the morph's index.
/// Instances of one mesh share the morph: `morph_indices_by_mesh` holds those added so far.
inline uint32_t add_hiding_morph(MeshInstance& instance, std::map<uint32_t, uint32_t>& morph_indices_by_mesh,
                                 Model& model) {
    std::vector<Morph>& morphs = model.meshes[instance.mesh].morphs;
    const auto [entry, is_new] = morph_indices_by_mesh.try_emplace(instance.mesh, static_cast<uint32_t>(morphs.size()));
    if (is_new) morphs.push_back({.name = "hidden"});
    instance.morph_weights.resize(morphs.size());
    instance.morph_weights[entry->second] = std::exchange(instance.hidden, false) ? 1 : 0;
    instance.hiding_morph = entry->second;
    return entry->second;
}

}  // namespace kineo::source
