#include "bake/frame_loop.h"

#include <algorithm>

#include "support/parallel.h"

namespace kineo::bake {

void for_each_frame(const Plan& plan, const MeshDeformer& deformer, std::string_view stage,
                    const ProgressCallback& on_progress, const FrameTask& task) {
    const uint32_t frame_count = plan.get_frame_count();
    std::vector<MeshDeformer> deformers(compute_worker_count(frame_count, 0), deformer);
    for_each_index(frame_count, deformers.size(), [&](size_t frame, size_t worker) {
        if (worker == 0 && on_progress) on_progress(stage, frame + 1, frame_count);
        const PlannedClip& clip = *--std::ranges::upper_bound(plan.clips, frame, {}, &PlannedClip::first_frame);
        task(clip, static_cast<uint32_t>(frame) - clip.first_frame, deformers[worker]);
    });
}

}  // namespace kineo::bake
