#pragma once

#include "bake/mesh_deformer.h"
#include "kineo/formats/glb_writer.h"

namespace kineo::bake {

/// The .glb of a texture bake: meshes with a character's materials and no skin, each on a node at the origin.
class StaticModel {
public:
    explicit StaticModel(const Character& character);

    /// `shape` has the mesh's positions, normals and perhaps tangents, in model space. `uv_sets` follow its own UVs.
    /// All meshes have equally many. A second UV set that materials read comes after them.
    void add_mesh(const BakedMesh& baked_mesh, source::Mesh shape, formats::UvSets uv_sets);
    std::vector<std::byte> to_glb() const;

private:
    source::Model model_;
    bool has_second_uvs_ = false;
};

}  // namespace kineo::bake
