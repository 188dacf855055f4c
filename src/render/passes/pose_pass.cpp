#include "render/passes/pose_pass.h"

#include <algorithm>

#include "render/shaders.h"

namespace kineo::render {
namespace {

/// The `Batch` block of shaders/skinning/pose.comp.
struct PoseConstants {
    GpuAnimationData::ClipBuffers motion;
    vk::DeviceAddress ancestors, bound_joints, inverse_binds;
    vk::DeviceAddress jobs, job_count, palettes;
    uint32_t max_job_count, joint_count, matrix_count, round_count;
};

constexpr uint32_t pose_group_size = 256;
/// Groups loop over the jobs, so the count need not be known here. This many fill the largest GPUs evenly.
constexpr uint32_t max_pose_group_count = 8192;

}  // namespace

PosePass::PosePass(const gpu::Device& device)
    : layout_(device, vk::ShaderStageFlagBits::eCompute, {}, sizeof(PoseConstants)),
      pipeline_(gpu::make_compute_pipeline(device, layout_, shaders::pose_comp)) {}

void PosePass::record_pass(const gpu::CommandBuffer& commands, const GpuAnimationData& source,
                           const PoseBatch& batch) const {
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline_);
    layout_.push_constants(
        commands, PoseConstants{source.motion, source.ancestors, source.bound_joints, source.inverse_binds, batch.jobs,
                                batch.job_count, batch.palettes, batch.max_job_count, source.joint_count,
                                source.matrix_count, source.round_count});
    const uint32_t jobs_per_group = std::max(pose_group_size / source.joint_count, 1U);
    commands.dispatch(std::min((batch.max_job_count + jobs_per_group - 1) / jobs_per_group, max_pose_group_count), 1,
                      1);
}

}  // namespace kineo::render
