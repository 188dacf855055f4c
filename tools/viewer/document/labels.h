#pragma once

#include "document.h"
#include "viewer/platform/font_selector.h"

namespace kineo::viewer {

/// Adds to `fonts` every name that a panel may display. `scene` is the resolved `document`.
void add_displayed_names(const Document& document, const scene::SceneFile& scene, FontSelector& fonts);

/// Returns the name of `joint` without its rig's prefix, or its index if it has no name.
std::string format_joint_label(const Skeleton& skeleton, uint32_t joint);

/// Converts a key such as "cast_shadows" to "Cast shadows".
std::string format_key_label(std::string_view key);

/// Returns the first file's name and the number of other files, such as "hero.fbx + 2", and "*" for unsaved edits.
std::string format_document_label(const Document& document);

}  // namespace kineo::viewer
