// Crowds that controllers drive.
#include <algorithm>
#include <cmath>
#include <glm/gtc/constants.hpp>

#include "core/precondition.h"
#include "kineo/animator/crowd.h"
#include "kineo/render/crowd.h"

namespace kineo::render {

void CrowdPose::set_clips(std::span<const WeightedClip> weighted_clips, size_t clip_count) {
    std::array<float, 4> top_weights{};
    for (const WeightedClip& weighted_clip : weighted_clips) {
        const auto weakest_slot = static_cast<size_t>(std::ranges::min_element(top_weights) - top_weights.begin());
        if (weighted_clip.clip >= clip_count || !(weighted_clip.weight > top_weights[weakest_slot])) continue;
        clips[weakest_slot] = weighted_clip.clip;
        seconds[weakest_slot] = static_cast<float>(weighted_clip.seconds);
        top_weights[weakest_slot] = weighted_clip.weight;
    }
    if (top_weights.front() > 0) weights = top_weights;
}

void CrowdPose::apply_root_motion(const RootMotion& motion) {
    const RootMotion scaled_motion{motion.translation * double{transform.scale}, motion.yaw};
    const RootMotion accumulated = RootMotion{transform.position, transform.yaw}.then(scaled_motion);
    transform.position = accumulated.translation;
    transform.yaw = static_cast<float>(std::remainder(accumulated.yaw, glm::two_pi<double>()));
}

void follow(Crowd& crowd, const Character& character, std::span<const MemberId> members, std::span<CrowdPose> poses) {
    kineo::detail::check_buffer_size("follow: poses", poses.size(), members.size());
    for (size_t index = 0; index < members.size(); ++index) {
        poses[index].set_clips(crowd.clips(members[index]), character.clips.size());
        poses[index].apply_root_motion(crowd.root_motion(members[index]));
    }
}

}  // namespace kineo::render
