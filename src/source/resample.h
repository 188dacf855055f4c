#pragma once

#include <functional>

#include "kineo/source/evaluate.h"

// Builds new tracks from a function of a clip's poses.
namespace kineo::source {

/// Returns evenly spaced times from the start of `clip` to its end: one per frame, and at least two.
std::vector<double> compute_frame_times(const Clip& clip);

/// Whether the values of `curve` differ by more than an exporter's rounding error.
bool is_animated(const Curve<glm::dvec3>& curve);
bool is_animated(const Curve<glm::dquat>& curve);
/// For each node, whether `clip` changes its local transform.
std::vector<bool> mark_animated_nodes(const Model& model, const Clip& clip);

/// Returns `pose` with each node at the model-space matrix that `get_world_matrix` returns for it, if any.
Pose override_world_matrices(const Model& model, Pose pose,
                             const std::function<std::optional<glm::dmat4>(uint32_t)>& get_world_matrix);

/// Maps a pose of the source model, at `seconds` in a clip, to a pose of the target model.
using PoseMapping = std::function<Pose(Pose pose, double seconds)>;

/// Returns linear tracks that follow `map_pose` of `clip`, for the nodes of `target_model` that `node_mask` selects.
/// Keys are at the clip's frames and discontinuities, and between them where a joint's interpolation error would exceed
/// `tolerance`, in radians or metres. A component that stays at rest gets no curve.
std::vector<NodeTrack> resample_tracks(const Model& source_model, const Clip& clip, const Model& target_model,
                                       const std::vector<bool>& node_mask, double tolerance,
                                       const PoseMapping& map_pose);

}  // namespace kineo::source
