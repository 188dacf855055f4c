#include <algorithm>
#include <cmath>

#include "bake/frame_loop.h"
#include "bake/textures/texture_bake_builder.h"
#include "kineo/core/limits.h"
#include "kineo_studio_text.h"
#include "support/error.h"

namespace kineo::bake {
namespace {

/// Vertices lie side by side in bands, and a band has a row for each frame.
class VatLayout {
public:
    /// As near to square as whole bands allow.
    VatLayout(size_t vertex_count, uint32_t frame_count) : vertex_count_(vertex_count), frame_count_(frame_count) {
        const auto band_count =
            std::max<size_t>(std::lround(std::sqrt(static_cast<double>(vertex_count) / frame_count)), 1);
        width_ = (vertex_count + band_count - 1) / band_count;
        if (std::max(width_, get_height()) > limits::max_image_dimension || width_ * get_height() > max_texel_count) {
            throw_error(ErrorCode::limit_exceeded,
                        "{} vertices in {} frames need {}x{} texels; expected at most {} per side and {} in total: "
                        "choose fewer "
                        "clips or a lower frame rate, or bake a bone texture",
                        vertex_count, frame_count, width_, get_height(), limits::max_image_dimension, max_texel_count);
        }
    }

    formats::FloatImage make_image() const {
        return {static_cast<uint32_t>(width_), static_cast<uint32_t>(get_height()), 3};
    }

    /// The UV of the middle of the vertex's texel in frame 0.
    Vec2 get_texel_uv(size_t vertex) const {
        const size_t row = vertex / width_ * frame_count_;
        return (glm::dvec2(vertex % width_, row) + 0.5) / glm::dvec2(width_, get_height());
    }

    /// Stores `get_value(vertex)` for every vertex.
    template <class GetValue>
    void write_frame(uint32_t frame, const GetValue& get_value, formats::FloatImage& image) const {
        for (size_t first_vertex = 0; first_vertex < vertex_count_; first_vertex += width_) {
            size_t texel = first_vertex * frame_count_ + frame * width_;
            for (size_t vertex = first_vertex; vertex < std::min(first_vertex + width_, vertex_count_);
                 ++vertex, ++texel) {
                image.set(texel, Vec4(get_value(vertex), 0));
            }
        }
    }

private:
    size_t get_height() const { return (vertex_count_ + width_ - 1) / width_ * frame_count_; }

    size_t vertex_count_;
    size_t frame_count_;
    size_t width_;
};

/// The rest pose with every mesh visible. Importers would drop the degenerate triangles of a collapsed one.
Pose make_visible_rest_pose(const Character& character) {
    Pose pose(character.skeleton);
    for (const MeshInstance& instance : character.instances) {
        if (instance.hiding_morph) pose.morph_weights()[*instance.hiding_morph] = 0;
    }
    return pose;
}

StaticModel make_vat_model(const Character& character, const MeshDeformer& rest, const VatLayout& layout) {
    StaticModel model(character);
    for (const BakedMesh& baked_mesh : list_baked_meshes(character)) {
        source::Mesh shape;
        formats::UvSets sets(1);
        for (size_t vertex = baked_mesh.first_vertex; vertex < baked_mesh.first_vertex + baked_mesh.mesh.vertex_count;
             ++vertex) {
            shape.positions.push_back(rest.get_positions()[vertex]);
            shape.normals.push_back(rest.get_normals()[vertex]);
            sets[0].push_back(layout.get_texel_uv(vertex));
        }
        model.add_mesh(baked_mesh, std::move(shape), std::move(sets));
    }
    return model;
}

void check_half_float_range(Bounds box, std::span<const Bounds> frame_bounds) {
    constexpr float max_half_float = 65504;
    for (const Bounds& frame : frame_bounds) box.add(frame);
    if (box.size() > max_half_float)
        throw_error(ErrorCode::limit_exceeded, "the motion spans {:g} m; expected at most {:g} m for 16-bit floats",
                    box.size(), max_half_float);
}

TextureBake make_vat_bake(const Character& character, const Plan& plan, std::string_view stem,
                          const VatOptions& options, const ProgressCallback& on_progress) {
    MeshDeformer rest(character, {});
    rest.deform_pose(make_visible_rest_pose(character), 0);
    const VatLayout layout(rest.get_positions().size(), plan.get_frame_count());
    formats::FloatImage offsets = layout.make_image();
    formats::FloatImage normals = layout.make_image();
    std::vector<Bounds> bounds(plan.get_frame_count());
    const auto bake_frame = [&](const PlannedClip& clip, uint32_t frame, MeshDeformer& deformer) {
        const uint32_t row = clip.first_frame + frame;
        deformer.deform_pose(clip, frame);
        bounds[row] = compute_finite_bounds(deformer, clip, frame);
        layout.write_frame(
            row, [&](size_t vertex) { return deformer.get_positions()[vertex] - rest.get_positions()[vertex]; },
            offsets);
        layout.write_frame(row, [&](size_t vertex) { return deformer.get_normals()[vertex]; }, normals);
    };
    for_each_frame(plan, MeshDeformer(character, plan.effect), "frame", on_progress, bake_frame);
    if (options.half) check_half_float_range(rest.compute_bounds(), bounds);

    TextureBakeBuilder builder(stem, "vat", text::vat_glsl, {offsets.width, offsets.height});
    const auto is_discontinuous_loop = [](const PlannedClip& clip) {
        return clip.timing.wrap == Wrap::loop && !clip.is_closed_loop();
    };
    if (plan.effect && plan.effect->is_animated() && std::ranges::any_of(plan.clips, is_discontinuous_loop)) {
        builder.add_warning(
            "the last frame differs from the first, so the loop jumps: set the duration to a multiple of the effect's "
            "period");
    }
    builder.add_model(make_vat_model(character, rest, layout));
    // Each texture is freed once it is encoded.
    if (on_progress) on_progress("texture", 1, 2);
    builder.add_texture("normals", std::exchange(normals, {}), {.half = true, .compress = options.compress});
    if (on_progress) on_progress("texture", 2, 2);
    builder.add_texture("offsets", std::exchange(offsets, {}), {.half = options.half, .compress = options.compress});
    return std::move(builder).finish_bake(character.skeleton, plan, bounds);
}

}  // namespace

Result<TextureBake> bake_vat(const Character& character, const Plan& plan, std::string_view stem,
                             const VatOptions& options, const ProgressCallback& on_progress) {
    return catch_to_result([&] { return make_vat_bake(character, plan, stem, options, on_progress); });
}

}  // namespace kineo::bake
