// The view state of a Session, and loading. Edits are in session_edits.cpp.
#include "session.h"

#include <algorithm>
#include <utility>

#include "kineo/formats/image.h"
#include "kineo/render/framing.h"
#include "kineo/skeletal/visibility.h"
#include "kineo/support/exception.h"
#include "labels.h"

namespace kineo::viewer {
namespace {

/// Returns the index of the first object with a controller, or else of the first model.
size_t find_primary_object(std::span<const scene::SceneObject> objects) {
    const auto get_rank = [](const scene::SceneObject& object) {
        return std::pair(object.controller_track.has_value(),
                         std::holds_alternative<scene::ModelObject>(object.content));
    };
    return static_cast<size_t>(std::ranges::max_element(objects, {}, get_rank) - objects.begin());
}

void set_clip(const std::string& clip_name, scene::SceneObject& object) {
    if (auto* sprite = std::get_if<scene::SpriteObject>(&object.content)) {
        SpriteClip clip = value_or_throw(sprite->flipbook->clip(clip_name));
        // The object's current clip has the wrap mode that the scene gives it.
        if (clip_name != sprite->clip.get_name()) sprite->clip = std::move(clip);
    } else if (auto* model = std::get_if<scene::ModelObject>(&object.content)) {
        model->clip =
            clip_name.empty() ? std::nullopt : std::optional(value_or_throw(model->character->clip(clip_name)));
    } else {
        throw ErrorException({"clip \"" + clip_name + "\": only models and sprites have clips", ErrorCode::not_found});
    }
    object.controller_track.reset();
}

/// Returns the address of the asset that a stage uploads once for all objects, or null if `object` has none.
const void* get_shared_asset(const scene::SceneObject& object) {
    if (const auto* model = std::get_if<scene::ModelObject>(&object.content)) return model->character.get();
    const auto* sprite = std::get_if<scene::SpriteObject>(&object.content);
    return sprite != nullptr ? sprite->flipbook.get() : nullptr;
}

Value get_camera_value(const Document& document) {
    return document.source ? document.source->get_json().get("/camera") : Value();
}

/// Resolves `document` with the edits of `previous` if they still apply, and otherwise without them.
scene::SceneFile resolve_with_edits(Document& document, const Document* previous) {
    if (previous == nullptr || !previous->source || !document.source) return document.resolve_source();
    if (std::optional<EditedJson> edited_source = document.source->replay_edits(*previous->source)) {
        if (auto scene = catch_to_result([&] { return document.resolve_json(*edited_source); })) {
            document.source = std::move(edited_source);
            return std::move(*scene);
        }
    }
    return document.resolve_source();
}

}  // namespace

Session::Session(ImGuiBackend& backend, const Paths& files, SpriteLoadOptions sprite_options)
    : backend_(&backend), sprite_options_(std::move(sprite_options)) {
    load_files(files, false);
    reset_camera();
    select_object(find_primary_object(scene_->objects));
}

void Session::load_files(const Paths& files, bool is_reload) {
    const auto file_watcher = std::make_shared<FileWatcher>();
    SpriteLoadOptions options = sprite_options_;
    options.on_read = [file_watcher](const std::filesystem::path& file) { file_watcher->add_file(file); };
    const Result<void> result = catch_to_result([&] {
        auto document = std::make_unique<Document>(files, options);
        scene::SceneFile scene = resolve_with_edits(*document, is_reload ? document_.get() : nullptr);
        const Result<void> stage_result =
            catch_to_result([&] { replace_scene(std::move(scene), is_reload ? previewed_clips_ : PreviewedClips()); });
        if (!stage_result) throw ErrorException(stage_result.error().with_context(files[0].string()));
        document_ = std::move(document);
    });
    // A file that the failed reload needed may appear later.
    if (!result && is_reload) file_watcher_->add_files(*file_watcher);
    value_or_throw(result);
    file_watcher_ = file_watcher;
    error_message.clear();
    add_displayed_names(*document_, *scene_, backend_->fonts);
}

void Session::replace_scene(scene::SceneFile scene, PreviewedClips previewed_clips) {
    // The preview of an object or a clip that no longer exists ends.
    std::erase_if(previewed_clips, [&](const auto& preview) {
        return preview.first >= scene.objects.size() ||
               !catch_to_result([&] { set_clip(preview.second, scene.objects[preview.first]); });
    });
    auto new_scene = std::make_unique<scene::SceneFile>(std::move(scene));
    stage_.emplace(value_or_throw(scene::Stage::create(backend_->renderer, *new_scene, viewport_size_)));
    scene_ = std::move(new_scene);
    previewed_clips_ = std::move(previewed_clips);
    if (selected_index_ >= scene_->objects.size()) selected_index_ = 0;
}

void Session::replace_object(scene::SceneFile resolved_scene, size_t object_index) {
    scene::SceneObject& object = resolved_scene.objects[object_index];
    if (get_shared_asset(object) != get_shared_asset(scene_->objects[object_index]))
        return replace_scene(std::move(resolved_scene), previewed_clips_);
    if (previewed_clips_.contains(object_index)) set_clip(previewed_clips_.at(object_index), object);
    scene_->objects[object_index] = std::move(object);
    value_or_throw(stage_->reload_object(object_index));
}

void Session::reload_selected_object() {
    const float previous_bounds_size = get_object_bounds().size();
    value_or_throw(stage_->reload_object(selected_index_));
    update_view(previous_bounds_size);
}

void Session::open_files(const Paths& files) {
    apply_edits(false);
    // A grid applies only to the sheet that it was given with.
    const auto grid = sprite_options_.grid;
    if (files[0] != document_->files[0]) sprite_options_.grid.reset();
    if (const Result<void> result = catch_to_result([&] { load_files(files, false); }); !result) {
        sprite_options_.grid = grid;
        error_message = result.error().message;
        return;
    }
    transport = {.speed = transport.speed};
    reset_camera();
    select_object(find_primary_object(scene_->objects));
}

void Session::reload_files() {
    apply_edits(false);
    const float previous_bounds_size = get_object_bounds().size();
    const Value previous_camera = get_camera_value(*document_);
    const Paths files = document_->files;
    if (const Result<void> result = catch_to_result([&] { load_files(files, true); }); !result) {
        error_message = result.error().message;
        return;
    }
    if (get_camera_value(*document_) != previous_camera) reset_camera();
    if (get_model() == nullptr || selected_joint >= get_model()->character->skeleton.get_joint_count())
        selected_joint.reset();
    followed_position_.reset();
    update_view(previous_bounds_size);
}

void Session::select_object(size_t object_index) {
    selected_index_ = object_index;
    selected_joint.reset();
    followed_position_.reset();
    update_view(get_object_bounds().size());
}

void Session::update_view(float previous_bounds_size) {
    track_ = make_track(*scene_, get_object(), document_->is_scene_file, previewed_clips_.contains(selected_index_));
    // A camera that moved at every clip or every export would make them hard to compare.
    const float size_ratio = get_object_bounds().size() / previous_bounds_size;
    if (!is_camera_manual_ && (size_ratio > 1.25f || size_ratio < 0.6f)) fit_camera();
    compose_frame(viewport_size_);
}

Result<void> Session::preview_clip(const std::string& clip_name) {
    return catch_to_result([&] {
        set_clip(clip_name, scene_->objects[selected_index_]);
        previewed_clips_[selected_index_] = clip_name;
        transport.seconds = 0;
        reload_selected_object();
    });
}

void Session::end_preview() {
    apply_edits(false);
    if (previewed_clips_.erase(selected_index_) == 0) return;
    const float previous_bounds_size = get_object_bounds().size();
    replace_object(document_->resolve_source(), selected_index_);
    transport.seconds = 0;
    update_view(previous_bounds_size);
}

bool Session::has_controller() const {
    return !document_->source || !get_json().get(make_object_pointer(selected_index_) + "/controller").is_null();
}

void Session::bake_probes() {
    if (const Result<void> result = stage_->bake_probes(); !result) error_message = result.error().message;
    compose_frame(viewport_size_);
}

OrbitCamera& Session::edit_camera() {
    is_camera_manual_ = true;
    return camera_;
}

void Session::fit_camera() {
    const std::span<const Bounds> object_bounds = stage_->get_object_bounds();
    Bounds scene_bounds;
    for (const Bounds& box : object_bounds) scene_bounds.add(box);
    stage_->fit_environment(viewport_size_);
    // The center of a scene with a sea and a sky is far from the target of its camera, so the pivot is the main model.
    const size_t primary_index = find_primary_object(scene_->objects);
    const bool has_subject =
        scene_->camera && std::holds_alternative<scene::ModelObject>(scene_->objects[primary_index].content);
    camera_ = OrbitCamera(stage_->get_scene().camera, has_subject ? object_bounds[primary_index] : scene_bounds);
    // A viewport that is narrower than the scene's image still shows the image's full width.
    const float width_ratio = scene_->size.get_aspect_ratio() / viewport_size_.get_aspect_ratio();
    if (scene_->camera && width_ratio > 1) camera_.scale_field_of_view(width_ratio);
    if (document_->is_scene_file || std::holds_alternative<scene::ModelObject>(scene_->objects[0].content)) return;
    // A sprite or a plane gets a margin, and a horizontal plane is viewed from a higher angle than a character.
    if (!camera_.get_camera().view_height) camera_.rotate({0, 0.09f});
    camera_.fit_points(render::get_box_corners({&scene_bounds, 1}), viewport_size_.get_aspect_ratio());
}

void Session::reset_camera() {
    is_camera_manual_ = false;
    fit_camera();
}

void Session::frame_selection() {
    const scene::ObjectFrameState& state = get_object_state();
    std::vector<Vec3> points;
    if (get_model() != nullptr) points = compute_visible_positions(*get_model()->character, state.animator->pose());
    for (Vec3& point : points) point = state.placement.transform_point(point);
    if (points.empty()) points = render::get_box_corners({&get_object_bounds(), 1});
    edit_camera().fit_points(points, viewport_size_.get_aspect_ratio());
}

render::Scene Session::make_frame() {
    // The stage fits the depth range and the key light to the scene's camera.
    const std::optional<render::Camera> scene_camera = std::exchange(scene_->camera, camera_.get_camera());
    stage_->fit_environment(viewport_size_);
    scene_->camera = scene_camera;
    return stage_->make_frame(transport.seconds);
}

const render::Scene& Session::compose_frame(render::Size viewport_size) {
    if (std::exchange(viewport_size_, viewport_size) != viewport_size && !is_camera_manual_) fit_camera();
    frame_ = make_frame();
    const Vec3 position = get_object_state().placement.get_translation();
    const Vec3 displacement = position - std::exchange(followed_position_, position).value_or(position);
    if (follows_object && displacement != Vec3(0)) {
        edit_camera().translate(displacement);
        frame_ = make_frame();
    }
    return frame_;
}

Result<std::vector<std::byte>> Session::encode_screenshot() {
    return backend_->renderer.draw(compose_frame(viewport_size_), viewport_size_).and_then(formats::write_png);
}

}  // namespace kineo::viewer
