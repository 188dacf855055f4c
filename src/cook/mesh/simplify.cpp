#include "kineo/cook/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "kineo/skeletal/quality.h"

namespace kineo {
namespace {

struct LodSettings {
    /// As a fraction of the character's size.
    float error;
    Quality quality;
};

constexpr std::array<LodSettings, 6> lod_settings{{{0.0005f, Quality::four},
                                                   {0.001f, Quality::four},
                                                   {0.002f, Quality::two},
                                                   {0.004f, Quality::two},
                                                   {0.008f, Quality::two},
                                                   {0.016f, Quality::one}}};

/// A straight limb would lose its elbow or knee, so meshes are simplified in the pose that is farthest from rest.
Pose find_max_deformation_pose(const Character& character) {
    constexpr int samples_per_clip = 8;
    const Pose& rest = character.skeleton.get_rest_pose();
    Pose best_pose = rest, pose = rest;
    float max_total_angle = 0;
    for (const Clip& clip : character.clips) {
        for (int index = 0; index < samples_per_clip; ++index) {
            sample(clip, clip.get_duration() * index / samples_per_clip, pose);
            float total_angle = 0;
            for (size_t joint = 0; joint < pose.get_joint_count(); ++joint) {
                const float cosine = std::abs(glm::dot(pose.get_joint(joint).rotation, rest.get_joint(joint).rotation));
                // A limb that is scaled to zero would lose all its triangles.
                const bool keeps_size = glm::distance(pose.get_joint(joint).scale, rest.get_joint(joint).scale) <=
                                        glm::length(rest.get_joint(joint).scale) / 10;
                total_angle += keeps_size ? std::acos(std::min(cosine, 1.0f)) : -INFINITY;
            }
            if (total_angle > max_total_angle) std::tie(best_pose, max_total_angle) = std::tie(pose, total_angle);
        }
    }
    return best_pose;
}

/// Simplifies one mesh to any error. Vertices that differ only in their normals are welded first, or a faceted mesh
/// would have no edge to collapse.
class MeshSimplifier {
public:
    /// Borrows `mesh`. `posed_positions` has its vertices in model space.
    MeshSimplifier(const Mesh& mesh, std::span<const Vec3> posed_positions, bool is_textured) : mesh_(&mesh) {
        std::vector<meshopt_Stream> streams{{posed_positions.data(), sizeof(Vec3), sizeof(Vec3)}};
        if (is_textured && !mesh.uvs.empty()) streams.push_back({mesh.uvs.data(), sizeof(Vec2), sizeof(Vec2)});
        if (is_textured && !mesh.second_uvs.empty())
            streams.push_back({mesh.second_uvs.data(), sizeof(Vec2), sizeof(Vec2)});
        if (!mesh.colours.empty()) streams.push_back({mesh.colours.data(), sizeof(Vec4), sizeof(Vec4)});
        std::vector<uint32_t> remap(posed_positions.size());
        welded_positions_.resize(meshopt_generateVertexRemapMulti(remap.data(), mesh.indices.data(),
                                                                  mesh.indices.size(), posed_positions.size(),
                                                                  streams.data(), streams.size()));
        original_vertices_.resize(welded_positions_.size());
        for (const uint32_t vertex : mesh.indices) {
            welded_indices_.push_back(remap[vertex]);
            welded_positions_[remap[vertex]] = posed_positions[vertex];
            original_vertices_[remap[vertex]].push_back(vertex);
        }
    }

