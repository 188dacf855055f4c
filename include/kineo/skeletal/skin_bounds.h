#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kineo/skeletal/character.h"
#include "kineo/skeletal/skinning.h"

namespace kineo {

/// Computes a bounding box of a posed character without skinning it, from a box of the vertices that each joint
/// influences. Immutable; threads may share it.
class SkinBounds {
public:
    /// Reads every vertex of `character` once, and keeps no reference to it.
    explicit SkinBounds(const Character& character);

    /// Returns a model-space box that contains every vertex that `deform` produces from the skinning `matrices` and
    /// `morph_weights` with `blending`, at any quality. It covers the mesh instances that are visible with those
    /// weights, and is empty if none is. Does not allocate.
    Bounds at(std::span<const Mat3x4> matrices, std::span<const float> morph_weights,
              Blending blending = Blending::linear) const noexcept;

private:
    /// The range of a morph's vertex offsets at weight 1.
    struct MorphBounds {
        uint32_t morph = 0;
        Bounds offsets;
    };
    /// The vertices whose strongest influence is one matrix, and that `other_matrix` influences too.
    struct InfluencePair {
        uint32_t other_matrix = 0;
        Bounds vertices;
        /// The maximum distance by which dual quaternions move a vertex from its position under the strongest matrix,
        /// as a fraction of the distance to its positions under the others.
        float max_deviation_ratio = 0;
    };
    /// The bind-pose vertices that one matrix influences.
    struct JointBounds {
        uint32_t matrix = 0;
        Bounds vertices;
        std::vector<MorphBounds> morphs;
        std::vector<InfluencePair> pairs;
        /// The `hiding_morph` of the mesh instances that the vertices belong to.
        std::optional<uint32_t> hiding_morph;
    };
    class Builder;

    std::vector<JointBounds> joints_;
};

}  // namespace kineo
