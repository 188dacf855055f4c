#pragma once

#include "scene/playback/material_overrides.h"

namespace kineo::scene {

/// Submits a posed model with the scene's material and morph overrides. A model without a mesh is drawn as bones.
class ModelInstance {
public:
    /// Borrows the model.
    ModelInstance(const ModelObject& model, GpuResourceScope& resources);

    /// Returns the model-space bounds of the pose of `animator`.
    Bounds compute_bounds(Animator& animator);
    /// `scene` then refers to the memory of `animator` and of this object. `seconds` is object time.
    ObjectFrameState submit(render::Scene& scene, Animator& animator, double seconds, const Mat3x4& placement);

private:
    void apply_morph_overrides(Animator& animator) const;
    std::span<const Mat3x4> compute_matrices(Animator& animator);

    const ModelObject* model_;
    /// Null if there are meshes.
    const render::SkeletonDebugMesh* skeleton_mesh_;
    render::ModelId model_id_;
    std::vector<Mat3x4> bone_matrices_;
    /// Separate from the stage's resources, so that reloading the object frees its materials.
    GpuResourceScope material_resources_;
    MaterialOverrides material_overrides_;
};

}  // namespace kineo::scene
