#pragma once

#include <functional>
#include <string_view>

#include "bake/mesh_deformer.h"
#include "kineo/bake/output.h"

namespace kineo::bake {

/// Receives a clip, the index of one of its frames, and a deformer that no other thread is using.
using FrameTask = std::function<void(const PlannedClip& clip, uint32_t frame, MeshDeformer& deformer)>;

/// Runs `task` for each frame of `plan`, on all cores. An exception from `task` cancels the rest and is rethrown.
void for_each_frame(const Plan& plan, const MeshDeformer& deformer, std::string_view stage,
                    const ProgressCallback& on_progress, const FrameTask& task);

}  // namespace kineo::bake
