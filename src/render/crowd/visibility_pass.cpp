#include "render/crowd/visibility_pass.h"

#include <algorithm>

#include "render/shaders.h"

namespace kineo::render {
namespace {

/// The `Constants` of shaders/crowd/crowd_visibility.comp.
struct VisibilityConstants {
    vk::DeviceAddress jobs, job_count, palettes, first_matrices, first_toggles, toggles;
    uint32_t max_job_count, matrix_count, track_count, clip_count;
};

constexpr uint32_t visibility_group_size = 128;
/// Groups loop over the jobs, so any count is enough.
constexpr uint32_t max_visibility_group_count = 1024;

}  // namespace

VisibilityPass::VisibilityPass(const gpu::TransferContext& transfer, std::span<const VisibilityTrack> tracks,
                               gpu::Arena& arena)
    : layout_(transfer.device, vk::ShaderStageFlagBits::eCompute, {}, sizeof(VisibilityConstants)),
      pipeline_(gpu::make_compute_pipeline(transfer.device, layout_, shaders::crowd_visibility_comp)),
      track_count_(gpu::get_count(tracks)),
      clip_count_(gpu::get_count(tracks.front().toggles)) {
    std::vector<uint32_t> first_matrices{tracks.front().first_matrix};
    std::vector<uint32_t> first_toggles{0};
    std::vector<float> toggles;
    for (const VisibilityTrack& track : tracks) {
        first_matrices.push_back(track.first_matrix + track.matrix_count);
        for (const std::vector<float>& times : track.toggles) {
            toggles.insert(toggles.end(), times.begin(), times.end());
            first_toggles.push_back(gpu::get_count(toggles));
        }
    }
    first_matrices_ = transfer.upload<uint32_t>(first_matrices, arena).address;
    first_toggles_ = transfer.upload<uint32_t>(first_toggles, arena).address;
    toggles_ = transfer.upload<float>(toggles, arena).address;
}

void VisibilityPass::record_pass(const gpu::CommandBuffer& commands, const PoseBatch& batch,
                                 uint32_t matrix_count) const {
    const gpu::MemoryAccess writes{vk::PipelineStageFlagBits2::eComputeShader, vk::AccessFlagBits2::eShaderWrite};
    gpu::record_memory_barrier(commands, writes, writes);
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline_);
    layout_.push_constants(
        commands, VisibilityConstants{batch.jobs, batch.job_count, batch.palettes, first_matrices_, first_toggles_,
                                      toggles_, batch.max_job_count, matrix_count, track_count_, clip_count_});
    const uint32_t group_count = (batch.max_job_count + visibility_group_size - 1) / visibility_group_size;
    commands.dispatch(std::min(group_count, max_visibility_group_count), 1, 1);
}

}  // namespace kineo::render
