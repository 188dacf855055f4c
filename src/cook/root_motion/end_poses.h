#pragma once

#include "cook/root_motion/rig_metrics.h"

namespace kineo::cooking {

/// The heights of a root path at the start and at the end of a clip, in metres.
struct HeightChange {
    double start = 0;
    double end = 0;
};

/// Classifies a clip by its first and last pose.
class EndPoses {
public:
    /// Borrows `rig`. `trunk` is the node that carries the body.
    EndPoses(const RigMetrics& rig, const source::Clip& clip, uint32_t trunk);

    /// The height of the lowest joint in the rest pose.
    double get_ground_height() const { return ground_height_; }
    /// From the trunk's first position to its last.
    glm::dvec3 get_displacement() const;
    /// Whether the trunk and both feet of a humanoid end rotated. A twist of the hips into a stance moves no feet.
    bool rotates_with_feet() const;

    /// Whether the body topples or collapses, or gets up from having done so.
    bool is_fall() const;
    /// Whether the trunk changes height above a foot that stays where it is, as in sitting down.
    bool is_anchored() const;
    /// Whether most of the model's vertices stay behind, as scenery and other characters do.
    bool is_mostly_stationary() const;
    /// The change in the level of the ground, if the body climbs or descends. With `include_drops`, a clip that starts
    /// above the ground and lands counts too.
    std::optional<HeightChange> find_height_change(bool include_drops) const;

private:
    struct Posture {
        std::vector<glm::dmat4> matrices;
        double min_height = 0;
        double max_height = 0;
    };

    Posture measure_posture(std::vector<glm::dmat4> matrices) const;
    glm::dvec3 get_node_displacement(uint32_t node) const;
    glm::dquat get_node_rotation(uint32_t node) const;

    const RigMetrics& rig_;
    uint32_t trunk_;
    double sway_distance_;
    /// The trunk, its descendants and a humanoid's limbs. A root joint that stays on the ground is not among them.
    std::vector<uint32_t> body_nodes_;
    double ground_height_;
    Posture first_;
    Posture last_;
};

}  // namespace kineo::cooking
