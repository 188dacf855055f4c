#include "render/crowd/crowd_frame.h"

#include <algorithm>

#include "support/error.h"

namespace kineo::render {
namespace {

float compute_max_scale(const Mat3x4& placement) {
    const auto get_axis_scale = [&](Vec3 axis) { return glm::length(placement.transform_direction(axis)); };
    return std::max({get_axis_scale({1, 0, 0}), get_axis_scale({0, 1, 0}), get_axis_scale({0, 0, 1})});
}

/// Returns bounds that contain every member's bounding sphere at any yaw.
Bounds compute_crowd_bounds(const MemberBounds& member_bounds, Vec4 sphere) {
    const float horizontal_radius = std::hypot(sphere.x, sphere.z) + sphere.w;
    const Vec3 min_offset(-horizontal_radius, std::min(sphere.y - sphere.w, 0.0f), -horizontal_radius);
    const Vec3 max_offset(horizontal_radius, std::max(sphere.y + sphere.w, 0.0f), horizontal_radius);
    return {member_bounds.positions.min + min_offset * member_bounds.max_scale,
            member_bounds.positions.max + max_offset * member_bounds.max_scale};
}

}  // namespace

CrowdFrame::CrowdFrame(const GpuCrowd& crowd, const CrowdDraw& draw)
    : crowd_(&crowd), draw_(&draw), uniform_values_(crowd.uniforms), queue_draws_(crowd.commands) {
    if (!draw.poses.empty() && draw.poses.size() != get_member_count()) {
        throw_error(ErrorCode::invalid_argument, "CrowdDraw::poses has {} entries; expected 0 or the member count, {}",
                    draw.poses.size(), get_member_count());
    }
    if (!(draw.detail > 0))
        throw_error(ErrorCode::invalid_argument, "CrowdDraw::detail is {}; expected more than 0", draw.detail);
    MemberBounds member_bounds = draw.poses.empty() ? crowd.member_bounds : MemberBounds();
    crowd.packer.validate_poses(draw.poses, member_bounds);
    bounds_ = compute_crowd_bounds(member_bounds, uniform_values_.sphere).get_transformed(draw.placement);
    uniform_values_.placement = draw.placement;
    uniform_values_.placement_scale = compute_max_scale(draw.placement);
    uniform_values_.time_ticks = to_ticks(draw.seconds);
    uniform_values_.has_poses = draw.poses.empty() ? 0 : 1;
}

void CrowdFrame::record_uploads(const gpu::TransferContext& transfer, std::span<const ViewRecord> views,
                                const SplatTarget& splat_target, gpu::Arena& scratch) {
    if (!draw_->cast_shadows) views = views.first(1);
    std::vector<CommandRecord> commands;
    for (const ViewRecord& view : views) {
        ViewRecord& crowd_view = uniform_values_.views.at(uniform_values_.view_count++) = view;
        crowd_view.detail = std::max(crowd_view.detail * draw_->detail, CrowdDraw::min_detail);
        commands.insert(commands.end(), queue_draws_.begin(), queue_draws_.end());
        std::ranges::transform(queue_draws_, std::back_inserter(commands), CrowdMeshRenderer::make_splat_command);
    }
    const size_t max_mesh_count = uniform_values_.max_mesh_count;
    counters_ = transfer.upload<CounterRecord>(std::array{CounterRecord()}, scratch);
    commands_ = transfer.upload<CommandRecord>(commands, scratch);
    palettes_ = scratch.allocate(max_mesh_count * crowd_->motion->matrix_count * sizeof(Mat3x4));
    uniform_values_.counters = counters_.address;
    uniform_values_.commands = commands_.address;
    uniform_values_.poses = transfer.upload(draw_->poses, scratch).address;
    uniform_values_.lists = scratch
                                .allocate(views.size() * queues_per_view * uniform_values_.lists_per_queue *
                                          max_mesh_count * sizeof(uint32_t))
                                .address;
    uniform_values_.jobs = scratch.allocate(max_mesh_count * sizeof(PoseJob)).address;
    uniform_values_.instances = scratch.allocate(max_mesh_count * sizeof(InstanceRecord)).address;
    uniform_values_.impostor_list = scratch.allocate(get_member_count() * sizeof(glm::uvec2)).address;
    splat_target.write_buffer_addresses(uniform_values_);
    uniforms_ = transfer.upload<CrowdUniforms>({&uniform_values_, 1}, scratch);
}

void CrowdFrame::record_posing(const gpu::CommandBuffer& commands, const PosePass& poses) const {
    const PoseBatch batch{.jobs = uniform_values_.jobs,
                          .job_count = counters_.address + offsetof(CounterRecord, posed_count),
                          .palettes = palettes_.address,
                          .max_job_count = uniform_values_.max_mesh_count};
    poses.record_pass(commands, *crowd_->motion, batch);
    if (crowd_->visibility) crowd_->visibility->record_pass(commands, batch, crowd_->motion->matrix_count);
}

void CrowdFrame::record_meshes(const gpu::CommandBuffer& commands, CrowdMeshRenderer& mesh_renderer, size_t view,
                               MeshPath path) const {
    if (view >= uniform_values_.view_count) return;
    const size_t queue_index = view * queues_per_view + static_cast<size_t>(path);
    const MeshTarget target = view == 0 ? MeshTarget::camera : MeshTarget::shadow;
    MeshBatch batch{.instances = uniform_values_.instances,
                    .palettes = palettes_.address,
                    .matrix_count = crowd_->motion->matrix_count,
                    .is_mirrored = glm::determinant(draw_->placement.to_mat4()) < 0,
                    .view = static_cast<uint32_t>(view)};
    for (batch.level = 0; batch.level <= CrowdModel::max_simplified_count; ++batch.level) {
        for (size_t layer = 0; layer < crowd_->layers.size(); ++layer) {
            const LayerRecord& record = crowd_->layer_records[layer];
            if (batch.level >= record.level_count) continue;
            const size_t command = queue_index * uniform_values_.commands_per_queue + record.first_command +
                                   batch.level * record.sub_mesh_count;
            const size_t list = queue_index * uniform_values_.lists_per_queue + record.first_list + batch.level;
            batch.layer = &crowd_->layers[layer];
            batch.commands = commands_.skip_bytes(command * sizeof(CommandRecord));
            batch.list = uniform_values_.lists + list * uniform_values_.max_mesh_count * sizeof(uint32_t);
            batch.is_tinted = layer == 0;
            if (path == MeshPath::rasterized) mesh_renderer.draw_batch(commands, target, batch);
            if (path == MeshPath::splatted) mesh_renderer.splat_batch(commands, target, batch);
        }
    }
}

void CrowdFrame::record_readback(const gpu::TransferContext& transfer, gpu::Arena& host_arena) {
    host_counters_ = transfer.copy(counters_, host_arena);
    host_commands_ = transfer.copy(commands_, host_arena);
}

void CrowdFrame::accumulate_statistics(CrowdStatistics& statistics) const {
    if (host_counters_.empty()) return;
    const CounterRecord& counters = host_counters_.as_span<const CounterRecord>().front();
    statistics.visible_count += counters.visible_count;
    statistics.impostor_count += counters.impostor_count;
    statistics.posed_count += std::min(counters.posed_count, uniform_values_.max_mesh_count);
    const auto commands = host_commands_.as_span<const CommandRecord>();
    for (size_t index = 0; index < commands.size(); ++index) {
        size_t& triangle_count = index < queues_per_view * queue_draws_.size() ? statistics.triangle_count
                                                                               : statistics.shadow_triangle_count;
        triangle_count +=
            size_t{queue_draws_[index % queue_draws_.size()].indexCount} / 3 * commands[index].instanceCount;
    }
}

}  // namespace kineo::render
