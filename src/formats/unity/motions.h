#pragma once

#include "formats/unity/motion_clips.h"
#include "formats/unity/parameters.h"

namespace kineo::formats::unity {

/// What all of a controller's layers share while they are read.
struct ImportContext {
    Project& project;
    ParameterTable& parameters;
    MotionClipResolver& clips;
};

/// The clip or the blend tree that a state refers to. `is_mirrored` swaps left and right in each of its clips.
spec::Motion read_motion(const Reference& motion, const std::string& state, bool is_mirrored,
                         const ImportContext& importer);

}  // namespace kineo::formats::unity
