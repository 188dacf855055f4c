#include "bake/raster/raster_mesh.h"

#include <algorithm>
#include <glm/mat2x2.hpp>

#include "support/error.h"

namespace kineo::bake::raster {

Vec4 TextureMap::sample_texture(const std::array<UvSample, 2>& samples) const {
    // Filtering blurs by about a texel itself, so a footprint of half a pixel's area keeps a small image sharp.
    constexpr float area_bias = 0.5f;
    if (mipmaps == nullptr) return Vec4(1);
    const auto [uv, uv_area] = samples[binding.uv_set];
    const float area_scale = std::abs(glm::determinant(glm::mat2(binding.uv_transform)));
    return mipmaps->sample_texture(binding.sampler, binding.uv_transform * Vec3(uv, 1),
                                   uv_area * area_scale * area_bias);
}

RasterMesh::RasterMesh(const Character& character) {
    for (const BakedMesh& source_mesh : list_baked_meshes(character)) {
        const Mesh& mesh = source_mesh.mesh;
        const auto first_vertex = static_cast<uint32_t>(source_mesh.first_vertex);
        for (uint32_t set = 0; set < uv_sets.size(); ++set) {
            std::vector<Vec2>& uvs = uv_sets[set];
            uvs.insert(uvs.end(), mesh.get_uvs(set).begin(), mesh.get_uvs(set).end());
            uvs.resize(source_mesh.first_vertex + mesh.vertex_count, Vec2(0));
        }
        colors.insert(colors.end(), mesh.colours.begin(), mesh.colours.end());
        colors.resize(uv_sets[0].size(), Vec4(1));
        for (size_t index = 0; index < mesh.sub_meshes.size(); ++index) {
            const SubMesh& range = mesh.sub_meshes[index];
            const auto first_triangle = static_cast<uint32_t>(triangles.size());
            for (uint32_t corner = range.first_index; corner + 2 < range.first_index + range.index_count; corner += 3) {
                const glm::uvec3 corners(mesh.indices[corner], mesh.indices[corner + 1], mesh.indices[corner + 2]);
                triangles.push_back({corners + first_vertex, static_cast<uint32_t>(sub_meshes.size())});
            }
            sub_meshes.push_back({&source_mesh.instance,
                                  make_material(character, character.materials[source_mesh.instance.materials[index]]),
                                  first_triangle, static_cast<uint32_t>(triangles.size())});
        }
    }
    if (!reads_second_uv_set_) uv_sets[1] = {};
}

bool RasterMesh::has_normal_map() const {
    return std::ranges::any_of(sub_meshes,
                               [](const SubMeshRange& range) { return range.material.normal.mipmaps != nullptr; });
}

RasterMaterial RasterMesh::make_material(const Character& character, const Material& material) {
    const auto make_map = [&](const std::optional<TextureBinding>& binding, bool is_srgb) -> TextureMap {
        if (!binding || character.textures[binding->texture].empty()) return {};
        const std::pair key(binding->texture, is_srgb);
        if (!textures_.contains(key)) {
            textures_.try_emplace(key, value_or_throw(character.textures[binding->texture].image()), is_srgb);
        }
        reads_second_uv_set_ = reads_second_uv_set_ || binding->uv_set != 0;
        return {&textures_.at(key), *binding};
    };
    return {.source = &material,
            .color = make_map(material.colour_map, true),
            .metallic_roughness = make_map(material.metallic_roughness_map, false),
            .normal = make_map(material.normal_map, false),
            .occlusion = make_map(material.occlusion_map, false),
            .emissive = make_map(material.emissive_map, true)};
}

}  // namespace kineo::bake::raster
