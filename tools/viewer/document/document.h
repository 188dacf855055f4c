#pragma once

#include <memory>
#include <optional>
#include <set>

#include "kineo/document/json_document.h"
#include "kineo/load/flipbook.h"
#include "kineo/scene/scene_file.h"

namespace kineo::viewer {

using document::append_to_pointer;
using document::JsonDocument;
using document::Value;
using Paths = std::vector<std::filesystem::path>;

/// One change to a scene's JSON.
struct Edit {
    std::string pointer;
    /// Null removes the key.
    Value value;
    /// Whether `value` is inserted into an array, instead of replacing the value at `pointer`.
    bool is_insertion = false;
};

/// A scene's JSON, and the edits that have been applied to it, which a reload applies again.
class EditedJson {
public:
    explicit EditedJson(JsonDocument json)
        : json_(std::move(json)), original_value_(json_.get("")), saved_value_(original_value_) {}

    const JsonDocument& get_json() const { return json_; }
    /// Throws if `edit.pointer` has an invalid array index.
    void apply_edit(const Edit& edit);
    /// Returns a copy with the edits of `previous`. Empty if `previous` has no edits, or started from other values.
    std::optional<EditedJson> replay_edits(const EditedJson& previous) const;
    /// Returns whether any value differs from the last save or, before the first, from the original.
    bool has_unsaved_edits() const { return has_unsaved_edits_; }
    void mark_saved();

private:
    JsonDocument json_;
    Value original_value_;
    Value saved_value_;
    bool has_unsaved_edits_ = false;
    std::vector<Edit> edits_;
};

/// The open files, as a scene document. Asset files get a generated one, so they are displayed, edited and saved
/// exactly as a scene file is.
struct Document {
    /// Reads `paths`, which are one scene file, or asset files that combine as for `kineo import`. Throws on failure.
    /// `options.on_read` receives each file that is needed, even then, and is kept for the life of the document.
    Document(Paths paths, const SpriteLoadOptions& options);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    /// Resolves `json`, which is `source` or an edited copy of it, with the cached assets. Throws on failure.
    scene::SceneFile resolve_json(const EditedJson& json);
    /// Resolves `source`. Throws on failure.
    scene::SceneFile resolve_source();

    Paths files;
    bool is_scene_file = false;
    /// The base of the relative paths in `source`.
    std::filesystem::path directory;
    /// Every file that was read.
    std::set<std::filesystem::path> input_files;
    /// Empty for a controller alone, which a scene file cannot express.
    std::optional<EditedJson> source;

private:
    FileReadCallback on_read_;
    std::optional<scene::AssetCache> asset_cache_;
};

/// Returns the JSON pointer to an element of a scene's "objects".
std::string make_object_pointer(size_t object_index);

/// Returns the files to open after a drop. Clips and controllers are added to open asset files; any other file replaces
/// them. `scene` is the resolved `document`.
Paths merge_dropped_files(const Document& document, const scene::SceneFile& scene, const Paths& dropped_files);

}  // namespace kineo::viewer
