#pragma once

namespace kineo::source {

/// Describes how to derive one clip from another. The edits apply in the order of the members.
struct ClipEdit {
    /// The start of the range of the source clip to keep, in seconds. Before 0, the first pose is repeated.
    double start_seconds = 0;
    /// The end of the range to keep, in seconds; at least `start_seconds`. After the clip, the last pose is repeated.
    double end_seconds = 0;
    /// Whether to swap the left and right sides of the rig.
    bool is_mirrored = false;
    /// The phase of the cycle at which the result starts, from 0 up to but excluding 1.
    double cycle_offset = 0;
};

}  // namespace kineo::source
