#include "cook/retarget/same_rig_tracks.h"

#include <algorithm>

#include "source/resample.h"

namespace kineo::cooking {
namespace {

template <class T>
void add_constant_key(source::Curve<T>& curve, const T& value, const T& rest) {
    if (curve.empty() && value != rest) curve.add(0, value);
}

void multiply_curve(const glm::dvec3& factor, source::Curve<glm::dvec3>& curve) {
    if (!std::isfinite(glm::length(factor))) return;
    for (std::vector<glm::dvec3>* entries : {&curve.values, &curve.slopes_in, &curve.slopes_out}) {
        for (glm::dvec3& entry : *entries) entry *= factor;
    }
}

/// Makes `track`, which is that of `node` in the source, the track of its matching node.
void adapt_track(const RigComparison& rigs, const BoneDifferences& differences, uint32_t node,
                 source::NodeTrack& track) {
    track.node = *rigs.name_mapping.get_target_nodes()[node];
    const source::Transform& source_rest = rigs.source_model.nodes[node].rest;
    const source::Transform& target_rest = rigs.target_model.nodes[track.node].rest;
    const source::Transform& source_bind = rigs.source_bind.pose.local[node];
    const source::Transform& target_bind = rigs.target_bind.pose.local[track.node];
    add_constant_key(track.translation, source_rest.translation, target_rest.translation);
    add_constant_key(track.rotation, source_rest.rotation, target_rest.rotation);
    if (rigs.has_known_bind(node) && std::ranges::binary_search(differences.displaced, node)) {
        for (glm::dvec3& value : track.translation.values) value += target_bind.translation - source_bind.translation;
    }

    // A constant scale at the top of the hierarchy is the size of the model, and lower down it is part of the pose.
    const bool is_top = !rigs.has_shared_joint_above(node);
    if (!is_top) add_constant_key(track.scale, source_rest.scale, target_rest.scale);
    if ((is_top || rigs.has_known_bind(node)) && std::ranges::binary_search(differences.rescaled, node)) {
        multiply_curve(target_bind.scale / source_bind.scale, track.scale);
    }
}

}  // namespace

std::vector<source::NodeTrack> copy_tracks(const RigComparison& rigs, const source::Clip& clip,
                                           const BoneDifferences& differences) {
    std::vector<source::NodeTrack> source_tracks(rigs.source_model.nodes.size());
    for (const source::NodeTrack& track : clip.node_tracks) source_tracks[track.node] = track;
    std::vector<source::NodeTrack> tracks;
    for (uint32_t node = 0; node < source_tracks.size(); ++node) {
        if (!rigs.name_mapping.get_target_nodes()[node]) continue;
        source::NodeTrack& track = source_tracks[node];
        adapt_track(rigs, differences, node, track);
        if (!track.empty()) tracks.push_back(std::move(track));
    }
    return tracks;
}

std::vector<source::NodeTrack> transfer_tracks(const RigComparison& rigs, const source::Clip& clip,
                                               const AxisCorrections& corrections) {
    const std::vector<OptionalNodeIndex>& sources = rigs.name_mapping.get_source_nodes();
    const auto transfer_pose = [&](const source::Pose& pose, double /*seconds*/) {
        const std::vector<glm::dmat4> world = source::compute_world_matrices(rigs.source_model, pose);
        return source::override_world_matrices(rigs.target_model, source::make_rest_pose(rigs.target_model),
                                               [&](uint32_t node) -> std::optional<glm::dmat4> {
                                                   if (!sources[node]) return {};
                                                   return world[*sources[node]] * corrections[*sources[node]];
                                               });
    };
    return source::resample_tracks(rigs.source_model, clip, rigs.target_model, std::vector<bool>(sources.size(), true),
                                   1e-3, transfer_pose);
}

}  // namespace kineo::cooking
