#include <algorithm>

#include "capi/handles.h"
#include "kineo/skeletal/quality.h"

using namespace kineo;
using namespace kineo::capi;

namespace {

struct MeshReference {
    const Character& character;
    const MeshInstance& instance;
    const Mesh& mesh;
};

std::optional<MeshReference> find_mesh(const KineoAsset* asset, uint32_t index) {
    if (!asset->contents->has_item(kineo_meshes, index)) return std::nullopt;
    const Character& character = *asset->contents->character;
    return MeshReference{character, character.instances[index], character.meshes[character.instances[index].mesh]};
}

int32_t get_texture_index(const std::optional<TextureBinding>& binding) {
    return binding ? static_cast<int32_t>(binding->texture) : kineo_no_texture;
}

/// `morph_weights` has one value for each of the character's morphs, or is null for the rest pose.
std::span<const float> get_weights_or_rest(const Character& character, const float* morph_weights) {
    const std::span<const float> rest_weights = character.skeleton.get_rest_pose().morph_weights();
    return morph_weights != nullptr ? std::span(morph_weights, rest_weights.size()) : rest_weights;
}

}  // namespace

bool kineo_asset_mesh(const KineoAsset* asset, uint32_t mesh, KineoMesh* out) {
    const auto reference = find_mesh(asset, mesh);
    if (!reference) return false;
    *out = {reference->mesh.vertex_count, static_cast<uint32_t>(reference->mesh.indices.size()),
            static_cast<uint32_t>(reference->mesh.sub_meshes.size()), reference->mesh.indices.data()};
    return true;
}

bool kineo_asset_mesh_part(const KineoAsset* asset, uint32_t mesh, uint32_t part, KineoMeshPart* out) {
    const auto reference = find_mesh(asset, mesh);
    if (!reference || part >= reference->mesh.sub_meshes.size()) return false;
    const Material& material = reference->character.materials[reference->instance.materials[part]];
    *out = {.first_index = reference->mesh.sub_meshes[part].first_index,
            .index_count = reference->mesh.sub_meshes[part].index_count,
            .colour = {material.colour.r, material.colour.g, material.colour.b, material.colour.a},
            .emissive = {material.emissive.r, material.emissive.g, material.emissive.b},
            .metallic = material.metallic,
            .roughness = material.roughness,
            .colour_map = get_texture_index(material.colour_map),
            .normal_map = get_texture_index(material.normal_map),
            .metallic_roughness_map = get_texture_index(material.metallic_roughness_map),
            .occlusion_map = get_texture_index(material.occlusion_map),
            .emissive_map = get_texture_index(material.emissive_map),
            .alpha_cutoff = material.alpha_mode == AlphaMode::test ? material.alpha_cutoff : 0,
            .blends = material.alpha_mode == AlphaMode::blend,
            .two_sided = material.two_sided};
    return true;
}

bool kineo_asset_vertices(const KineoAsset* asset, uint32_t mesh, KineoVertex* out) {
    const auto reference = find_mesh(asset, mesh);
    if (!reference) return false;
    const Mesh reduced_mesh = with_quality(reference->mesh, Quality::four);
    for (size_t vertex = 0; vertex < reduced_mesh.vertex_count; ++vertex) {
        const Vec3 position = reduced_mesh.position(vertex);
        const Vec3 normal = reduced_mesh.get_normal(vertex);
        const Vec2 uv = reduced_mesh.uvs.empty() ? Vec2(0) : reduced_mesh.uvs[vertex];
        out[vertex] = {{position.x, position.y, position.z}, {normal.x, normal.y, normal.z}, {uv.x, uv.y}};
        const std::vector<Influence> influences = reduced_mesh.influences(vertex);
        for (size_t slot = 0; slot < std::min<size_t>(influences.size(), 4); ++slot) {
            out[vertex].matrices[slot] = reference->instance.matrices[influences[slot].binding];
            out[vertex].weights[slot] = influences[slot].weight;
        }
    }
    return true;
}

bool kineo_get_part_uv_sets(const KineoAsset* asset, uint32_t mesh, uint32_t part, KineoUvSets* out) {
    const auto reference = find_mesh(asset, mesh);
    if (!reference || part >= reference->mesh.sub_meshes.size()) return false;
    const Material& material = reference->character.materials[reference->instance.materials[part]];
    const auto get_uv_set = [](const std::optional<TextureBinding>& map) {
        return static_cast<uint8_t>(map ? map->uv_set : 0);
    };
    *out = {get_uv_set(material.normal_map), get_uv_set(material.metallic_roughness_map),
            get_uv_set(material.occlusion_map), get_uv_set(material.emissive_map)};
    return true;
}

const float* kineo_get_second_uvs(const KineoAsset* asset, uint32_t mesh) {
    const auto reference = find_mesh(asset, mesh);
    if (!reference || reference->mesh.get_uvs(1).empty()) return nullptr;
    return &reference->mesh.get_uvs(1)[0].x;
}

bool kineo_is_mesh_visible(const KineoAsset* asset, uint32_t mesh, const float* morph_weights) {
    const auto reference = find_mesh(asset, mesh);
    return reference && is_visible(reference->instance, get_weights_or_rest(reference->character, morph_weights));
}

uint32_t kineo_asset_matrix_count(const KineoAsset* asset) {
    return asset->contents->character ? static_cast<uint32_t>(asset->contents->character->skin.size()) : 0;
}

bool kineo_deform(const KineoAsset* asset, uint32_t mesh, const KineoMatrix* matrices, const float* morph_weights,
                  float* positions, float* normals) {
    const auto reference = find_mesh(asset, mesh);
    if (!reference || matrices == nullptr) return false;
    const auto as_vectors = [&](float* floats) {
        return std::span(reinterpret_cast<Vec3*>(floats), floats != nullptr ? reference->mesh.vertex_count : 0);
    };
    deform(reference->mesh, reference->instance,
           {reinterpret_as<const Mat3x4>(matrices), reference->character.skin.size()},
           get_weights_or_rest(reference->character, morph_weights), {as_vectors(positions), as_vectors(normals)});
    return true;
}
