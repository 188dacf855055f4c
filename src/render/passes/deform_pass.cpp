#include "render/passes/deform_pass.h"

#include "kineo/skeletal/dual_quaternion.h"
#include "render/passes/vertex_dispatch.h"
#include "render/shaders.h"

namespace kineo::render {
namespace {

/// The `DeformJob` block of shaders/skinning/deform.glsl.
struct DeformJob {
    vk::DeviceAddress starts, bind, bindings, weights, morphs, offsets;
    vk::DeviceAddress palette, morph_weights;
    vk::DeviceAddress positions, normals, tangents;
    uint32_t first_vertex, vertex_count, bind_rows, offset_rows;
};

/// Writes the matrix of each of the instance's bindings.
Mirroring write_world_matrices(const MeshInstance& instance, const Object& object, std::span<Mat3x4> output) {
    const glm::mat4 placement = object.placement.to_mat4();
    size_t mirrored_count = 0;
    for (size_t binding = 0; binding < output.size(); ++binding) {
        const glm::mat4 matrix = placement * object.matrices[instance.matrices[binding]].to_mat4();
        if (glm::determinant(glm::dmat3(matrix)) < 0) ++mirrored_count;
        output[binding] = Mat3x4::from(matrix);
    }
    if (mirrored_count == 0) return Mirroring::none;
    return mirrored_count == output.size() ? Mirroring::all : Mirroring::some;
}

/// The `Palette` of shaders/skinning/deform_dual.comp.
gpu::BufferSlice write_dual_quaternion_palette(const MeshInstance& instance, const Object& object,
                                               gpu::Arena& staging) {
    const gpu::BufferSlice palette =
        staging.allocate(sizeof(Mat3x4) + instance.matrices.size() * sizeof(DualQuaternion));
    palette.as_span<Mat3x4>().front() = object.placement;
    std::vector<Mat3x4> matrices;
    matrices.reserve(instance.matrices.size());
    for (const uint32_t matrix : instance.matrices) matrices.push_back(object.matrices[matrix]);
    to_dual_quaternions(matrices,
                        {reinterpret_cast<DualQuaternion*>(palette.mapped + sizeof(Mat3x4)), matrices.size()});
    return palette;
}

bool passes_filter(InstanceFilter filter, const GpuModel& model, const Object& object, size_t instance_index) {
    if (filter == InstanceFilter::all) return true;
    if (!is_visible(model.instances[instance_index], object.morph_weights)) return false;
    return filter == InstanceFilter::visible || object.is_static || !model.is_instance_animated[instance_index];
}

}  // namespace

DeformPass::DeformPass(const gpu::Device& device)
    : layout_(device, vk::ShaderStageFlagBits::eCompute, {}, sizeof(DeformJob)) {}

const vk::raii::Pipeline& DeformPass::get_pipeline(const gpu::Device& device, Blending blending) {
    if (!pipelines_.contains(blending)) {
        const gpu::Spirv shader = blending == Blending::linear ? shaders::deform_comp : shaders::deform_dual_comp;
        pipelines_.emplace(blending, gpu::make_compute_pipeline(device, layout_, shader));
    }
    return pipelines_.at(blending);
}

void DeformPass::record_pass(const gpu::TransferContext& transfer, const GpuModel& model, const Object& object,
                             const VisibilityResult& visibility, InstanceFilter filter, gpu::Arena& scratch,
                             std::vector<DeformedInstance>& output) {
    const gpu::BufferSlice morph_weights = transfer.staging.write(object.morph_weights);
    for (size_t index = 0; index < model.instances.size(); ++index) {
        if (!passes_filter(filter, model, object, index)) continue;
        const MeshInstance& instance = model.instances[index];
        DeformedInstance deformed{.object = &object,
                                  .model = &model,
                                  .instance = &instance,
                                  .visibility = visibility,
                                  .matrices = transfer.staging.allocate(instance.matrices.size() * sizeof(Mat3x4)),
                                  .morph_weights = morph_weights};
        deformed.mirroring = write_world_matrices(instance, object, deformed.matrices.as_span<Mat3x4>());
        record_vertices(transfer, model.meshes[instance.mesh].bind, scratch, deformed);
        output.push_back(deformed);
    }
}

void DeformPass::record_vertices(const gpu::TransferContext& transfer, const gpu::BufferSlice& bind,
                                 gpu::Arena& scratch, DeformedInstance& deformed) {
    const Object& object = *deformed.object;
    const MeshInstance& instance = *deformed.instance;
    const GpuMesh& mesh = deformed.model->meshes[instance.mesh];
    const vk::DeviceSize stream_size = mesh.vertex_count * sizeof(Vec4);
    deformed.positions = scratch.allocate(stream_size);
    deformed.normals = scratch.allocate(stream_size);
    deformed.tangents = scratch.allocate(mesh.has_tangents ? stream_size : 0);

    const Blending blending = object.properties.skinning;
    transfer.commands.bindPipeline(vk::PipelineBindPoint::eCompute, *get_pipeline(transfer.device, blending));
    const MeshWeights& quality_weights = mesh.qualities.at(static_cast<size_t>(object.properties.quality));
    const gpu::BufferSlice palette = blending == Blending::linear
                                         ? deformed.matrices
                                         : write_dual_quaternion_palette(instance, object, transfer.staging);
    const DeformJob job{.starts = quality_weights.starts.address,
                        .bind = bind.address,
                        .bindings = quality_weights.bindings.address,
                        .weights = quality_weights.weights.address,
                        .morphs = mesh.morphs.address,
                        .offsets = mesh.offsets.address,
                        .palette = palette.address,
                        .morph_weights = deformed.morph_weights.address + instance.first_morph * sizeof(float),
                        .positions = deformed.positions.address,
                        .normals = deformed.normals.address,
                        .tangents = deformed.tangents.address,
                        .first_vertex = 0,
                        .vertex_count = mesh.vertex_count,
                        .bind_rows = mesh.bind_rows,
                        .offset_rows = mesh.offset_rows};
    dispatch_vertices(transfer.commands, layout_, job);
}

void DeformPass::record_barrier(const gpu::CommandBuffer& commands) {
    using Stage = vk::PipelineStageFlagBits2;
    using AccessFlag = vk::AccessFlagBits2;
    gpu::record_memory_barrier(
        commands, {Stage::eComputeShader, AccessFlag::eShaderWrite},
        {Stage::eVertexInput | Stage::eTransfer, AccessFlag::eVertexAttributeRead | AccessFlag::eTransferRead});
}

}  // namespace kineo::render
