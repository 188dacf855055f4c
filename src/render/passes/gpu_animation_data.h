#pragma once

#include <span>

#include "gpu/arena.h"
#include "kineo/skeletal/clip.h"
#include "kineo/skeletal/skeleton.h"
#include "kineo/skeletal/skin.h"

namespace kineo::render {

/// A character's clips, skeleton and skin, as shaders/skinning/pose.comp reads them. Frames stay packed as they are.
/// The tables around them are rewritten, because a CPU walks through a clip's tracks whereas an invocation jumps to its
/// own.
struct GpuAnimationData {
    /// The skeleton has a joint, and there is a clip. Morph weights are left out.
    GpuAnimationData(const gpu::TransferContext& transfer, const Skeleton& skeleton, const Skin& skin,
                     std::span<const Clip> clips, gpu::Arena& arena);

    /// The `ClipBuffers` of shaders/skinning/pose_sample.glsl.
    struct ClipBuffers {
        vk::DeviceAddress clips = 0;
        /// For the clips whose samples are not evenly spread.
        vk::DeviceAddress times = 0;
        vk::DeviceAddress segments = 0;
        /// For each segment, where the animated tracks' components lie in a frame: all x, all y, all z.
        vk::DeviceAddress fields = 0;
        vk::DeviceAddress frames = 0;
        /// For each clip, a Vec4 for every joint's rotation, then translation, then scale: its value or, if it is
        /// animated, its steps. A translation's w is the joint's first animated track, and a scale's w has a bit for
        /// each of the three that is animated.
        vk::DeviceAddress tracks = 0;
    };

    ClipBuffers motion;
    /// Row `r` has each joint's ancestor that is 2^r generations up, or ~0.
    vk::DeviceAddress ancestors = 0;
    /// Each skinning matrix's joint.
    vk::DeviceAddress bound_joints = 0;
    /// All first rows, all second rows, all third rows.
    vk::DeviceAddress inverse_binds = 0;
    uint32_t joint_count = 0;
    uint32_t matrix_count = 0;
    uint32_t round_count = 0;
};

}  // namespace kineo::render
