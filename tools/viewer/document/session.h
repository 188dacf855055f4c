#pragma once

#include <map>

#include "document.h"
#include "kineo/scene/stage.h"
#include "orbit_camera.h"
#include "transport.h"
#include "viewer/platform/file_watcher.h"
#include "viewer/platform/imgui_backend.h"

namespace kineo::viewer {

/// The view state that a saved scene includes in addition to the edits.
struct SceneSaveOptions {
    /// The viewport's camera and size.
    bool stores_view = false;
    /// The previewed clips, in place of their objects' clips or controllers.
    bool stores_previews = false;
};

/// The open document and its view state, independent of any panel. Edits change the document. The camera, the time, the
/// selection and clip previews do not. After a failed operation, the previous scene remains displayed.
class Session {
public:
    /// Borrows `backend`. Throws if `files` fail to load.
    Session(ImGuiBackend& backend, const Paths& files, SpriteLoadOptions sprite_options);

    /// Replaces the document, or sets `error_message`.
    void open_files(const Paths& files);
    /// Reads the files again, or sets `error_message`. Keeps the view state, and the edits if they still apply.
    void reload_files();
    bool poll_file_changes() { return file_watcher_->poll_changes(); }

    const Document& get_document() const { return *document_; }
    /// Returns the resolved document, with the previews applied.
    const scene::SceneFile& get_scene() const { return *scene_; }
    /// Returns the JSON with every edit, including a drag in progress. The document must have a source.
    const JsonDocument& get_json() const { return (draft_ ? draft_->source : *document_->source).get_json(); }

    size_t get_selected_index() const { return selected_index_; }
    void select_object(size_t object_index);
    /// These describe the selected object. The pointers are null unless it is of that kind.
    const scene::SceneObject& get_object() const { return scene_->objects[selected_index_]; }
    const scene::ModelObject* get_model() const { return std::get_if<scene::ModelObject>(&get_object().content); }
    const scene::SpriteObject* get_sprite() const { return std::get_if<scene::SpriteObject>(&get_object().content); }
    const scene::PlaneObject* get_plane() const { return std::get_if<scene::PlaneObject>(&get_object().content); }
    const scene::ObjectFrameState& get_object_state() const { return stage_->get_object_state(selected_index_); }
    const Bounds& get_object_bounds() const { return stage_->get_object_bounds()[selected_index_]; }
    const Track& get_track() const { return track_; }

    /// Plays a clip of the selected object from time 0, without an edit. An empty `clip_name` is a model's rest pose.
    Result<void> preview_clip(const std::string& clip_name);
    /// Returns the selected object to the clip or controller that the document gives it.
    void end_preview();
    bool has_previews() const { return !previewed_clips_.empty(); }
    /// Returns whether the document gives the selected object a controller, even if a preview replaces it.
    bool has_controller() const;

    /// Queues an edit of the selected object or of the scene's settings. References into the scene stay valid.
    void queue_edit(Edit edit) { queued_edits_.push_back(std::move(edit)); }
    /// Sets a parameter of the selected object's controller from the current time on, by a key in its timeline.
    void set_parameter(ParameterId parameter, double value);
    void clear_timeline();
    /// Applies the queued edits, or sets `error_message`, and invalidates references into the scene. While
    /// `is_dragging`, only the values that need no GPU upload take effect.
    void apply_edits(bool is_dragging);
    /// Returns a number that increases whenever an edit changes the displayed scene.
    uint64_t get_revision() const { return revision_; }
    bool has_unsaved_edits() const { return document_->source && document_->source->has_unsaved_edits(); }
    /// Call it after the result of `encode_scene` has been written.
    void mark_saved() { document_->source->mark_saved(); }
    void bake_probes();

    /// Returns the camera for a manual change, which ends its automatic fitting.
    OrbitCamera& edit_camera();
    void reset_camera();
    void frame_selection();

    /// Evaluates the scene at the current time, for a viewport of `viewport_size` pixels.
    const render::Scene& compose_frame(render::Size viewport_size);
    const render::Scene& get_frame() const { return frame_; }
    render::Size get_viewport_size() const { return viewport_size_; }
    /// Returns the statistics of the last rendered frame.
    render::FrameStatistics get_statistics() const { return backend_->renderer.statistics(); }

    /// Returns a PNG file of the viewport, without overlays.
    Result<std::vector<std::byte>> encode_screenshot();
    /// Returns the bytes of the edited scene, for a file at `destination`.
    Result<std::vector<std::byte>> encode_scene(const std::filesystem::path& destination, SceneSaveOptions options);

    Transport transport;
    /// A joint of the selected model.
    std::optional<uint32_t> selected_joint;
    /// Whether the camera moves with the selected object.
    bool follows_object = false;
    /// The failure of the last operation, or empty.
    std::string error_message;

private:
    using PreviewedClips = std::map<size_t, std::string>;

    /// Edits that have been resolved, and wait for the end of a drag.
    struct Draft {
        EditedJson source;
        scene::SceneFile scene;
        /// The object whose player must be rebuilt.
        std::optional<size_t> object_index;
    };

    void load_files(const Paths& files, bool is_reload);
    void replace_scene(scene::SceneFile scene, PreviewedClips previewed_clips);
    void replace_object(scene::SceneFile resolved_scene, size_t object_index);
    void reload_selected_object();
    void update_draft(std::span<const Edit> edits);
    void commit_draft();
    /// Updates the view state after a change to the scene. `previous_bounds_size` is that of the selected object.
    void update_view(float previous_bounds_size);
    void fit_camera();
    render::Scene make_frame();

    ImGuiBackend* backend_;
    SpriteLoadOptions sprite_options_;
    std::shared_ptr<FileWatcher> file_watcher_;
    std::unique_ptr<Document> document_;
    /// On the heap, because `stage_` borrows it.
    std::unique_ptr<scene::SceneFile> scene_;
    std::optional<scene::Stage> stage_;
    /// Clip names by object index.
    PreviewedClips previewed_clips_;
    std::vector<Edit> queued_edits_;
    std::optional<Draft> draft_;
    uint64_t revision_ = 0;

    size_t selected_index_ = 0;
    Track track_;
    OrbitCamera camera_;
    bool is_camera_manual_ = false;
    /// The position of the selected object in the previous frame.
    std::optional<Vec3> followed_position_;
    render::Size viewport_size_;
    render::Scene frame_;
};

}  // namespace kineo::viewer
