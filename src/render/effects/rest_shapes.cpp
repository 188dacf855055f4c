#include "render/effects/rest_shapes.h"

#include "kineo/skeletal/placement.h"

namespace kineo::render {
namespace {

UvBounds compute_uv_bounds(const Mesh& mesh) {
    const Vec2 first = mesh.uvs.empty() ? Vec2(0) : mesh.uvs[0];
    UvBounds uvs{first, first};
    for (const Vec2 uv : mesh.uvs) uvs = {glm::min(uvs.min, uv), glm::max(uvs.max, uv)};
    return uvs;
}

RestShape make_mesh_space_shape(const gpu::TransferContext& transfer, const Mesh& mesh, gpu::Arena& arena) {
    Bounds bounds;
    for (uint32_t vertex = 0; vertex < mesh.vertex_count; ++vertex) bounds.add(mesh.position(vertex));
    std::vector<uint32_t> triangles(mesh.vertex_count);
    for (uint32_t corner = 0; corner < mesh.indices.size(); ++corner) triangles[mesh.indices[corner]] = corner / 3;
    return {.bounds = bounds, .uvs = compute_uv_bounds(mesh), .triangles = transfer.upload<uint32_t>(triangles, arena)};
}

}  // namespace

std::vector<RestShape> make_rest_shapes(const gpu::TransferContext& transfer, const Character& character,
                                        gpu::Arena& arena) {
    const std::vector<Mat3x4> placements = compute_rest_placements(character);
    std::vector<RestShape> meshes;
    meshes.reserve(character.meshes.size());
    for (const Mesh& mesh : character.meshes) meshes.push_back(make_mesh_space_shape(transfer, mesh, arena));
    std::vector<RestShape> shapes;
    for (const MeshInstance& instance : character.instances) {
        RestShape& shape = shapes.emplace_back(meshes[instance.mesh]);
        shape.to_model = placements[shapes.size() - 1];
        shape.bounds = shape.bounds.get_transformed(shape.to_model);
    }
    return shapes;
}

}  // namespace kineo::render
