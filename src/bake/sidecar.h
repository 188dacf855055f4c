#pragma once

#include <nlohmann/json.hpp>

#include "kineo/bake/output.h"
#include "kineo/bake/plan.h"

// The JSON metadata that accompanies a bake.
namespace kineo::bake {

/// Keys keep their order.
using Sidecar = nlohmann::ordered_json;

/// Returns `values` as JSON numbers that print with no more digits than a float has.
Sidecar to_json_array(std::span<const float> values);
/// Twelve numbers, row by row.
Sidecar to_json_array(const Mat3x4& matrix);

/// `name`, `duration`, `wrap`, `fps`, `steps`, `frame_count` and `first_frame`; `events`, each with its `name`, `time`
/// and the `frame` that shows then; `root_motion`, null or x, y, z and yaw at each step and at the end; and `sockets`,
/// a matrix a frame under each joint's name.
Sidecar describe_clip(const Skeleton& skeleton, const Plan& plan, const PlannedClip& clip);

/// Bytes of a name that are not UTF-8 become U+FFFD.
OutputFile make_sidecar_file(std::string name, const Sidecar& sidecar);
OutputFile make_text_file(std::string name, std::string_view text);

}  // namespace kineo::bake
