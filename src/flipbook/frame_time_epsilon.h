#pragma once

namespace kineo::detail {

/// A time such as 5 / 12.0 may round to just before the frame that it names, so every kind of flipbook adds this many
/// seconds. That is more than a double's rounding error after ten years, and too short to be visible.
inline constexpr double frame_time_epsilon = 2e-7;

}  // namespace kineo::detail
