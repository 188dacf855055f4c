// Linear blending puts a vertex in the convex hull of its positions under each joint, so the joints' boxes contain it.
// Dual quaternions move it outside those, by an amount that `Builder::add_influence_pairs` bounds.
#include "kineo/skeletal/skin_bounds.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace kineo {
namespace {

/// Covers the rounding error of skinning, relative to the magnitude of the terms.
constexpr float relative_rounding_error = 1e-5f;

/// A box as its center and half size, the form in which it is cheap to transform.
struct CenteredBox {
    Vec3 center{0};
    Vec3 half_size{0};

    static CenteredBox from_bounds(const Bounds& box) { return {box.centre(), (box.max - box.min) / 2.0f}; }
    CenteredBox operator+(const CenteredBox& other) const {
        return {center + other.center, half_size + other.half_size};
    }
    CenteredBox operator*(float factor) const { return {center * factor, half_size * std::abs(factor)}; }

    CenteredBox transform_by(const Mat3x4& matrix) const {
        const Mat3x4 absolute_matrix{{glm::abs(matrix.rows[0]), glm::abs(matrix.rows[1]), glm::abs(matrix.rows[2])}};
        return {
            matrix.transform_point(center),
            absolute_matrix * (Vec4(half_size, 0) + Vec4(glm::abs(center) + half_size, 1) * relative_rounding_error)};
    }
    /// From the origin to the farthest corner.
    float get_max_distance() const { return glm::length(glm::abs(center) + half_size); }
    Bounds to_padded_bounds(float margin) const { return {center - half_size - margin, center + half_size + margin}; }
};

Mat3x4 subtract_matrices(const Mat3x4& a, const Mat3x4& b) {
    return {{a.rows[0] - b.rows[0], a.rows[1] - b.rows[1], a.rows[2] - b.rows[2]}};
}

}  // namespace

/// Collects the joint bounds of mesh instances that are visible at the same times.
class SkinBounds::Builder {
public:
    void add_mesh(const Mesh& mesh, const MeshInstance& instance) {
        std::vector<Bounds> binding_boxes(instance.matrices.size());
        for (size_t vertex = 0; vertex < mesh.vertex_count; ++vertex) {
            const Vec3 position = mesh.position(vertex);
            const std::vector<Influence> influences = mesh.influences(vertex);
            for (const Influence& influence : influences) binding_boxes[influence.binding].add(position);
            add_influence_pairs(position, influences, instance);
        }
        for (size_t binding = 0; binding < binding_boxes.size(); ++binding) {
            joints_[instance.matrices[binding]].vertices.add(binding_boxes[binding]);
        }
        for (size_t block = 0; block < get_block_count(mesh.vertex_count); ++block)
            add_morphs(mesh.blocks, block, instance);
    }

    void append_results(std::optional<uint32_t> hiding_morph, std::vector<JointBounds>& out) && {
        for (auto& [key, offsets] : offsets_) {
            offsets.add(Vec3(0));  // For the vertices that the morph does not move.
            joints_[key.first].morphs.push_back({key.second, offsets});
        }
        for (const auto& [key, pair] : pairs_) joints_[key.first].pairs.push_back(pair);
        for (auto& [matrix, joint] : joints_) {
            joint.matrix = matrix;
            joint.hiding_morph = hiding_morph;
            if (!joint.vertices.empty()) out.push_back(std::move(joint));
        }
    }

private:
    /// Dual quaternions combine the joints' results with quaternions that sum to 1, each as long as its weight over the
    /// length of the blended rotation. That length is at least the root of the sum of the squared weights, and counting
    /// only the stronger weights makes this hold at every quality.
    void add_influence_pairs(Vec3 position, std::span<const Influence> sorted_influences,
                             const MeshInstance& instance) {
        const Influence strongest = sorted_influences.front();
        float squared_weight_sum = strongest.weight * strongest.weight;
        float max_deviation_ratio = 0;
        for (const Influence& other : sorted_influences.subspan(1)) {
            squared_weight_sum += other.weight * other.weight;
            max_deviation_ratio += other.weight / std::sqrt(squared_weight_sum);
        }
        for (const Influence& other : sorted_influences.subspan(1)) {
            InfluencePair& pair = pairs_[{instance.matrices[strongest.binding], instance.matrices[other.binding]}];
            pair.other_matrix = instance.matrices[other.binding];
            pair.vertices.add(position);
            pair.max_deviation_ratio = std::max(pair.max_deviation_ratio, max_deviation_ratio);
        }
    }

    void add_morphs(const SkinBlocks& blocks, size_t block, const MeshInstance& instance) {
        const SkinBlocks::Start first = blocks.starts[block];
        const SkinBlocks::Start end = blocks.starts[block + 1];
        for (size_t entry = first.morph; entry < end.morph; ++entry) {
            const SimdBlock* rows = &blocks.offsets[entry * blocks.get_offset_row_count()];
            Bounds offsets;
            for (size_t lane = 0; lane < block_size; ++lane)
                offsets.add(Vec3(rows[0][lane], rows[1][lane], rows[2][lane]));
            for (size_t influence = first.influence; influence < end.influence; ++influence) {
                const uint32_t matrix = instance.matrices[blocks.bindings[influence]];
                offsets_[{matrix, instance.first_morph + blocks.morphs[entry]}].add(offsets);
            }
        }
    }

    /// By matrix.
    std::map<uint32_t, JointBounds> joints_;
    /// By matrix and morph.
    std::map<std::pair<uint32_t, uint32_t>, Bounds> offsets_;
    /// By the strongest matrix and the other.
    std::map<std::pair<uint32_t, uint32_t>, InfluencePair> pairs_;
};

SkinBounds::SkinBounds(const Character& character) {
    std::map<std::optional<uint32_t>, Builder> builders;
    for (const MeshInstance& instance : character.instances) {
        builders[instance.hiding_morph].add_mesh(character.meshes[instance.mesh], instance);
    }
    for (auto& [hiding_morph, builder] : builders) std::move(builder).append_results(hiding_morph, joints_);
}

Bounds SkinBounds::at(std::span<const Mat3x4> matrices, std::span<const float> morph_weights,
                      Blending blending) const noexcept {
    Bounds result;
    for (const JointBounds& joint : joints_) {
        if (is_hidden_by_morph(joint.hiding_morph, morph_weights)) continue;
        const Mat3x4& matrix = matrices[joint.matrix];
        CenteredBox offsets;
        for (const MorphBounds& morph : joint.morphs) {
            offsets = offsets + CenteredBox::from_bounds(morph.offsets) * morph_weights[morph.morph];
        }
        const CenteredBox posed_box = (CenteredBox::from_bounds(joint.vertices) + offsets).transform_by(matrix);
        if (blending == Blending::linear) {
            result.add(posed_box.to_padded_bounds(0));
            continue;
        }
        // A quaternion's rounding error spreads from each axis to the others, even one on which the mesh is flat.
        const float rounding = relative_rounding_error * posed_box.get_max_distance();
        result.add(posed_box.to_padded_bounds(rounding));
        for (const InfluencePair& pair : joint.pairs) {
            const CenteredBox pair_box = CenteredBox::from_bounds(pair.vertices) + offsets;
            const float max_separation =
                pair_box.transform_by(subtract_matrices(matrices[pair.other_matrix], matrix)).get_max_distance();
            result.add(
                pair_box.transform_by(matrix).to_padded_bounds(pair.max_deviation_ratio * max_separation + rounding));
        }
    }
    return result;
}

}  // namespace kineo
