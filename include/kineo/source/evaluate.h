#pragma once

#include <vector>

#include "kineo/source/model.h"

// The double-precision reference evaluator of a model. Compression error is measured against it, and tests compare the
// runtime with it. It allocates and is slow, so games play cooked characters. Each function requires a model that
// passes `validate`.
namespace kineo::source {

/// The local transforms and morph weights of a `Model` at one time.
struct Pose {
    /// The transform of each node, relative to its parent.
    std::vector<Transform> local;
    /// For each mesh instance, the weight of each morph of its mesh.
    std::vector<std::vector<double>> morph_weights;
};

/// Returns the pose of `model` without any clip: each node's `rest` and each instance's `morph_weights`.
Pose make_rest_pose(const Model& model);

/// Overwrites the parts of `pose` that `clip` animates with their values at `seconds`, which is clamped to the clip's
/// duration. `side` selects the value at a discontinuity.
void apply_clip(const Clip& clip, double seconds, Pose& pose, Side side = Side::after);

/// Returns the rest pose of `model` with `clip` applied at `seconds`, which is clamped to the clip's duration.
Pose evaluate_pose(const Model& model, const Clip& clip, double seconds);

/// Returns the matrix from node space to model space for each node of `model` in `pose`.
std::vector<glm::dmat4> compute_world_matrices(const Model& model, const Pose& pose);

/// Whether the mesh instance with index `instance` is drawn in `pose`.
bool is_visible(const Model& model, size_t instance, const Pose& pose);

/// Returns the model-space vertex positions of the mesh instance with index `instance`, in metres, morphed and then
/// skinned. `world` must be `compute_world_matrices(model, pose)`.
std::vector<glm::dvec3> compute_deformed_positions(const Model& model, size_t instance, const Pose& pose,
                                                   std::span<const glm::dmat4> world);

}  // namespace kineo::source
