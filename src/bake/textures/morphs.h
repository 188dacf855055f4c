#pragma once

#include "bake/mesh_deformer.h"
#include "kineo/formats/exr.h"

namespace kineo::bake {

/// The morphs of a bone bake: those that its clips move. A frame's row has a texel for each one's weight, and a second
/// texture lists each vertex's offsets.
class AnimatedMorphs {
public:
    /// The weights are to lie from `first_column` on. It borrows the character.
    AnimatedMorphs(const Character& character, const Plan& plan, size_t first_column);

    size_t size() const { return animated_indices_.size(); }
    /// Stores how far each weight is from its resting one, which the baked mesh already has.
    void write_weights(const Pose& pose, size_t row, formats::FloatImage& bones) const;

    /// Lists the mesh's offsets as `placement` makes them, and returns each vertex's first entry and its count.
    std::vector<Vec2> add_mesh(const BakedMesh& baked_mesh, const Mat3x4& placement);
    /// Two texels an entry: the position's offset with the column of its weight, and the normal's offset.
    formats::FloatImage make_offset_texture() const;

private:
    struct Entry {
        Vec3 position;
        Vec3 normal;
        size_t column;
    };

    std::span<const float> rest_weights_;
    /// Indices among a pose's weights, rising.
    std::vector<uint32_t> animated_indices_;
    size_t first_column_;
    std::vector<Entry> entries_;
};

}  // namespace kineo::bake
