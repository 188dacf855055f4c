#pragma once

#include "cook/retarget/bind_pose.h"
#include "cook/retarget/joint_name_mapping.h"

namespace kineo::cooking {

/// For each node of the source that has a matching node, the matrix `C` with `target_world = source_world * C`.
using AxisCorrections = std::vector<glm::dmat4>;

/// How the bones of two rigs differ. Entries are nodes of the source, parents first.
struct BoneDifferences {
    /// Nodes with another offset from their nearest shared ancestor, in that ancestor's axes and units.
    std::vector<uint32_t> displaced;
    /// The displaced nodes whose offsets differ in direction alone, which implies other joint axes.
    std::vector<uint32_t> reoriented;
    /// Nodes with another scale.
    std::vector<uint32_t> rescaled;
    /// The number of offsets that were compared.
    size_t bone_count = 0;
};

/// Compares the nodes of two models that have the same names. A file's rest pose may be any frame of its animation, so
/// bind poses are compared where skins supply them. It borrows both models.
class RigComparison {
public:
    RigComparison(const source::Model& borrowed_source, const source::Model& borrowed_target,
                  const JointMap& joint_map);

    const source::Model& source_model;
    const source::Model& target_model;
    const JointNameMapping name_mapping;
    const BindPose source_bind;
    const BindPose target_bind;

    /// Differences that `clip` explains by animating a node are ignored. An offset may also differ by
    /// `relative_tolerance` of its length.
    BoneDifferences compare_bones(const source::Clip& clip, double relative_tolerance = 0) const;
    /// Returns a node of `source_model` whose parent does not correspond to that of its matching node, so that its
    /// tracks cannot be copied. With `allow_resizing`, the topmost shared nodes may be below parents of different
    /// scales.
    OptionalNodeIndex find_reparented_node(const source::Clip& clip, bool allow_resizing) const;
    /// Returns corrections if a rigid transform brings all shared joints within `relative_tolerance` of the target's
    /// size from their matching nodes, in the bind poses or else at rest.
    std::optional<AxisCorrections> find_axis_corrections(double relative_tolerance = 1e-3) const;
    /// Whether `corrections` rotate a joint that both skins bind.
    bool has_other_bind_axes(const AxisCorrections& corrections) const;

    /// Whether both models bind this node of `source_model` and its parent, so that its bind transform is not a posed
    /// one.
    bool has_known_bind(uint32_t node) const;
    /// Whether a joint that both models have is above this node of `source_model`.
    bool has_shared_joint_above(uint32_t node) const;

private:
    using Matrices = std::vector<glm::dmat4>;

    bool is_bound_in_both(uint32_t node) const;
    bool is_displaced(uint32_t node, const source::NodeTrack* track, double relative_tolerance) const;
    bool has_same_bone_length(uint32_t node) const;
    bool is_rescaled(uint32_t node, const source::NodeTrack* track) const;
    std::vector<uint32_t> list_shared_joints() const;

    Matrices source_rest_;
    Matrices target_rest_;
    /// Of the target's skeleton, in metres.
    double size_;
    /// For each node of `source_model`, its nearest ancestor that has a matching node.
    std::vector<OptionalNodeIndex> shared_ancestors_;
    std::vector<bool> has_shared_joint_above_;
};

}  // namespace kineo::cooking
