#pragma once

#include "viewer/document/session.h"
#include "viewer/platform/widgets.h"

namespace kineo::viewer {

/// Draws the playback buttons, and a ruler for scrubbing below them.
void draw_timeline(Session& session);

/// Pauses one frame after or before the current time.
void step_frame(Session& session, bool is_forward);

/// Draws `markers` along the top of `area`, which spans `length` seconds. A name that does not fit is a tooltip.
void draw_markers(std::span<const Event> markers, const ScreenRect& area, double length);

}  // namespace kineo::viewer
