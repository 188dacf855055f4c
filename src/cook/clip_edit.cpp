#include "cook/clip_edit.h"

#include <utility>

#include "kineo/cook/motion.h"
#include "source/root_motion_baking.h"
#include "source/trim.h"
#include "support/error.h"

namespace kineo::cooking {
namespace {

/// In a cycle with root motion, the second part continues from where the first part ends.
source::Clip offset_cycle(const source::Model& model, source::Clip clip, double cycle_offset) {
    clip = value_or_throw(with_travel(model, std::move(clip), RootMotionMode::automatic));
    const RootMotionTrack path(std::exchange(clip.root_path, {}));
    clip = source::rotate_clip(clip, cycle_offset * clip.duration);
    if (path.empty()) return clip;
    source::bake_root_motion(model, clip, [&](double phase) {
        return path.sample(0).then(path.sample_delta_looped(cycle_offset, cycle_offset + phase));
    });
    return clip;
}

}  // namespace

source::Clip apply_clip_edit(const source::Model& model, const source::Clip& clip, const source::ClipEdit& edit,
                             std::vector<std::string>& warnings) {
    const auto apply_trim = [&](const source::Clip& untrimmed) {
        return trim_clip(untrimmed, edit.start_seconds, edit.end_seconds);
    };
    source::Clip edited =
        clip.root_path.empty() ? apply_trim(clip) : apply_trim(bake_root_path_into_tracks(model, clip));
    if (edit.is_mirrored) {
        Result<source::Clip> mirrored_clip = mirrored(model, edited);
        if (mirrored_clip) {
            edited = std::move(*mirrored_clip);
        } else {
            warnings.push_back(mirrored_clip.error().message);
        }
    }
    if (edit.cycle_offset > 0 && edited.duration > 0)
        edited = offset_cycle(model, std::move(edited), edit.cycle_offset);
    return edited;
}

}  // namespace kineo::cooking
