#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kineo/effect/effect.h"
#include "kineo/load/import.h"
#include "kineo/skeletal/character.h"
#include "kineo/skeletal/socket.h"

// The first step of every bake: selecting the clips and the times at which to sample them.
namespace kineo::bake {

/// The limit on the frame count of a plan, summed over its clips.
inline constexpr size_t max_plan_frame_count = size_t{1} << 20;
/// The range of the frame rates that an error bound selects, in frames per second.
inline constexpr uint32_t min_automatic_fps = 30, max_automatic_fps = 480;
/// The minimum of `PlanOptions::max_error`, in metres.
inline constexpr float min_error_bound = 1e-6f;

/// The options of `make_plan`.
struct PlanOptions {
    /// The names of the clips to bake, in output order. Empty selects all.
    std::vector<std::string> clips;
    /// Frames per second, above 0; each clip takes the nearest rate that divides its duration evenly. Without `fps`,
    /// each takes the lowest rate that meets `max_error`. That suits textures, whose frames are interpolated: set `fps`
    /// for sprites.
    std::optional<double> fps;
    /// Clips to bake with `Wrap::once`, overriding their own wrap mode.
    ClipSelection once;
    /// The names of joints whose transforms are recorded in each frame, for props.
    std::vector<std::string> sockets;
    /// An effect that displaces the vertices before skinning, from time 0 in each clip. Bone textures cannot store it.
    std::optional<Effect> effect;
    /// Bakes `effect` on the rest pose for this many seconds, instead of any clips. The default for a character without
    /// clips is 4.
    std::optional<double> effect_seconds;
    /// Clips to bake with `Wrap::loop`, overriding their own wrap mode. Between `loop` and `once`, a name takes
    /// precedence over a selection of all clips.
    ClipSelection loop;
    /// The maximum distance, in metres, of a vertex that is interpolated between two frames from the runtime's. The
    /// default is 1 mm, or 1/2000 of the longest side of a rest pose larger than 2 m. Ignored if `fps` is set.
    std::optional<float> max_error;
    /// Set if the plan is only for `bake_bones`, which stores more frames. Otherwise rates are raised only while the
    /// frames fit both kinds of texture: `max_texel_count`, or half of that without an explicit `max_error`.
    bool bones_only = false;
};

/// A clip divided into equal steps, with a frame at the start of each. One more frame holds the final pose, unless the
/// clip is a seamless loop. In both cases, frame `step_count % frame_count` is the final pose.
struct PlannedClip {
    std::string name;
    /// The clip to sample. Empty for the rest pose.
    std::optional<Clip> motion;
    ClipTiming timing;
    /// The number of intervals between frames; 0 for a clip of zero duration.
    uint32_t step_count = 0;
    uint32_t frame_count = 1;
    /// The index of the clip's first frame among the frames of the whole plan.
    uint32_t first_frame = 0;
    /// `step_count / duration`, or the requested rate if there are no steps.
    double fps = 0;
    /// The index of the step with the largest interpolation error, if the plan has a `max_error`.
    uint32_t max_error_step = 0;

    /// Returns whether the first frame also serves as the final pose.
    bool is_closed_loop() const { return frame_count == step_count; }
    /// Returns the time in seconds of `frame`, which is relative to the clip and may be fractional.
    double get_frame_time(double frame) const { return step_count == 0 ? 0 : timing.duration * frame / step_count; }
    /// Returns the pose of `skeleton` at `frame`, which is relative to the clip and may be fractional.
    Pose sample_pose(const Skeleton& skeleton, double frame) const;
    /// Returns the root motion at the start of `step`, from 0 to `step_count`, or the identity if the clip has none.
    RootMotion get_root_motion(uint32_t step) const;
};

/// A joint whose transform a bake records, under the name from `PlanOptions::sockets`.
struct PlannedSocket {
    std::string name;
    Socket socket;
};

/// The clips, frames and sockets of a bake, for one character.
struct Plan {
    /// At least one clip. A character without clips gets "rest", with one frame, or "effect".
    std::vector<PlannedClip> clips;
    std::vector<PlannedSocket> sockets;
    std::optional<Effect> effect;
    /// The bound, in metres, from which the rates were selected. Empty for a fixed rate.
    std::optional<float> max_error;
    /// One message for each cause that keeps the error bound from being met.
    std::vector<std::string> warnings;

    /// Returns the frame count, summed over the clips.
    uint32_t get_frame_count() const { return clips.back().first_frame + clips.back().frame_count; }
};

/// Selects the clips and frames of `character` to bake. Fails for a character without triangles, an unknown clip or
/// joint, an option that is out of range, or more than `max_plan_frame_count` frames.
Result<Plan> make_plan(const Character& character, const PlanOptions& options = {});

/// Returns the matrix from the prop space of `socket` to model space in each frame of `clip`.
std::vector<Mat3x4> compute_socket_path(const Skeleton& skeleton, const PlannedClip& clip, const Socket& socket);

}  // namespace kineo::bake