    /// Returns the mesh simplified within `error`, and raises `max_result_error` to the actual error. Both are in
    /// metres.
    Mesh simplify_mesh(float error, float& max_result_error) const {
        const float* positions = &welded_positions_.front().x;
        const float scale = meshopt_simplifyScale(positions, welded_positions_.size(), sizeof(Vec3));
        Mesh simplified = *mesh_;
        std::vector<uint32_t> indices, lod_indices;
        for (SubMesh& sub_mesh : simplified.sub_meshes) {
            lod_indices.resize(sub_mesh.index_count);
            float result_error = 0;
            lod_indices.resize(meshopt_simplify(lod_indices.data(), welded_indices_.data() + sub_mesh.first_index,
                                                sub_mesh.index_count, positions, welded_positions_.size(), sizeof(Vec3),
                                                0, scale > 0 ? error / scale : 0, 0, &result_error));
            max_result_error = std::max(max_result_error, result_error * scale);
            meshopt_optimizeVertexCache(lod_indices.data(), lod_indices.data(), lod_indices.size(),
                                        welded_positions_.size());
            for (size_t corner = 0; corner < lod_indices.size(); corner += 3)
                unweld_triangle(std::span(lod_indices).subspan(corner, 3));
            sub_mesh = {static_cast<uint32_t>(indices.size()), static_cast<uint32_t>(lod_indices.size())};
            indices.insert(indices.end(), lod_indices.begin(), lod_indices.end());
        }
        simplified.indices = std::move(indices);
        return simplified;
    }

private:
    /// Replaces each welded vertex of `triangle` with the original whose normal is nearest to the triangle's.
    void unweld_triangle(std::span<uint32_t> triangle) const {
        const auto get_corner_position = [&](size_t corner) {
            return mesh_->position(original_vertices_[triangle[corner]].front());
        };
        const Vec3 face_normal = glm::cross(get_corner_position(1) - get_corner_position(0),
                                            get_corner_position(2) - get_corner_position(0));
        const auto cosine = [&](uint32_t vertex) { return glm::dot(mesh_->get_normal(vertex), face_normal); };
        for (uint32_t& corner : triangle) corner = std::ranges::max(original_vertices_[corner], {}, cosine);
    }

    const Mesh* mesh_;
    /// The welded vertices, the triangles between them, and the original vertices of each.
    std::vector<Vec3> welded_positions_;
    std::vector<uint32_t> welded_indices_;
    std::vector<std::vector<uint32_t>> original_vertices_;
};

size_t count_indices(std::span<const Mesh> meshes) {
    return std::accumulate(meshes.begin(), meshes.end(), size_t{0},
                           [](size_t sum, const Mesh& mesh) { return sum + mesh.indices.size(); });
}

}  // namespace

std::vector<Simplified> simplify(const Character& character) {
    const std::vector<Vec3> posed_positions =
        compute_deformed_positions(character, find_max_deformation_pose(character));
    std::vector<std::optional<MeshSimplifier>> simplifiers(character.meshes.size());
    std::span<const Vec3> remaining_positions = posed_positions;
    for (const MeshInstance& instance : character.instances) {
        const Mesh& mesh = character.meshes[instance.mesh];
        if (!simplifiers[instance.mesh] && !mesh.indices.empty()) {
            simplifiers[instance.mesh].emplace(mesh, remaining_positions.first(mesh.vertex_count),
                                               !character.textures.empty());
        }
        remaining_positions = remaining_positions.subspan(mesh.vertex_count);
    }

    const float size = compute_rest_bounds(character).size();
    std::vector<Simplified> levels;
    for (const auto [error, quality] : lod_settings) {
        Simplified level{character.meshes};
        for (size_t mesh = 0; mesh < simplifiers.size(); ++mesh) {
            if (!simplifiers[mesh]) continue;
            level.meshes[mesh] = with_quality(simplifiers[mesh]->simplify_mesh(error * size, level.error), quality);
        }
        const size_t count = count_indices(level.meshes);
        const size_t previous_count = count_indices(levels.empty() ? character.meshes : levels.back().meshes);
        // Removing influences also moves vertices, even if removing triangles caused no error.
        level.error = std::max(level.error, error * size / 2);
        if (count > 0 && 4 * count <= 3 * previous_count) levels.push_back(std::move(level));
    }
    return levels;
}

}  // namespace kineo
