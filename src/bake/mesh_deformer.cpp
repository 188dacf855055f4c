#include "bake/mesh_deformer.h"

#include <algorithm>
#include <glm/mat2x2.hpp>
#include <glm/mat2x3.hpp>

#include "kineo/skeletal/placement.h"
#include "source/geometry.h"

namespace kineo::bake {
namespace {

/// Each vertex takes its position derivatives along u and v from the last of its triangles, as on the GPU.
void find_uv_directions(const Mesh& mesh, std::span<EffectPoint> points) {
    for (size_t first_index = 0; first_index < mesh.indices.size(); first_index += 3) {
        EffectPoint& a = points[mesh.indices[first_index]];
        EffectPoint& b = points[mesh.indices[first_index + 1]];
        EffectPoint& c = points[mesh.indices[first_index + 2]];
        const glm::mat2 uv_edges(b.uv - a.uv, c.uv - a.uv);
        if (std::abs(glm::determinant(uv_edges)) < 1e-14f) continue;
        const glm::mat2x3 derivatives =
            glm::mat2x3(b.position - a.position, c.position - a.position) * glm::inverse(uv_edges);
        a.position_per_u = b.position_per_u = c.position_per_u = derivatives[0];
        a.position_per_v = b.position_per_v = c.position_per_v = derivatives[1];
    }
}

void add_rest_points(const BakedMesh& baked_mesh, std::vector<EffectPoint>& points) {
    const Mesh& mesh = baked_mesh.mesh;
    const glm::mat3 normal_to_model = glm::transpose(glm::inverse(glm::mat3(baked_mesh.placement.to_mat4())));
    for (size_t vertex = 0; vertex < mesh.vertex_count; ++vertex) {
        points.push_back({.position = baked_mesh.placement.transform_point(mesh.position(vertex)),
                          .uv = mesh.uvs.empty() ? Vec2(0) : mesh.uvs[vertex],
                          .normal = source::normalize_or_zero(normal_to_model * mesh.get_normal(vertex))});
    }
    find_uv_directions(mesh, std::span(points).last(mesh.vertex_count));
}

void collapse_vertices(const DeformedVertices& vertices) {
    Bounds box;
    for (const Vec3& position : vertices.positions) box.add(position);
    std::ranges::fill(vertices.positions, box.centre());
    std::ranges::fill(vertices.normals, Vec3(0));
}

}  // namespace

std::vector<BakedMesh> list_baked_meshes(const Character& character) {
    const std::vector<Mat3x4> placements = compute_rest_placements(character);
    std::vector<BakedMesh> meshes;
    size_t vertex_count = 0;
    for (size_t index = 0; index < placements.size(); ++index) {
        const MeshInstance& instance = character.instances[index];
        const Mesh& mesh = character.meshes[instance.mesh];
        if (mesh.indices.empty()) continue;
        meshes.push_back({instance, mesh, placements[index], vertex_count});
        vertex_count += mesh.vertex_count;
    }
    return meshes;
}

MeshDeformer::MeshDeformer(const Character& character, const std::optional<Effect>& effect)
    : character_(character),
      meshes_(list_baked_meshes(character)),
      effect_(effect),
      model_(character.skeleton),
      matrices_(character.skin.size()) {
    for (const BakedMesh& baked_mesh : meshes_) {
        positions_.resize(baked_mesh.first_vertex + baked_mesh.mesh.vertex_count);
        if (effect) add_rest_points(baked_mesh, rest_points_);
    }
    normals_.resize(positions_.size());
}

Mesh MeshDeformer::apply_effect(const BakedMesh& baked_mesh) {
    const glm::mat3 to_model(baked_mesh.placement.to_mat4());
    const glm::mat3 to_mesh = glm::inverse(to_model);
    Mesh mesh = baked_mesh.mesh;
    std::vector<SimdBlock> bind(mesh.blocks.bind.begin(), mesh.blocks.bind.end());
    for (size_t vertex = 0; vertex < mesh.vertex_count; ++vertex) {
        const EffectPoint& rest = rest_points_[baked_mesh.first_vertex + vertex];
        const EffectVertex displaced = effect_->vertex(rest);
        const Vec3 offset = to_mesh * (displaced.position - rest.position);
        const Vec3 normal = source::normalize_or_zero(displaced.normal * to_model);
        SimdBlock* rows = &bind[vertex / block_size * mesh.blocks.get_bind_row_count()];
        for (int axis = 0; axis < 3; ++axis) {
            rows[axis][vertex % block_size] += offset[axis];
            rows[3 + axis][vertex % block_size] = normal[axis];
        }
    }
    mesh.blocks.bind = std::move(bind);
    return mesh;
}

void MeshDeformer::deform_pose(const Pose& pose, double seconds) {
    to_model_space(character_.skeleton, pose, model_);
    to_skinning(character_.skin, model_, matrices_);
    if (effect_) effect_->update({.seconds = seconds});
    morph_weights_.assign(pose.morph_weights().begin(), pose.morph_weights().end());
    deform_meshes(matrices_, morph_weights_);
}

void MeshDeformer::deform_meshes(std::span<const Mat3x4> matrices, std::span<const float> morph_weights) {
    for (const BakedMesh& baked_mesh : meshes_) {
        const auto get_range = [&](auto& values) {
            return values.empty() ? std::span(values)
                                  : std::span(values).subspan(baked_mesh.first_vertex, baked_mesh.mesh.vertex_count);
        };
        const DeformedVertices vertices{get_range(positions_), get_range(normals_), get_range(tangents_)};
        if (effect_) {
            deform(apply_effect(baked_mesh), baked_mesh.instance, matrices, morph_weights, vertices);
        } else {
            deform(baked_mesh.mesh, baked_mesh.instance, matrices, morph_weights, vertices);
        }
        if (!is_visible(baked_mesh.instance, morph_weights)) collapse_vertices(vertices);
    }
}

Bounds MeshDeformer::compute_bounds() const {
    Bounds box;
    for (const Vec3& position : positions_) box.add(position);
    return box;
}

}  // namespace kineo::bake
