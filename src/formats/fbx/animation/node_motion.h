#pragma once

#include "formats/fbx/animation/fit.h"
#include "formats/fbx/rig.h"

namespace kineo::formats::fbx {

/// One node's transform in one clip, or at rest, as a translation, rotation and scale in Kineo's units and axes.
class NodeMotion {
public:
    /// Without a stack, the node is at rest.
    NodeMotion(const Rig& rig, const RigNode& node, const AnimationStack* stack, Budget& budget);

    bool has_keys() const;

    source::Transform evaluate_start_transform() const;
    /// Curves that the clip does not animate are empty, and `node` is not set.
    source::NodeTrack fit_track(double duration, double translation_tolerance, Budget& budget) const;

private:
    struct AnimatedScaleFactor {
        AnimatedProperty scale;
        bool inverse;
    };
    static DualNumber<glm::dvec3> apply_scale_factors(DualNumber<glm::dvec3> value,
                                                      std::span<const AnimatedScaleFactor> factors, double seconds,
                                                      Side side);
    /// Adds the pre- and post-rotation. Both of these are linear, so they serve for slopes too.
    glm::dquat apply_pre_post_rotation(const glm::dquat& angle_rotation) const {
        return node_.pre_rotation * angle_rotation * node_.inverse_post_rotation;
    }
    /// Applies the pre- and post-rotation, and converts to Kineo's axes.
    glm::dquat to_parent_space(const glm::dquat& angle_rotation) const;

    Signal<glm::dvec3> make_translation_signal() const;
    Signal<glm::dquat> make_rotation_signal() const;
    Signal<glm::dvec3> make_scale_signal() const;

    const CoordinateConversion& space_;
    const RigNode& node_;
    AnimatedProperty translation_;
    AnimatedProperty angles_;
    AnimatedProperty scale_;
    std::vector<AnimatedScaleFactor> translation_factors_;
    std::vector<AnimatedScaleFactor> scale_factors_;
};

/// The node's Lcl Scaling property.
AnimatedProperty read_local_scale(const RigNode& node, const AnimationStack* stack);

}  // namespace kineo::formats::fbx
