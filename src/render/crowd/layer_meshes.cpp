#include "render/crowd/layer_meshes.h"

#include <algorithm>
#include <glm/gtc/packing.hpp>
#include <map>

#include "kineo/skeletal/quality.h"

namespace kineo::render {
namespace {

/// A mesh instance's vertices, with its morphs as they are at rest and at most four influences each.
std::vector<CrowdVertex> build_vertices(const Mesh& source_mesh, const MeshInstance& instance, const CrowdLayer& layer,
                                        size_t matrix_count) {
    const Mesh mesh = with_quality(source_mesh, Quality::four);
    std::vector<Vec3> positions(mesh.vertex_count), normals(mesh.vertex_count);
    std::vector<Vec4> tangents(mesh.vertex_count, Vec4(0));
    deform(mesh, instance, std::vector<Mat3x4>(matrix_count), layer.morph_weights, {positions, normals, tangents});

    std::vector<CrowdVertex> vertices(mesh.vertex_count);
    for (size_t index = 0; index < vertices.size(); ++index) {
        CrowdVertex& vertex = vertices[index];
        vertex = {.position = positions[index],
                  .uv = mesh.uvs.empty() ? Vec2(0) : mesh.uvs[index],
                  .color = glm::packUnorm<uint16_t>(mesh.colours.empty() ? Vec4(1) : mesh.colours[index]),
                  .normal = glm::packSnorm<int16_t>(Vec4(normals[index], 0)),
                  .tangent = glm::packSnorm<int16_t>(tangents[index])};
        Vec4 weights(0);
        for (int slot = 0; const Influence influence : mesh.influences(index)) {
            vertex.matrices[slot] = static_cast<uint16_t>(instance.matrices[influence.binding]);
            weights[slot++] = influence.weight;
        }
        vertex.weights = glm::packUnorm<uint16_t>(weights);
    }
    return vertices;
}

/// Gathers the triangles of one level by their materials, and only the vertices that they use.
class LevelBuilder {
public:
    explicit LevelBuilder(std::span<const Mat3x4> rest_matrices) : rest_matrices_(rest_matrices) {}

    void add_instance(const Mesh& mesh, const MeshInstance& instance, std::span<const CrowdVertex> vertices) {
        std::vector<std::optional<uint32_t>> vertex_remap(vertices.size());
        const SharedArray<Vec2>& second_uvs = mesh.get_uvs(1);
        for (size_t sub_mesh_index = 0; sub_mesh_index < mesh.sub_meshes.size(); ++sub_mesh_index) {
            const auto [first_index, index_count] = mesh.sub_meshes[sub_mesh_index];
            std::vector<uint32_t>& indices = indices_[instance.materials[sub_mesh_index]];
            for (const uint32_t vertex : std::span(mesh.indices).subspan(first_index, index_count)) {
                if (!vertex_remap[vertex]) {
                    vertex_remap[vertex] = append_vertex(vertices[vertex]);
                    second_uvs_.push_back(second_uvs.empty() ? Vec2(0) : second_uvs[vertex]);
                }
                indices.push_back(*vertex_remap[vertex]);
                if (indices.size() % 3 == 0 && is_mirrored(vertices[vertex])) {
                    std::swap(indices.end()[-1], indices.end()[-2]);
                }
            }
        }
    }

    std::vector<uint32_t> get_materials() const {
        std::vector<uint32_t> result;
        result.reserve(indices_.size());
        for (const auto& [material, indices] : indices_) result.push_back(material);
        return result;
    }

    /// One for each vertex of the level.
    std::span<const Vec2> get_second_uvs() const { return second_uvs_; }

    MeshLevel upload(const gpu::TransferContext& transfer, gpu::Arena& arena, float error) const {
        check_device_limits(transfer.device);
        MeshLevel level{.vertices = transfer.upload<CrowdVertex>(vertices_, arena), .error = error};
        std::vector<uint32_t> level_indices;
        for (const auto& [material, indices] : indices_) {
            level.commands.push_back(
                {.indexCount = gpu::get_count(indices), .firstIndex = gpu::get_count(level_indices)});
            level_indices.insert(level_indices.end(), indices.begin(), indices.end());
        }
        level.max_edge_length = compute_max_edge_length(level_indices);
        level.indices = transfer.upload<uint32_t>(level_indices, arena);
        for (CommandRecord& command : level.commands) command.firstIndex += level.indices.offset / sizeof(uint32_t);
        for (const CrowdVertex& vertex : vertices_) {
            while (level.influence_count < 4 && vertex.weights[static_cast<int>(level.influence_count)] > 0)
                ++level.influence_count;
        }
        return level;
    }

private:
    void check_device_limits(const gpu::Device& device) const {
        const vk::PhysicalDeviceLimits& limits = device.get_capabilities().limits;
        device.check_limit("largest vertex index", std::max<size_t>(vertices_.size(), 1) - 1,
                           "maxDrawIndexedIndexValue", limits.maxDrawIndexedIndexValue);
        for (const auto& [material, indices] : indices_) {
            device.check_limit("workgroup count of a crowd's sub-mesh",
                               (indices.size() / 3 + triangles_per_group - 1) / triangles_per_group,
                               "maxComputeWorkGroupCount[0]", limits.maxComputeWorkGroupCount[0]);
        }
    }

    float compute_max_edge_length(std::span<const uint32_t> indices) const {
        const auto get_rest_position = [&](size_t corner) {
            const CrowdVertex& vertex = vertices_[indices[corner]];
            return rest_matrices_[vertex.matrices.x].transform_point(vertex.position);
        };
        float max_length = 0;
        for (size_t corner = 0; corner < indices.size(); ++corner) {
            max_length = std::max(max_length, glm::distance(get_rest_position(corner),
                                                            get_rest_position(corner / 3 * 3 + (corner + 1) % 3)));
        }
        return max_length;
    }

    /// The winding and the tangent of a mirrored vertex are flipped here, because the shader does not test each matrix.
    bool is_mirrored(const CrowdVertex& vertex) const {
        return glm::determinant(glm::dmat3(rest_matrices_[vertex.matrices.x].to_mat4())) < 0;
    }

    uint32_t append_vertex(CrowdVertex vertex) {
        if (is_mirrored(vertex)) vertex.tangent.w = static_cast<int16_t>(-vertex.tangent.w);
        vertices_.push_back(vertex);
        return gpu::get_count(vertices_) - 1;
    }

    std::span<const Mat3x4> rest_matrices_;
    std::vector<CrowdVertex> vertices_;
    std::vector<Vec2> second_uvs_;
    std::map<uint32_t, std::vector<uint32_t>> indices_;
};

}  // namespace

LayerMeshes::LayerMeshes(const gpu::TransferContext& transfer, const CrowdRig& rig, const CrowdLayer& layer,
                         gpu::Arena& arena)
    : surfaces(transfer, layer.model, arena) {
    const auto reads_second_uvs = [&](uint32_t material) {
        return (surfaces[material].variant & variant::second_uv_maps) != 0;
    };
    for (const Simplified& level : layer.levels) {
        LevelBuilder builder(rig.rest_matrices);
        for (const MeshInstance& instance : layer.model.instances) {
            const Mesh& mesh = level.meshes[instance.mesh];
            builder.add_instance(mesh, instance, build_vertices(mesh, instance, layer, rig.rest_matrices.size()));
        }
        materials = builder.get_materials();
        levels.push_back(builder.upload(transfer, arena, level.error));
        if (std::ranges::any_of(materials, reads_second_uvs)) {
            levels.back().second_uvs = transfer.upload(builder.get_second_uvs(), arena);
        }
    }
}

}  // namespace kineo::render
