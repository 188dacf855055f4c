#pragma once

#include "bake/raster/raster_mesh.h"
#include "bake/raster/sample_grid.h"
#include "bake/raster/shared_shaders.h"

namespace kineo::bake::raster {

/// A point on a triangle of a `RasterMesh`.
struct Fragment {
    const RasterMaterial* material = nullptr;
    glm::uvec3 corners{0};
    Vec3 weights{0};
    /// For each UV set.
    std::array<UvSample, 2> uv_samples;
    /// 1 on the front face and -1 on the back face; 0 in a partially mirrored mesh, whose winding is inconsistent.
    float face_sign = 0;

    template <class T>
    T interpolate_attribute(const std::vector<T>& vertex_values) const {
        return vertex_values[corners.x] * weights.x + vertex_values[corners.y] * weights.y +
               vertex_values[corners.z] * weights.z;
    }
    /// Linear, with straight alpha.
    Vec4 compute_base_color(const RasterMesh& mesh) const {
        return glsl::evaluate_base_color(material->source->colour, interpolate_attribute(mesh.colors),
                                         material->color.sample_texture(uv_samples));
    }
};

/// The nearest triangle at each sample of an image. Shading is deferred, so hidden surfaces cost little. Triangles that
/// extend behind the camera are skipped. It borrows the mesh.
class VisibilityBuffer {
public:
    struct Hit {
        static constexpr uint32_t no_triangle = UINT32_MAX;

        /// From 0 to 1.
        float depth = 1;
        uint32_t triangle = no_triangle;
    };
    /// A blended surface in front of a sample's hit.
    struct TransparentFragment {
        size_t sample;
        Hit hit;
    };

    /// A blended surface writes depth where its alpha is at least `opaque_alpha_threshold`.
    VisibilityBuffer(const RasterMesh& mesh, const MeshDeformer& deformer, const glm::mat4& world_to_clip,
                     const SampleGrid& grid, float opaque_alpha_threshold);

    const Hit& get_hit(size_t sample) const { return hits_[sample]; }
    /// In the order of their samples, and then from far to near.
    std::vector<TransparentFragment> collect_transparent_fragments() const;
    Fragment make_fragment(uint32_t triangle, SubpixelPoint sample_point) const;
    /// Returns x and y in pixels from the top left, depth, and 1 / w.
    Vec4 project_point(Vec3 point) const;

private:
    struct Vertex {
        glm::ivec2 point;
        float depth;
        /// 0 if it can't be drawn.
        float inverse_w;
    };

    /// Calls `visit(sample, point, hit)` for each sample where the sub-mesh passes the depth test.
    template <class Visit>
    void rasterize_sub_mesh(size_t sub_mesh_index, const Visit& visit) const;

    const RasterMesh& mesh_;
    SampleGrid grid_;
    glm::mat4 world_to_clip_;
    std::vector<Vertex> vertices_;
    /// For each sub-mesh: 1, or -1 if all its matrices mirror it, or 0 if only some do.
    std::vector<float> handedness_;
    std::vector<Hit> hits_;
};

}  // namespace kineo::bake::raster
