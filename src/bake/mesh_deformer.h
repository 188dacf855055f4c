#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kineo/bake/plan.h"

namespace kineo::bake {

/// A mesh instance that has triangles.
struct BakedMesh {
    const MeshInstance& instance;
    const Mesh& mesh;
    /// As `compute_rest_placements` gives it.
    Mat3x4 placement;
    /// An index into the concatenated vertices of all baked meshes.
    size_t first_vertex;

    const std::string& get_name() const { return instance.name.empty() ? mesh.name : instance.name; }
};

/// Returns the mesh instances that have triangles. The result borrows `character`.
std::vector<BakedMesh> list_baked_meshes(const Character& character);

/// Deforms a character's baked meshes into model space, as the renderer would. It borrows the character, and each
/// thread needs its own. A mesh that the pose hides collapses to its center, with zero normals, which a texture can
/// store.
class MeshDeformer {
public:
    MeshDeformer(const Character& character, const std::optional<Effect>& effect);

    /// `seconds` is the effect's time.
    void deform_pose(const Pose& pose, double seconds);
    void deform_pose(const PlannedClip& clip, double frame) {
        deform_pose(clip.sample_pose(character_.skeleton, frame), clip.get_frame_time(frame));
    }

    /// Deforms the meshes by the given skinning matrices and morph weights, without changing those of the last pose.
    void deform_meshes(std::span<const Mat3x4> matrices, std::span<const float> morph_weights);
    /// Makes later poses compute tangents too.
    void enable_tangents() { tangents_.resize(positions_.size(), Vec4(0)); }

    const std::vector<Vec3>& get_positions() const { return positions_; }
    const std::vector<Vec3>& get_normals() const { return normals_; }
    /// Empty without `enable_tangents`. They are zero for a mesh without tangents.
    const std::vector<Vec4>& get_tangents() const { return tangents_; }
    const std::vector<float>& get_morph_weights() const { return morph_weights_; }
    bool has_effect() const { return effect_.has_value(); }
    const std::vector<BakedMesh>& get_meshes() const { return meshes_; }
    bool is_mesh_visible(const BakedMesh& baked_mesh) const { return is_visible(baked_mesh.instance, morph_weights_); }
    /// The skinning matrices.
    std::span<const Mat3x4> get_matrices() const { return matrices_; }
    Bounds compute_bounds() const;

private:
    /// Returns the mesh with its bind pose displaced by the effect.
    Mesh apply_effect(const BakedMesh& baked_mesh);

    const Character& character_;
    std::vector<BakedMesh> meshes_;
    std::optional<EffectState> effect_;
    /// One a vertex, if there is an effect.
    std::vector<EffectPoint> rest_points_;
    ModelPose model_;
    std::vector<Mat3x4> matrices_;
    std::vector<Vec3> positions_;
    std::vector<Vec3> normals_;
    std::vector<Vec4> tangents_;
    std::vector<float> morph_weights_;
};

}  // namespace kineo::bake
