#pragma once

#include "cook/retarget/joint_links.h"

namespace kineo::cooking {

/// Carries a clip's scale tracks to another rig, as factors relative to each reference pose and along the corresponding
/// axes. The pose is retargeted without them, because non-uniform scale would shear the directions that it copies.
class ScaleTransfer {
public:
    /// It borrows `source_rig`.
    ScaleTransfer(const HumanoidRig& source_rig, const HumanoidRig& target_rig, const Counterparts& counterparts,
                  const source::Clip& clip);

    /// Returns `pose` of the source with the scales of its reference pose.
    source::Pose remove_scales(source::Pose pose) const;
    /// Returns how far the scales in `pose` move the source's hips, counting only ancestors without a counterpart.
    glm::dvec3 get_hips_displacement(const source::Pose& pose) const;
    /// Multiplies the scales in `locals`, which are relative to the target's anatomical parents, by those of `pose`.
    void apply_to_locals(const source::Pose& pose, AnatomicalHierarchy::Transforms& locals) const;

private:
    struct Factor {
        uint32_t source_node = 0;
        uint32_t target_node = 0;
        /// Takes a scale along the source node's axes to one along the target node's.
        glm::dmat3 axis_weights{1};
        /// True if the target inherits this scale where the source does not, so that it must be cancelled.
        bool is_divisor = false;
    };

    void add_factors(const HumanoidRig& target_rig, uint32_t node, const Counterpart& counterpart,
                     OptionalNodeIndex parent_counterpart);

    const HumanoidRig& source_rig_;
    /// For each node of the source, whether its scale ever differs from the reference pose's.
    std::vector<bool> is_scaled_;
    /// For each node of the source, the nearest scaled node of itself and its ancestors.
    std::vector<OptionalNodeIndex> nearest_scaled_;
    std::vector<uint32_t> unmatched_ancestors_;
    std::vector<Factor> factors_;
};

}  // namespace kineo::cooking
