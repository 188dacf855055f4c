#include "bake/raster/rasterizer.h"

#include "bake/raster/fragment_shader.h"
#include "core/srgb.h"
#include "render/alpha_thresholds.h"

namespace kineo::bake::raster {
namespace {

/// Premultiplied by its alpha, so that it can be added up.
struct PremultipliedSample {
    Vec4 color{0};
    Vec3 normal{0};

    void blend_over(const ShadedFragment& shaded, float alpha) {
        color = glm::mix(color, Vec4(Vec3(shaded.color), 1), alpha);
        normal = glm::mix(normal, shaded.normal, alpha);
    }
};

/// Shades the pixels of one image. They must be requested in row-major order.
class PixelShader {
public:
    PixelShader(const RasterMesh& mesh, const MeshDeformer& deformer, const RasterView& view)
        : grid_({view.size.width, view.size.height}, view.anti_aliased),
          visibility_(mesh, deformer, view.camera.get_view_projection_matrix(view.size.get_aspect_ratio()), grid_,
                      render::opaque_alpha_threshold),
          transparent_fragments_(visibility_.collect_transparent_fragments()),
          shader_(mesh, deformer, view) {}

    bool is_pixel_empty(uint32_t x, uint32_t y) const {
        const size_t first = grid_.get_sample_index(x, y, 0), end = first + grid_.get_sample_count();
        for (size_t sample = first; sample < end; ++sample) {
            if (visibility_.get_hit(sample).triangle != VisibilityBuffer::Hit::no_triangle) return false;
        }
        return next_transparent_ == transparent_fragments_.size() ||
               transparent_fragments_[next_transparent_].sample >= end;
    }

    PremultipliedSample shade_pixel(uint32_t x, uint32_t y) {
        Samples samples{};
        shade_opaque_samples(x, y, samples);
        PremultipliedSample sum;
        for (uint32_t sample = 0; sample < grid_.get_sample_count(); ++sample) {
            for (; next_transparent_ < transparent_fragments_.size() &&
                   transparent_fragments_[next_transparent_].sample == grid_.get_sample_index(x, y, sample);
                 ++next_transparent_) {
                const ShadedFragment transparent_fragment = shade_fragment(
                    transparent_fragments_[next_transparent_].hit.triangle, grid_.get_sample_point(x, y, sample));
                samples[sample].blend_over(transparent_fragment, transparent_fragment.color.a);
            }
            sum = {sum.color + samples[sample].color, sum.normal + samples[sample].normal};
        }
        const float fraction = 1 / static_cast<float>(grid_.get_sample_count());
        return {sum.color * fraction, sum.normal * fraction};
    }

private:
    using Samples = std::array<PremultipliedSample, SampleGrid::max_sample_count>;

    ShadedFragment shade_fragment(uint32_t triangle, SubpixelPoint sample_point) {
        return shader_.shade_fragment(visibility_.make_fragment(triangle, sample_point));
    }

    /// Each triangle is shaded once, in the middle of the samples that show it.
    void shade_opaque_samples(uint32_t x, uint32_t y, Samples& samples) {
        const auto get_triangle = [&](uint32_t sample) {
            return visibility_.get_hit(grid_.get_sample_index(x, y, sample)).triangle;
        };
        for (uint32_t first = 0; first < grid_.get_sample_count(); ++first) {
            const uint32_t triangle = get_triangle(first);
            if (triangle == VisibilityBuffer::Hit::no_triangle || samples[first].color.a > 0) continue;
            SubpixelPoint sum(0);
            int64_t count = 0;
            for (uint32_t sample = first; sample < grid_.get_sample_count(); ++sample) {
                if (get_triangle(sample) != triangle) continue;
                sum += grid_.get_sample_point(x, y, sample);
                ++count;
            }
            const ShadedFragment shaded = shade_fragment(triangle, sum / count);
            for (uint32_t sample = first; sample < grid_.get_sample_count(); ++sample) {
                if (get_triangle(sample) == triangle) samples[sample] = {{Vec3(shaded.color), 1}, shaded.normal};
            }
        }
    }

    SampleGrid grid_;
    VisibilityBuffer visibility_;
    std::vector<VisibilityBuffer::TransparentFragment> transparent_fragments_;
    size_t next_transparent_ = 0;
    FragmentShader shader_;
};

uint8_t to_unorm8(float fraction) {
    return static_cast<uint8_t>(fraction > 0 ? std::min(fraction * 255 + 0.5f, 255.0f) : 0);
}

}  // namespace

// Inlining all that it calls keeps glm's vectors in registers.
[[gnu::flatten]] RasterImages rasterize_mesh(const RasterMesh& mesh, const MeshDeformer& deformer,
                                             const RasterView& view) {
    const auto [width, height] = view.size;
    RasterImages images{Image(width, height), view.writes_normals ? Image(width, height) : Image()};
    PixelShader shader(mesh, deformer, view);
    for (uint32_t y = 0; y < height; ++y) {
        for (uint32_t x = 0; x < width; ++x) {
            if (shader.is_pixel_empty(x, y)) continue;
            const PremultipliedSample pixel = shader.shade_pixel(x, y);
            const uint8_t alpha = to_unorm8(pixel.color.a);
            if (alpha == 0) continue;
            const Vec3 color = Vec3(pixel.color) / pixel.color.a;
            images.colors.at(x, y) = {to_srgb(color.r), to_srgb(color.g), to_srgb(color.b), alpha};
            if (!view.writes_normals) continue;
            const Vec3 normal = (glm::conjugate(view.camera.rotation) * pixel.normal / pixel.color.a + 1.0f) / 2.0f;
            images.normals.at(x, y) = {to_unorm8(normal.x), to_unorm8(normal.y), to_unorm8(normal.z), alpha};
        }
    }
    return images;
}

}  // namespace kineo::bake::raster
