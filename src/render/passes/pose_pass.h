#pragma once

#include "gpu/pipeline.h"
#include "render/passes/gpu_animation_data.h"

namespace kineo::render {

/// As in shaders/skinning/pose_job.glsl.
struct PoseJob {
    glm::uvec4 clips{};
    Vec4 seconds{};
    Vec4 weights{1, 0, 0, 0};
};

/// The device addresses of the characters to pose.
struct PoseBatch {
    /// PoseJobs.
    vk::DeviceAddress jobs = 0;
    /// The job count as a uint32_t, which an earlier shader may have written. It is clamped to `max_job_count`.
    vk::DeviceAddress job_count = 0;
    /// Receives the source's `matrix_count` Mat3x4 for each job.
    vk::DeviceAddress palettes = 0;
    uint32_t max_job_count = 0;
};

/// Samples packed clips, blends them and solves the hierarchy in a compute shader, as `to_skinning` does on the CPU.
class PosePass {
public:
    explicit PosePass(const gpu::Device& device);

    /// The caller places the barriers before and after.
    void record_pass(const gpu::CommandBuffer& commands, const GpuAnimationData& source, const PoseBatch& batch) const;

private:
    gpu::ShaderLayout layout_;
    vk::raii::Pipeline pipeline_;
};

}  // namespace kineo::render
