// The members of Session that edit and save the document.
#include <algorithm>
#include <utility>

#include "kineo/support/exception.h"
#include "scene_edits.h"
#include "session.h"

namespace kineo::viewer {
namespace {

// A stage reads some values of an object in every frame. These functions copy them in place, because the object's
// player refers to their memory.

void copy_live_values(const scene::ModelObject& source, scene::ModelObject& destination) {
    if (source.character != destination.character) return;
    destination.morphs = source.morphs;
    destination.properties = source.properties;
    if (source.materials.size() != destination.materials.size()) return;
    for (size_t layer_index = 0; layer_index < source.materials.size(); ++layer_index) {
        const auto& source_effect = source.materials[layer_index].effect;
        const auto& destination_effect = destination.materials[layer_index].effect;
        if (source_effect && destination_effect) destination_effect->parameters = source_effect->parameters;
    }
}

void copy_live_values(const scene::SpriteObject& source, scene::SpriteObject& destination) {
    destination.style = source.style;
}

void copy_live_values(const scene::PlaneObject& source, scene::PlaneObject& destination) {
    std::ranges::copy(source.parameters, destination.parameters.begin());
    destination.properties = source.properties;
}

void copy_live_values(const scene::CrowdObject& source, scene::CrowdObject& destination) {
    destination.detail = source.detail;
}

void copy_live_values(const scene::SceneObject& source, scene::SceneObject& destination) {
    destination.transform = source.transform;
    destination.displacement = source.displacement;
    std::visit([&]<class Content>(Content& content) { copy_live_values(std::get<Content>(source.content), content); },
               destination.content);
}

void copy_scene_settings(scene::SceneFile source, scene::SceneFile& destination) {
    // Moving a vector keeps the addresses of its elements, which the stage's players hold.
    source.objects = std::move(destination.objects);
    destination = std::move(source);
}

bool has_root_motion(const scene::SceneObject& object) {
    return object.controller_track && object.controller_track->root_motion;
}

}  // namespace

void Session::set_parameter(ParameterId parameter, double value) {
    // The key goes directly into the resolved timeline too, so that the controller need not restart.
    scene::ControllerTrack& track = *scene_->objects[selected_index_].controller_track;
    const scene::ParameterKey key =
        scene::insert_parameter_key(to_object_seconds(get_object(), transport.seconds), parameter, value, track);
    if (document_->source) queue_edit(make_timeline_edit(get_json(), selected_index_, track.controller, key));
    track_ = make_track(*scene_, get_object(), document_->is_scene_file, /*is_preview=*/false);
    ++revision_;
}

void Session::clear_timeline() {
    if (document_->source) return queue_edit({make_object_pointer(selected_index_) + "/timeline"});
    scene_->objects[selected_index_].controller_track->timeline.clear();
    reload_selected_object();
}

void Session::update_draft(std::span<const Edit> edits) {
    EditedJson source = draft_ ? draft_->source : *document_->source;
    std::optional<size_t> object_index = draft_ ? draft_->object_index : std::nullopt;
    for (const Edit& edit : edits) {
        source.apply_edit(edit);
        // The only insertions are timeline keys, which set_parameter has already applied.
        if (!edit.is_insertion && edit.pointer.starts_with(make_object_pointer(selected_index_)))
            object_index = selected_index_;
    }
    scene::SceneFile scene = document_->resolve_json(source);
    copy_scene_settings(scene, *scene_);
    if (object_index) copy_live_values(scene.objects[*object_index], scene_->objects[*object_index]);
    draft_ = Draft{std::move(source), std::move(scene), object_index};
}

void Session::commit_draft() {
    Draft draft = *std::exchange(draft_, std::nullopt);
    const float previous_bounds_size = get_object_bounds().size();
    const bool had_root_motion = has_root_motion(get_object());
    const auto has_changed = [&](std::string_view pointer) {
        return draft.source.get_json().get(pointer) != get_json().get(pointer);
    };
    const bool has_new_camera = has_changed("/camera");
    const bool has_new_probes = has_changed("/probes");

    const Result<void> result = catch_to_result([&] {
        if (draft.object_index) replace_object(std::move(draft.scene), *draft.object_index);
        if (has_new_probes) value_or_throw(stage_->bake_probes());
    });
    if (result) {
        document_->source = std::move(draft.source);
    } else {
        error_message = result.error().message;
        replace_scene(document_->resolve_source(), previewed_clips_);
    }
    if (has_root_motion(get_object()) != had_root_motion) follows_object = !had_root_motion;
    if (has_new_camera) reset_camera();
    update_view(previous_bounds_size);
}

void Session::apply_edits(bool is_dragging) {
    if (!queued_edits_.empty()) {
        const Result<void> result = catch_to_result([&] { update_draft(std::exchange(queued_edits_, {})); });
        error_message = result ? "" : result.error().message;
        ++revision_;
    }
    if (draft_ && !is_dragging) {
        commit_draft();
        ++revision_;
    }
}

Result<std::vector<std::byte>> Session::encode_scene(const std::filesystem::path& destination,
                                                     SceneSaveOptions options) {
    if (!document_->source) {
        return make_error(ErrorCode::invalid_argument,
                          "a controller alone cannot be saved as a scene; open a model or sprites with it");
    }
    return catch_to_result([&] {
        JsonDocument json = get_json();
        if (options.stores_view) store_view(camera_.get_camera(), viewport_size_, json);
        if (options.stores_previews && has_previews()) {
            for (const auto& [object_index, clip_name] : previewed_clips_) store_clip(object_index, clip_name, json);
            // The default duration depends on the clips, and sets the speed of each object's displacement.
            const auto has_displacement = [](const scene::SceneObject& object) {
                return object.displacement != Vec3(0);
            };
            if (scene_->duration > 0 && std::ranges::any_of(scene_->objects, has_displacement))
                value_or_throw(json.set("/duration", scene_->duration));
        }
        rebase_paths(*document_, destination, json);
        const std::string text = json.to_text();
        const auto bytes = std::as_bytes(std::span(text));
        return std::vector(bytes.begin(), bytes.end());
    });
}

}  // namespace kineo::viewer
