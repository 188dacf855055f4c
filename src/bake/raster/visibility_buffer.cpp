#include "bake/raster/visibility_buffer.h"

#include <algorithm>
#include <tuple>

namespace kineo::bake::raster {
namespace {

/// In pixels. Products of points within it fit 64 bits.
constexpr float max_pixel_coordinate = 1 << 21;

float compute_handedness(const MeshInstance& instance, std::span<const Mat3x4> matrices) {
    const auto is_mirrored = [&](uint32_t matrix) {
        return glm::determinant(glm::dmat3(matrices[matrix].to_mat4())) < 0;
    };
    const auto mirrored_count = std::ranges::count_if(instance.matrices, is_mirrored);
    if (mirrored_count == 0) return 1;
    return mirrored_count == std::ssize(instance.matrices) ? -1 : 0;
}

}  // namespace

template <class Visit>
void VisibilityBuffer::rasterize_sub_mesh(size_t sub_mesh_index, const Visit& visit) const {
    const RasterMesh::SubMeshRange& sub_mesh = mesh_.sub_meshes[sub_mesh_index];
    const auto culled_winding =
        static_cast<int64_t>(sub_mesh.material.source->two_sided ? 0 : handedness_[sub_mesh_index]);
    for (uint32_t triangle = sub_mesh.first_triangle; triangle < sub_mesh.end_triangle; ++triangle) {
        const glm::uvec3 corners = mesh_.triangles[triangle].corners;
        const Vertex& a = vertices_[corners.x];
        Vertex b = vertices_[corners.y], c = vertices_[corners.z];
        const int64_t area = compute_signed_area(a.point, b.point, c.point);
        if (area == 0 || area * culled_winding > 0 || std::min({a.inverse_w, b.inverse_w, c.inverse_w}) == 0) continue;
        if (area < 0) std::swap(b, c);
        const Vec2 depth_deltas(b.depth - a.depth, c.depth - a.depth);
        grid_.rasterize_triangle(a.point, b.point, c.point,
                                 [&](size_t sample, SubpixelPoint sample_point, Vec2 barycentrics) {
                                     const float depth = a.depth + glm::dot(barycentrics, depth_deltas);
                                     if (depth >= 0 && depth < hits_[sample].depth)
                                         visit(sample, sample_point, Hit{depth, triangle});
                                 });
    }
}

VisibilityBuffer::VisibilityBuffer(const RasterMesh& mesh, const MeshDeformer& deformer, const glm::mat4& world_to_clip,
                                   const SampleGrid& grid, float opaque_alpha_threshold)
    : mesh_(mesh),
      grid_(grid),
      world_to_clip_(world_to_clip),
      vertices_(deformer.get_positions().size()),
      hits_(grid.get_sample_index(0, grid.size().y, 0)) {
    std::ranges::transform(deformer.get_positions(), vertices_.begin(), [&](Vec3 position) {
        const Vec4 projected = project_point(position);
        const bool is_drawable =
            projected.w > 0 && std::abs(projected.x) + std::abs(projected.y) < max_pixel_coordinate;
        if (!is_drawable) return Vertex{};
        return Vertex{Vec2(projected) * float{subpixels_per_pixel} + 0.5f, projected.z, projected.w};
    });
    for (const RasterMesh::SubMeshRange& sub_mesh : mesh.sub_meshes)
        handedness_.push_back(compute_handedness(*sub_mesh.instance, deformer.get_matrices()));

    for (size_t sub_mesh_index = 0; sub_mesh_index < mesh.sub_meshes.size(); ++sub_mesh_index) {
        const Material& material = *mesh.sub_meshes[sub_mesh_index].material.source;
        if (material.alpha_mode == AlphaMode::opaque) {
            rasterize_sub_mesh(sub_mesh_index,
                               [&](size_t sample, SubpixelPoint /*sample_point*/, Hit hit) { hits_[sample] = hit; });
            continue;
        }
        const float cutoff = material.alpha_mode == AlphaMode::test ? material.alpha_cutoff : opaque_alpha_threshold;
        rasterize_sub_mesh(sub_mesh_index, [&](size_t sample, SubpixelPoint sample_point, Hit hit) {
            if (make_fragment(hit.triangle, sample_point).compute_base_color(mesh).a >= cutoff) hits_[sample] = hit;
        });
    }
}

Vec4 VisibilityBuffer::project_point(Vec3 point) const {
    const Vec4 clip = world_to_clip_ * Vec4(point, 1);
    const float inverse_w = 1 / clip.w;
    return {(Vec2(clip) * inverse_w + 1.0f) * 0.5f * Vec2(grid_.size()), clip.z * inverse_w, inverse_w};
}

std::vector<VisibilityBuffer::TransparentFragment> VisibilityBuffer::collect_transparent_fragments() const {
    std::vector<TransparentFragment> fragments;
    for (size_t sub_mesh_index = 0; sub_mesh_index < mesh_.sub_meshes.size(); ++sub_mesh_index) {
        if (mesh_.sub_meshes[sub_mesh_index].material.source->alpha_mode != AlphaMode::blend) continue;
        rasterize_sub_mesh(sub_mesh_index, [&](size_t sample, SubpixelPoint /*sample_point*/, Hit hit) {
            if (hit.triangle != hits_[sample].triangle) fragments.push_back({sample, hit});
        });
    }
    std::ranges::sort(fragments, {}, [](const TransparentFragment& transparent_fragment) {
        return std::tuple(transparent_fragment.sample, -transparent_fragment.hit.depth,
                          transparent_fragment.hit.triangle);
    });
    return fragments;
}

Fragment VisibilityBuffer::make_fragment(uint32_t triangle, SubpixelPoint sample_point) const {
    const auto [corners, sub_mesh_index] = mesh_.triangles[triangle];
    const Vertex &a = vertices_[corners.x], &b = vertices_[corners.y], &c = vertices_[corners.z];
    const Vec3 areas(compute_signed_area(b.point, c.point, sample_point),
                     compute_signed_area(c.point, a.point, sample_point),
                     compute_signed_area(a.point, b.point, sample_point));
    const Vec3 weights = areas * Vec3(a.inverse_w, b.inverse_w, c.inverse_w);
    const auto area = static_cast<float>(compute_signed_area(a.point, b.point, c.point));
    Fragment fragment{.material = &mesh_.sub_meshes[sub_mesh_index].material,
                      .corners = corners,
                      .weights = weights * (1 / (weights.x + weights.y + weights.z)),
                      .face_sign = area < 0 ? handedness_[sub_mesh_index] : -handedness_[sub_mesh_index]};
    for (size_t set = 0; set < mesh_.uv_sets.size() && !mesh_.uv_sets[set].empty(); ++set) {
        const std::vector<Vec2>& uvs = mesh_.uv_sets[set];
        const Vec2 uv_edge_b = uvs[corners.y] - uvs[corners.x];
        const Vec2 uv_edge_c = uvs[corners.z] - uvs[corners.x];
        fragment.uv_samples[set] = {fragment.interpolate_attribute(uvs),
                                    std::abs((uv_edge_b.x * uv_edge_c.y - uv_edge_b.y * uv_edge_c.x) / area) *
                                        (subpixels_per_pixel * subpixels_per_pixel)};
    }
    return fragment;
}

}  // namespace kineo::bake::raster
