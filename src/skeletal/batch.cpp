#include "kineo/skeletal/batch.h"

#include "core/precondition.h"

namespace kineo {

void to_skinning(const Character& character, std::span<const ClipSample> samples, size_t clips_each,
                 PoseWorkspace& workspace, std::span<Mat3x4> out) noexcept {
    const size_t size = character.skin.size();
    detail::check_buffer_size("to_skinning: out", out.size(), clips_each > 0 ? samples.size() / clips_each * size : 0);
    const uint64_t skeleton_id = workspace.pose.get_skeleton_id();
    detail::check_precondition(skeleton_id == 0 || skeleton_id == character.skeleton.get_rest_pose().get_skeleton_id(),
                               "to_skinning: character and workspace belong to different skeletons");
    sample_each(samples, clips_each, workspace.pose, [&](size_t index) {
        to_skinning(character.skeleton, character.skin, workspace, out.subspan(index * size, size),
                    out.subspan((index + 1) * size));
    });
}

}  // namespace kineo
