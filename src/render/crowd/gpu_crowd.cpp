#include "render/crowd/gpu_crowd.h"

#include <algorithm>

#include "render/crowd/impostor_baker.h"
#include "support/error.h"

namespace kineo::render {
namespace {

void validate_limits(const CrowdDesc& desc, size_t member_count) {
    if (member_count == 0 || member_count > CrowdMember::max_count) {
        throw_error(member_count == 0 ? ErrorCode::invalid_argument : ErrorCode::limit_exceeded,
                    "crowd member count is {}; expected 1 to {}", member_count, CrowdMember::max_count);
    }
    if (desc.impostor_pixels < CrowdDesc::min_impostor_pixels ||
        desc.impostor_pixels > CrowdDesc::max_impostor_pixels) {
        throw_error(ErrorCode::invalid_argument, "impostor_pixels is {}; expected {} to {}", desc.impostor_pixels,
                    CrowdDesc::min_impostor_pixels, CrowdDesc::max_impostor_pixels);
    }
    if (desc.most_meshes == 0) throw_error(ErrorCode::invalid_argument, "most_meshes is 0; expected at least 1");
}

}  // namespace

GpuCrowd::GpuCrowd(const gpu::Device& device, CrowdMeshRenderer& mesh_renderer, const CrowdDesc& desc,
                   const CrowdRig& rig, std::span<const CrowdMember> initial_members)
    : arena(device, gpu::MemoryLocation::device), packer(desc) {
    validate_limits(desc, initial_members.size());
    members = arena.allocate(initial_members.size() * sizeof(MemberRecord));
    uniforms.members = members.address;
    uniforms.member_count = gpu::get_count(initial_members);
    uniforms.max_mesh_count = std::min(desc.most_meshes, uniforms.member_count);
    uniforms.size = rig.size;
    uniforms.impostor_pixels = static_cast<float>(desc.impostor_pixels);
    update_members(device, 0, initial_members);
    gpu::submit_transfer(device, [&](const gpu::TransferContext& transfer) { upload_meshes(transfer, rig); });
    bake_impostors(device, mesh_renderer, rig);
}

void GpuCrowd::update_members(const gpu::Device& device, size_t first, std::span<const CrowdMember> new_members) {
    if (first > uniforms.member_count || new_members.size() > uniforms.member_count - first) {
        throw_error(ErrorCode::invalid_argument,
                    "cannot update {} members starting at index {}: the crowd has {} members", new_members.size(),
                    first, uniforms.member_count);
    }
    if (new_members.empty()) return;
    MemberBounds new_bounds = member_bounds;
    gpu::submit_transfer(device, [&](const gpu::TransferContext& transfer) {
        const gpu::BufferSlice records = transfer.staging.allocate(new_members.size() * sizeof(MemberRecord));
        packer.pack_members(new_members, first, new_bounds, records.as_span<MemberRecord>());
        const vk::BufferCopy range{records.offset, members.offset + first * sizeof(MemberRecord), records.size};
        transfer.commands.copyBuffer(records.buffer, members.buffer, range);
    });
    member_bounds = new_bounds;
}

void GpuCrowd::upload_meshes(const gpu::TransferContext& transfer, const CrowdRig& rig) {
    motion.emplace(transfer, rig.character.skeleton, rig.character.skin, rig.character.clips, arena);
    if (!rig.visibility_tracks.empty()) visibility.emplace(transfer, rig.visibility_tracks, arena);
    layers.reserve(rig.layers.size());
    for (const CrowdLayer& layer : rig.layers) {
        const LayerMeshes& meshes = layers.emplace_back(transfer, rig, layer, arena);
        LayerRecord record{gpu::get_count(commands), gpu::get_count(meshes.materials), uniforms.lists_per_queue};
        for (const MeshLevel& level : meshes.levels) {
            record.max_edge_lengths.at(record.level_count) = level.max_edge_length;
            record.errors.at(record.level_count++) = level.error;
            commands.insert(commands.end(), level.commands.begin(), level.commands.end());
        }
        uniforms.lists_per_queue += record.level_count;
        layer_records.push_back(record);
    }
    uniforms.commands_per_queue = gpu::get_count(commands);
}

void GpuCrowd::bake_impostors(const gpu::Device& device, CrowdMeshRenderer& mesh_renderer, const CrowdRig& rig) {
    const float texel = rig.size / uniforms.impostor_pixels;
    const ImpostorFrames frames(rig, texel);
    uniforms.sphere = frames.compute_bounding_sphere();
    if (!std::isnormal(uniforms.sphere.w))
        throw_error(ErrorCode::invalid_argument,
                    "the bounding radius of the crowd's clips is {}; expected a finite value above 0",
                    uniforms.sphere.w);

    ImpostorBaker baker(device, mesh_renderer, frames, arena);
    std::vector<CellRecord> cells;
    for (size_t layer = 0; layer < layers.size(); ++layer) {
        const ImpostorAtlas atlas = baker.bake_layer(layers[layer], frames.boxes[layer], texel);
        layer_records[layer].first_cell = gpu::get_count(cells);
        layer_records[layer].texel = atlas.texel;
        cells.insert(cells.end(), atlas.cells.begin(), atlas.cells.end());
    }
    gpu::submit_transfer(device, [&](const gpu::TransferContext& transfer) {
        uniforms.clips = transfer.upload<ClipRecord>(frames.clips, arena).address;
        uniforms.layers = transfer.upload<LayerRecord>(layer_records, arena).address;
        uniforms.cells = transfer.upload<CellRecord>(cells, arena).address;
        uniforms.directions = transfer.upload<Mat3x4>(make_impostor_directions(), arena).address;
    });
}

}  // namespace kineo::render
