#include "render/gpu_model.h"

#include <algorithm>

#include "kineo/skeletal/quality.h"
#include "render/mobility.h"

namespace kineo::render {
namespace {

SubMeshInfo make_sub_mesh_info(const Mesh& mesh, const SubMesh& sub_mesh) {
    const auto indices = std::span(mesh.indices).subspan(sub_mesh.first_index, sub_mesh.index_count);
    if (indices.empty()) return {};
    Bounds bounds;
    for (const uint32_t vertex : indices) bounds.add(mesh.position(vertex));
    return {sub_mesh, bounds.centre(), mesh.influences(indices[indices.size() / 2]).front().binding};
}

std::vector<Vec4> interleave_uv_sets(const Mesh& mesh) {
    std::vector<Vec4> uv_pairs(mesh.second_uvs.size());
    for (size_t vertex = 0; vertex < uv_pairs.size(); ++vertex) {
        uv_pairs[vertex] = Vec4(mesh.uvs.empty() ? Vec2(0) : mesh.uvs[vertex], mesh.second_uvs[vertex]);
    }
    return uv_pairs;
}

GpuMesh upload_mesh(const gpu::TransferContext& transfer, const Mesh& mesh, gpu::Arena& arena) {
    const auto upload = [&]<class T>(const SharedArray<T>& values) { return transfer.upload<T>(values, arena); };
    transfer.device.check_limit("largest vertex index", std::max(mesh.vertex_count, 1u) - 1, "maxDrawIndexedIndexValue",
                                transfer.device.get_capabilities().limits.maxDrawIndexedIndexValue);
    const SkinBlocks& blocks = mesh.blocks;
    GpuMesh result{.vertex_count = mesh.vertex_count,
                   .has_tangents = blocks.has_tangents,
                   .bind_rows = static_cast<uint32_t>(blocks.get_bind_row_count()),
                   .offset_rows = static_cast<uint32_t>(blocks.get_offset_row_count()),
                   .bind = upload(blocks.bind),
                   .morphs = upload(blocks.morphs),
                   .offsets = upload(blocks.offsets),
                   .uvs = upload(mesh.uvs),
                   .colours = upload(mesh.colours),
                   .indices = upload(mesh.indices),
                   .uv_pairs = transfer.upload<Vec4>(interleave_uv_sets(mesh), arena)};
    for (const Quality quality : {Quality::all, Quality::one, Quality::two, Quality::four}) {
        const SkinBlocks reduced = with_quality(mesh, quality).blocks;
        const bool is_unchanged = quality != Quality::all && reduced.weights.data() == blocks.weights.data();
        result.qualities.at(static_cast<size_t>(quality)) =
            is_unchanged ? result.qualities.front()
                         : MeshWeights{upload(reduced.starts), upload(reduced.bindings), upload(reduced.weights)};
    }
    for (const SubMesh& sub_mesh : mesh.sub_meshes) result.sub_meshes.push_back(make_sub_mesh_info(mesh, sub_mesh));
    return result;
}

}  // namespace

GpuModel::GpuModel(const gpu::TransferContext& transfer, const Character& character)
    : arena(transfer.device, gpu::MemoryLocation::device),
      surfaces(transfer, character, arena),
      instances(character.instances),
      rest(make_rest_shapes(transfer, character, arena)),
      zeros(transfer.upload<Vec4>(std::array{Vec4(0)}, arena)),
      ones(transfer.upload<Vec4>(std::array{Vec4(1)}, arena)),
      bounds(character),
      is_deformable(has_deformable_mesh(character)),
      is_instance_animated(find_animated_instances(character)) {
    for (size_t joint = 0; joint < character.skin.get_joint_count(); ++joint) {
        bind_poses.push_back(character.skin.bind_pose(joint));
    }
    for (const Mesh& mesh : character.meshes) meshes.push_back(upload_mesh(transfer, mesh, arena));
    for (const MeshInstance& instance : instances) {
        for (const size_t matrix : instance.matrices) matrix_count = std::max(matrix_count, matrix + 1);
        morph_count = std::max(morph_count, instance.first_morph + character.meshes[instance.mesh].morph_names.size());
        if (instance.hiding_morph) morph_count = std::max(morph_count, size_t{*instance.hiding_morph} + 1);
    }
}

}  // namespace kineo::render
