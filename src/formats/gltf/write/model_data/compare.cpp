#include "formats/gltf/write/model_data/compare.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace kineo::formats::glb {

MorphCurves::MorphCurves(const source::Clip& clip) {
    for (const source::MorphTrack& track : clip.morph_tracks) {
        if (!track.weight.empty()) by_instance_[track.instance][track.morph] = &track.weight;
    }
}

const source::Curve<double>* MorphCurves::find(uint32_t instance, uint32_t morph) const {
    const auto curves = by_instance_.find(instance);
    if (curves == by_instance_.end()) return nullptr;
    const auto curve = curves->second.find(morph);
    return curve == curves->second.end() ? nullptr : curve->second;
}

TargetMorphs find_target_morphs(const source::Model& model) {
    std::set<std::pair<uint32_t, uint32_t>> hiding_morphs;
    for (const source::MeshInstance& instance : model.instances) {
        if (instance.hiding_morph) hiding_morphs.emplace(instance.mesh, *instance.hiding_morph);
    }
    TargetMorphs targets(model.meshes.size());
    for (uint32_t mesh = 0; mesh < targets.size(); ++mesh) {
        for (uint32_t morph = 0; morph < model.meshes[mesh].morphs.size(); ++morph) {
            if (!hiding_morphs.contains({mesh, morph})) targets[mesh].push_back(morph);
        }
    }
    return targets;
}

double get_rest_weight(const source::MeshInstance& instance, uint32_t morph) {
    return morph < instance.morph_weights.size() ? instance.morph_weights[morph] : 0;
}

bool is_same_geometry(const source::Mesh& a, std::span<const uint32_t> a_morphs, const source::Mesh& b,
                      std::span<const uint32_t> b_morphs) {
    const auto tie_arrays = [](const source::Mesh& mesh) {
        return std::tie(mesh.positions, mesh.normals, mesh.tangents, mesh.uvs, mesh.colours, mesh.indices,
                        mesh.influence_ends, mesh.extra_uv_sets, mesh.extra_color_sets, mesh.custom_attributes);
    };
    const auto tie_offsets = [](const source::Morph& morph) {
        return std::tie(morph.vertices, morph.positions, morph.normals, morph.tangents);
    };
    const auto is_same_sub_mesh = [](SubMesh x, SubMesh y) {
        return x.first_index == y.first_index && x.index_count == y.index_count;
    };
    const auto is_same_influence = [](Influence x, Influence y) {
        return x.binding == y.binding && x.weight == y.weight;
    };
    const auto is_same_morph = [&](uint32_t x, uint32_t y) {
        return tie_offsets(a.morphs[x]) == tie_offsets(b.morphs[y]);
    };
    return tie_arrays(a) == tie_arrays(b) && std::ranges::equal(a.sub_meshes, b.sub_meshes, is_same_sub_mesh) &&
           std::ranges::equal(a.influences, b.influences, is_same_influence) &&
           std::ranges::equal(a_morphs, b_morphs, is_same_morph);
}

}  // namespace kineo::formats::glb
