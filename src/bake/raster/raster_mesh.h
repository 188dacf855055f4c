#pragma once

#include <array>
#include <map>

#include "bake/mesh_deformer.h"
#include "bake/raster/mipmaps.h"

namespace kineo::bake::raster {

/// The texture coordinates of a pixel in one UV set.
struct UvSample {
    Vec2 uv{0};
    /// The area of the pixel in UV space.
    float area = 0;
};

/// One of a material's maps, which is white if the material lacks it.
struct TextureMap {
    const Mipmaps* mipmaps = nullptr;
    TextureBinding binding;

    /// `samples` has an entry for each UV set.
    Vec4 sample_texture(const std::array<UvSample, 2>& samples) const;
};

/// A material with its textures ready to read.
struct RasterMaterial {
    const Material* source = nullptr;
    TextureMap color, metallic_roughness, normal, occlusion, emissive;
};

/// The pose-independent triangles and materials of a character, with the vertex indices of `Poser`. It borrows the
/// character, and threads may share it.
class RasterMesh {
public:
    /// A sub-mesh.
    struct SubMeshRange {
        const MeshInstance* instance = nullptr;
        RasterMaterial material;
        uint32_t first_triangle = 0, end_triangle = 0;
    };
    struct Triangle {
        glm::uvec3 corners;
        uint32_t sub_mesh_index;
    };

    explicit RasterMesh(const Character& character);
    RasterMesh(const RasterMesh&) = delete;
    RasterMesh& operator=(const RasterMesh&) = delete;

    bool has_normal_map() const;

    std::vector<SubMeshRange> sub_meshes;
    std::vector<Triangle> triangles;
    /// Indexed by `TextureMap::binding.uv_set`. The second is empty if no map reads it.
    std::array<std::vector<Vec2>, 2> uv_sets;
    std::vector<Vec4> colors;

private:
    RasterMaterial make_material(const Character& character, const Material& material);

    /// By texture, and whether it is read as a colour.
    std::map<std::pair<uint32_t, bool>, Mipmaps> textures_;
    bool reads_second_uv_set_ = false;
};

}  // namespace kineo::bake::raster
