#pragma once

#include "render/crowd/crowd_rig.h"
#include "render/crowd/records.h"

namespace kineo::render {

/// The poses of a crowd's impostors. Each clip has as many as its fastest vertex needs, within a total budget.
struct ImpostorFrames {
    /// `texel` is the width of an impostor's, in metres.
    ImpostorFrames(const CrowdRig& rig, float texel);

    size_t get_frame_count() const { return clips.back().first_frame + clips.back().interval_count + 1; }
    /// Returns a sphere (centre and radius) that contains every layer in every frame, padded for the poses between
    /// frames.
    Vec4 compute_bounding_sphere() const;

    std::vector<ClipRecord> clips;
    /// Each frame's skinning matrices in turn.
    std::vector<Mat3x4> palettes;
    /// For each layer, its box in each frame.
    std::vector<std::vector<Bounds>> boxes;
};

}  // namespace kineo::render
