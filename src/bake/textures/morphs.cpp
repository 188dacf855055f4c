#include "bake/textures/morphs.h"

#include <algorithm>
#include <set>

#include "support/error.h"

namespace kineo::bake {
namespace {

/// The largest integer range that a float in a UV set represents exactly.
constexpr size_t max_morph_entry_count = size_t{1} << 24;

/// Row 0 starts the offset of the position, and row 3 that of the normal.
Vec3 get_morph_offset(const SkinBlocks& blocks, size_t entry, size_t row, size_t vertex) {
    const SimdBlock* rows = &blocks.offsets[entry * blocks.get_offset_row_count() + row];
    const size_t lane = vertex % block_size;
    return {rows[0][lane], rows[1][lane], rows[2][lane]};
}

}  // namespace

AnimatedMorphs::AnimatedMorphs(const Character& character, const Plan& plan, size_t first_column)
    : rest_weights_(character.skeleton.get_rest_pose().morph_weights()), first_column_(first_column) {
    if (rest_weights_.empty()) return;
    // Hiding morphs, and the morphs of meshes that are not baked, have no offsets to store.
    std::set<uint32_t> indices_with_offsets;
    for (const BakedMesh& baked_mesh : list_baked_meshes(character)) {
        for (const uint32_t morph : baked_mesh.mesh.blocks.morphs)
            indices_with_offsets.insert(baked_mesh.instance.first_morph + morph);
    }
    std::set<uint32_t> animated_indices;
    for (const PlannedClip& clip : plan.clips) {
        for (uint32_t frame = 0; frame < clip.frame_count; ++frame) {
            const Pose pose = clip.sample_pose(character.skeleton, frame);
            for (const uint32_t morph : indices_with_offsets) {
                if (pose.morph_weights()[morph] != rest_weights_[morph]) animated_indices.insert(morph);
            }
        }
    }
    animated_indices_.assign(animated_indices.begin(), animated_indices.end());
}

void AnimatedMorphs::write_weights(const Pose& pose, size_t row, formats::FloatImage& bones) const {
    size_t texel = row * bones.width + first_column_;
    for (const uint32_t morph : animated_indices_)
        bones.channels[0][texel++] = pose.morph_weights()[morph] - rest_weights_[morph];
}

std::vector<Vec2> AnimatedMorphs::add_mesh(const BakedMesh& baked_mesh, const Mat3x4& placement) {
    const SkinBlocks& blocks = baked_mesh.mesh.blocks;
    const glm::mat3 normal_matrix = glm::transpose(glm::inverse(glm::mat3(placement.to_mat4())));
    std::vector<Vec2> entry_ranges;
    for (size_t vertex = 0; vertex < baked_mesh.mesh.vertex_count; ++vertex) {
        const size_t first = entries_.size();
        const size_t block = vertex / block_size;
        Vec3 rest_normal = baked_mesh.mesh.get_normal(vertex);
        for (size_t entry = blocks.starts[block].morph; entry < blocks.starts[block + 1].morph; ++entry) {
            const uint32_t morph = baked_mesh.instance.first_morph + blocks.morphs[entry];
            const Vec3 position = get_morph_offset(blocks, entry, 0, vertex);
            const Vec3 normal = get_morph_offset(blocks, entry, 3, vertex);
            rest_normal += rest_weights_[morph] * normal;
            const auto match = std::ranges::equal_range(animated_indices_, morph);
            if (match.empty() || (position == Vec3(0) && normal == Vec3(0))) continue;
            entries_.push_back({placement.transform_direction(position), normal_matrix * normal,
                                first_column_ + (match.begin() - animated_indices_.begin())});
        }
        if (entries_.size() > max_morph_entry_count) {
            throw_error(ErrorCode::limit_exceeded,
                        "the morphs exceed the limit of {} vertex offsets: bake a vertex texture instead",
                        max_morph_entry_count);
        }
        // The baked mesh's normal was brought to unit length, so its offsets must shrink with it.
        if (const float length = glm::length(normal_matrix * rest_normal); length > 0) {
            for (Entry& entry : std::span(entries_).subspan(first)) entry.normal /= length;
        }
        entry_ranges.emplace_back(first, entries_.size() - first);
    }
    return entry_ranges;
}

formats::FloatImage AnimatedMorphs::make_offset_texture() const {
    const auto side_length = static_cast<uint32_t>(std::sqrt(2 * entries_.size())) / 2 * 2 + 2;
    formats::FloatImage image(side_length, side_length, 4);
    for (size_t index = 0; index < entries_.size(); ++index) {
        const auto& [position, normal, column] = entries_[index];
        image.set(2 * index, Vec4(position, column));
        image.set(2 * index + 1, Vec4(normal, 0));
    }
    return image;
}

}  // namespace kineo::bake
