#include <algorithm>
#include <bit>

#include "bake/frame_loop.h"
#include "bake/textures/morphs.h"
#include "bake/textures/palette.h"
#include "bake/textures/texture_bake_builder.h"
#include "kineo/core/limits.h"
#include "kineo_studio_text.h"
#include "support/error.h"

namespace kineo::bake {
namespace {

using PackedInfluences = std::array<float, BoneOptions::max_influence_count>;

/// Packs each influence as its bone's index plus half its weight. Weights are rounded to the precision that a float has
/// at the highest index, and the strongest absorbs the difference, so they sum to exactly 1.
PackedInfluences pack_influences(std::span<const Influence> sorted_influences, const Palette& palette, size_t mesh) {
    const float step = std::ldexp(2.0f, static_cast<int>(std::bit_width(palette.size())) - 24);
    float total_weight = 0;
    for (const Influence& influence : sorted_influences) total_weight += influence.weight;

    PackedInfluences packed{};
    float remaining_weight = 1;
    for (size_t slot = sorted_influences.size(); slot-- > 0;) {
        const auto [binding, raw_weight] = sorted_influences[slot];
        const float weight = slot == 0 ? remaining_weight : std::round(raw_weight / total_weight / step) * step;
        packed[slot] = static_cast<float>(palette.get_bone_index(mesh, binding)) + weight / 2;
        remaining_weight -= weight;
    }
    return packed;
}

/// Returns the mesh with its rest morph weights applied, transformed by `placement` but not posed.
source::Mesh make_rest_shape(const Character& character, const BakedMesh& baked_mesh, const Mat3x4& placement) {
    const Mesh& mesh = baked_mesh.mesh;
    source::Mesh shape{.positions = std::vector<Vec3>(mesh.vertex_count),
                       .normals = std::vector<Vec3>(mesh.vertex_count),
                       .tangents = std::vector<Vec4>(mesh.blocks.has_tangents ? mesh.vertex_count : 0)};
    MeshInstance rigid = baked_mesh.instance;
    std::ranges::fill(rigid.matrices, 0);
    deform(mesh, rigid, {&placement, 1}, character.skeleton.get_rest_pose().morph_weights(),
           {shape.positions, shape.normals, shape.tangents});
    return shape;
}

size_t count_max_influences(std::span<const BakedMesh> meshes) {
    size_t max_count = 0;
    for (const BakedMesh& baked_mesh : meshes) {
        for (size_t vertex = 0; vertex < baked_mesh.mesh.vertex_count; ++vertex) {
            max_count = std::max(max_count, baked_mesh.mesh.influences(vertex).size());
        }
    }
    return max_count;
}

/// Two influences to a set: four or eight of them.
formats::UvSets make_influence_uv_sets(const Mesh& mesh, const Palette& palette, size_t mesh_index,
                                       size_t influence_count) {
    formats::UvSets sets(influence_count <= 4 ? 2 : 4);
    for (size_t vertex = 0; vertex < mesh.vertex_count; ++vertex) {
        std::vector<Influence> strongest = mesh.influences(vertex);
        strongest.resize(std::min(strongest.size(), influence_count));
        const PackedInfluences packed = pack_influences(strongest, palette, mesh_index);
        for (size_t set = 0; set < sets.size(); ++set) sets[set].emplace_back(packed[2 * set], packed[2 * set + 1]);
    }
    return sets;
}

void add_skinned_model(const Character& character, std::span<const BakedMesh> meshes, const Palette& palette,
                       size_t influence_limit, AnimatedMorphs& morphs, TextureBakeBuilder& builder) {
    const size_t required_count = count_max_influences(meshes);
    const size_t kept_count = std::min(required_count, influence_limit);
    if (kept_count < required_count)
        builder.add_warning(fmt::format("vertices have up to {} joints, and keep {}", required_count, kept_count));
    builder.set_field("influences", kept_count);

    StaticModel model(character);
    for (size_t mesh_index = 0; mesh_index < meshes.size(); ++mesh_index) {
        const BakedMesh& baked_mesh = meshes[mesh_index];
        formats::UvSets sets = make_influence_uv_sets(baked_mesh.mesh, palette, mesh_index, kept_count);
        if (morphs.size() > 0) {
            sets.push_back(morphs.add_mesh(baked_mesh, palette.get_placement(mesh_index)));
            builder.set_field("morph_uv_set", sets.size());
        }
        model.add_mesh(baked_mesh, make_rest_shape(character, baked_mesh, palette.get_placement(mesh_index)),
                       std::move(sets));
    }
    builder.add_model(model);
}

void check_bone_texture_size(size_t width, size_t frame_count) {
    if (width > limits::max_image_dimension) {
        throw_error(ErrorCode::limit_exceeded,
                    "a row of bones and morphs has {} texels; expected at most {}: bake a vertex texture instead",
                    width, limits::max_image_dimension);
    }
    if (frame_count > limits::max_image_dimension || width * frame_count > max_texel_count) {
        throw_error(
            ErrorCode::limit_exceeded,
            "{} frames need {}x{} texels; expected at most {} per side and {} in total: choose fewer clips or a lower "
            "frame rate",
            frame_count, width, frame_count, limits::max_image_dimension, max_texel_count);
    }
}

void write_bones(const Palette& palette, const MeshDeformer& deformer, size_t row, formats::FloatImage& image) {
    size_t texel = row * image.width;
    for (size_t bone = 0; bone < palette.size(); ++bone) {
        for (const Vec4& values : palette.compute_matrix(bone, deformer).rows) image.set(texel++, values);
    }
}

TextureBake make_bone_bake(const Character& character, const Plan& plan, std::string_view stem,
                           const BoneOptions& options, const ProgressCallback& on_progress) {
    if (options.influences < 1 || options.influences > BoneOptions::max_influence_count) {
        throw_error(ErrorCode::invalid_argument, "influences is {}; expected 1 to {}", options.influences,
                    BoneOptions::max_influence_count);
    }
    if (plan.effect)
        throw_error(ErrorCode::unsupported, "a bone texture cannot store an effect: bake a vertex texture instead");
    const std::vector<BakedMesh> meshes = list_baked_meshes(character);
    const Palette palette(character, meshes);
    const size_t bone_column_count = palette.size() * Palette::texels_per_bone;
    // Finding the morphs reads every frame, so the size without them is checked first.
    check_bone_texture_size(bone_column_count, plan.get_frame_count());
    AnimatedMorphs morphs(character, plan, bone_column_count);
    check_bone_texture_size(bone_column_count + morphs.size(), plan.get_frame_count());

    formats::FloatImage image(bone_column_count + morphs.size(), plan.get_frame_count(), 4);
    std::vector<Bounds> bounds(plan.get_frame_count());
    const auto bake_frame = [&](const PlannedClip& clip, uint32_t frame, MeshDeformer& deformer) {
        const uint32_t row = clip.first_frame + frame;
        const Pose pose = clip.sample_pose(character.skeleton, frame);
        deformer.deform_pose(pose, 0);
        bounds[row] = compute_finite_bounds(deformer, clip, frame);
        write_bones(palette, deformer, row, image);
        morphs.write_weights(pose, row, image);
    };
    for_each_frame(plan, MeshDeformer(character, {}), "frame", on_progress, bake_frame);

    TextureBakeBuilder builder(stem, "bones", text::bones_glsl, {image.width, image.height});
    builder.add_texture("bones", image, {});
    add_skinned_model(character, meshes, palette, options.influences, morphs, builder);
    if (morphs.size() > 0) builder.add_texture("morphs", morphs.make_offset_texture(), {});
    builder.set_field("bones", palette.describe(character));
    return std::move(builder).finish_bake(character.skeleton, plan, bounds);
}

}  // namespace

Result<TextureBake> bake_bones(const Character& character, const Plan& plan, std::string_view stem,
                               const BoneOptions& options, const ProgressCallback& on_progress) {
    return catch_to_result([&] { return make_bone_bake(character, plan, stem, options, on_progress); });
}

}  // namespace kineo::bake
