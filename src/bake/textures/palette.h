#pragma once

#include <set>

#include "bake/mesh_deformer.h"
#include "bake/sidecar.h"

namespace kineo::bake {

/// The bones of a bone texture: first the skeleton's, and then any other matrices that move vertices.
///
/// A mesh's own space may be in centimetres, on its side or a prop's. So the baked mesh is placed where it rests in the
/// model, and each bone's matrix first undoes that. A mesh with animated visibility has bones of its own, whose scale
/// is 0 while it is hidden.
class Palette {
public:
    static constexpr size_t texels_per_bone = 3;

    Palette(const Character& character, std::span<const BakedMesh> meshes);

    size_t size() const { return bones_.size(); }
    /// Returns the matrix from the space of mesh `mesh` to that of the baked mesh.
    const Mat3x4& get_placement(size_t mesh) const { return placements_[meshes_[mesh].placement]; }
    /// The bone of one of the mesh's bindings that has weight.
    uint32_t get_bone_index(size_t mesh, uint32_t binding) const { return meshes_[mesh].bones[binding]; }
    /// Returns the matrix that the texture stores for `bone` in the pose of `deformer`.
    Mat3x4 compute_matrix(size_t bone, const MeshDeformer& deformer) const;

    /// Each bone's `name`, and its `socket`: from a prop's space to the baked mesh's.
    Sidecar describe(const Character& character) const;

private:
    struct Bone {
        /// Among the skinning matrices.
        uint32_t matrix = 0;
        size_t placement = 0;
        /// The index of the only mesh that uses the bone, if the visibility of that mesh is animated.
        std::optional<size_t> hideable_mesh;
    };
    struct MeshBones {
        size_t placement = 0;
        std::vector<uint32_t> bones;
    };

    /// Adds `baked_mesh`, which has animated visibility, with a new bone for each of its `bindings`.
    void add_hideable_mesh(const BakedMesh& baked_mesh, const std::set<uint32_t>& bindings);

    /// The first is the identity, for bones that move no vertex.
    std::vector<Mat3x4> placements_{1};
    std::vector<glm::dmat4> inverse_placements_;
    std::vector<Bone> bones_;
    std::vector<MeshBones> meshes_;
};

}  // namespace kineo::bake
