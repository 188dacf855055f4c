#pragma once

#include "viewer/document/session.h"

namespace kineo::viewer {

/// Draws the right panel: the properties of the selected object and of the scene. Edits are queued in `session`.
void draw_inspector(Session& session);

}  // namespace kineo::viewer
