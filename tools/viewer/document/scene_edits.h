#pragma once

#include <map>

#include "document.h"

// The edits that are more than one value of the inspector.
namespace kineo::viewer {

/// Whether each mesh of an object is visible, by the name that a scene's "hide" takes.
using MeshVisibility = std::map<std::string, bool>;

/// `object` is element `object_index` of the resolved `json`. Empty unless it is a model.
MeshVisibility get_mesh_visibility(const JsonDocument& json, size_t object_index, const scene::SceneObject& object);

/// Returns the edit that removes `mesh_name` from an object's "hide", or appends it.
Edit make_visibility_edit(const JsonDocument& json, size_t object_index, const std::string& mesh_name, bool is_visible);

/// Returns the insertion of `key`, for a parameter of `controller`, into an object's timeline.
Edit make_timeline_edit(const JsonDocument& json, size_t object_index, const Controller& controller,
                        const scene::ParameterKey& key);

/// Makes an object play `clip_name`, and removes its controller with the keys that depend on it.
void store_clip(size_t object_index, const std::string& clip_name, JsonDocument& json);

/// Sets the scene's camera, and its image size in pixels.
void store_view(const render::Camera& camera, render::Size size, JsonDocument& json);

/// Changes the paths of `json`, a copy of the source of `document`, so that they are valid in a file at `destination`.
void rebase_paths(const Document& document, const std::filesystem::path& destination, JsonDocument& json);

}  // namespace kineo::viewer
