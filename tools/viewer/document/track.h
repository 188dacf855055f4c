#pragma once

#include "kineo/scene/scene_file.h"

namespace kineo::viewer {

/// The timeline's contents for one object. Times are in seconds of scene time.
struct Track {
    /// The scene's duration or, for asset files, the clip's.
    double length = 0;
    /// Whether playback continues past `length`, as for a controller that is opened without a scene file.
    bool is_unbounded = false;
    /// The clip's events, or a controller's parameter keys.
    std::vector<Event> markers;
    /// The start time of each frame of a sprite. If empty, each step is `step_seconds`.
    std::vector<double> frame_starts;
    double step_seconds = 1.0 / 30;

    /// Returns the time one step after or before `seconds`. It wraps at the ends, unless the track is unbounded.
    double find_step_time(double seconds, bool is_forward) const;
    /// Returns a time just before `length`, at which a looping clip would wrap to its start.
    double get_end_seconds() const;
};

/// `is_preview` is whether `object` plays a previewed clip, whose length then replaces the duration of a scene file.
Track make_track(const scene::SceneFile& scene, const scene::SceneObject& object, bool is_scene_file, bool is_preview);

/// Converts `seconds` of scene time to the time of `object`.
double to_object_seconds(const scene::SceneObject& object, double seconds);

}  // namespace kineo::viewer
