#pragma once

#include "viewer/document/session.h"

namespace kineo::viewer {

/// Lists the joints that the selected model's clip animates, and plots the curves of one joint. With a controller, the
/// clip is the one with the highest weight.
class CurvesPanel {
public:
    void draw(Session& session);

private:
    /// Which of rotation, position and scale change.
    using Channels = std::array<bool, 3>;
    struct AnimatedJoint {
        uint32_t joint = 0;
        Channels channels{};
    };

    void find_animated_joints(const Clip& clip, const Skeleton& skeleton);

    std::optional<Clip> analyzed_clip_;
    std::vector<AnimatedJoint> animated_joints_;
};

}  // namespace kineo::viewer
