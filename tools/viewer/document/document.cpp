#include "document.h"

#include <algorithm>

#include "cli/io/import_parts.h"
#include "kineo/load/asset_kind.h"
#include "kineo/load/character.h"
#include "kineo/load/controller.h"
#include "kineo/load/effect.h"
#include "kineo/support/exception.h"
#include "kineo/support/text.h"

namespace kineo::viewer {
namespace {

namespace fs = std::filesystem;

template <class T>
T value_or_throw_for_file(Result<T> result, const fs::path& file) {
    if (!result) throw ErrorException(result.error().with_context(file.string()));
    return std::move(*result);
}

/// An effect applies to every material of the model.
scene::ModelDesc describe_model_files(const cli::ImportParts& parts) {
    const bool needs_merge =
        parts.models.size() > 1 || fs::is_directory(parts.models[0]) || (parts.controller && !parts.has_cooked_model);
    std::vector<std::string> paths;
    for (const fs::path& file : parts.models) paths.push_back(file.string());
    scene::ModelDesc model;
    model.name = parts.models[0].stem().string();
    model.character.paths = needs_merge ? scene::ModelPaths(paths) : scene::ModelPaths(paths[0]);
    if (parts.effect) {
        model.materials.push_back({std::string(scene::ModelDesc::all_materials), {{.effect = parts.effect->string()}}});
    }
    return model;
}

scene::SpriteDesc describe_sprite_file(const fs::path& file, const SpriteLoadOptions& options, bool has_model) {
    scene::SpriteDesc sprite;
    sprite.name = file.stem().string();
    sprite.path = file.string();
    sprite.style.sampler.filter = Filter::point;
    sprite.fps = options.fps;
    sprite.grid = options.grid;
    if (!has_model) return sprite;

    // An unscaled sprite has one metre per pixel and would hide the model, so it gets a human height and stands aside.
    constexpr float height_metres = 1.8f;
    const float height_pixels = std::max(value_or_throw(load_flipbook(file, options)).frames[0].size.y, 1.0f);
    sprite.transform.scale = Vec3(height_metres / height_pixels);
    sprite.transform.position = {height_metres / 2, 0, 0};
    sprite.pivot = Vec2(0, 1);
    return sprite;
}

/// An effect that moves vertices is horizontal, like water. Any other is vertical, with its first texture's aspect.
scene::PlaneDesc describe_effect_file(const fs::path& file, const FileReadCallback& on_read) {
    const EffectGraph graph = value_or_throw(load_effect_graph(file, on_read));
    scene::PlaneDesc plane;
    plane.name = file.stem().string();
    plane.effect_path = file.string();
    if (graph.position.name != "position") {
        plane.facing = render::Facing::up;
        plane.size = Vec2(8);
        plane.divisions = glm::uvec2(96);
    } else if (!graph.textures.empty() && !graph.textures[0].image.empty()) {
        const Image& image = graph.textures[0].image;
        plane.size = {static_cast<float>(image.width) / static_cast<float>(image.height), 1};
    }
    return plane;
}

/// The controller animates the first object. There is no object if `parts` has no model, sprites or effect.
scene::SceneDocument describe_asset_files(cli::ImportParts parts, const SpriteLoadOptions& options) {
    if (parts.controller && parts.models.empty() && !parts.sprites &&
        value_or_throw(load_controller(*parts.controller, {.on_read = options.on_read})).sprites) {
        parts.sprites = parts.controller;
    }
    scene::SceneDocument scene;
    const auto add_object = [&](auto object) {
        if (parts.controller && scene.objects.empty())
            object.controller = {.path = parts.controller->string(), .root_motion = false};
        scene.objects.emplace_back(std::move(object));
    };
    const bool has_model = !parts.models.empty();
    if (has_model) add_object(describe_model_files(parts));
    if (parts.sprites) add_object(describe_sprite_file(*parts.sprites, options, has_model));
    if (parts.effect && !has_model) add_object(describe_effect_file(*parts.effect, options.on_read));
    return scene;
}

/// The controller animates an invisible plane.
scene::SceneFile make_controller_scene(const fs::path& file, const FileReadCallback& on_read) {
    const ControllerFile controller_file = value_or_throw(load_controller(file, {.on_read = on_read}));
    const Controller controller = value_or_throw_for_file(Controller::create(controller_file.spec), file);
    const Effect effect = value_or_throw(Effect::create({.alpha = 0, .surface = {.alpha_mode = AlphaMode::blend}}));
    return {.objects = {{.name = file.stem().string(),
                         .content = scene::PlaneObject{effect},
                         .controller_track = scene::ControllerTrack{controller}}},
            .warnings = controller_file.warnings};
}

bool is_clip_file(const fs::path& file) {
    if (detect_asset_kind(file) != AssetKind::model) return false;
    const Result<source::Model> model = load_model(file, {.textures = false});
    return model && model->meshes.empty();
}

bool is_controller_file(const fs::path& file) {
    return detect_asset_kind(file) == AssetKind::controller;
}

}  // namespace

void EditedJson::apply_edit(const Edit& edit) {
    value_or_throw(edit.is_insertion ? json_.insert(edit.pointer, edit.value) : json_.set(edit.pointer, edit.value));
    // A drag sets one value in every frame, and only the last is needed.
    if (!edit.is_insertion && !edits_.empty() && !edits_.back().is_insertion && edits_.back().pointer == edit.pointer)
        edits_.pop_back();
    edits_.push_back(edit);
    has_unsaved_edits_ = json_.get("") != saved_value_;
}

void EditedJson::mark_saved() {
    saved_value_ = json_.get("");
    has_unsaved_edits_ = false;
}

std::optional<EditedJson> EditedJson::replay_edits(const EditedJson& previous) const {
    if (previous.edits_.empty() || previous.original_value_ != original_value_) return std::nullopt;
    EditedJson result = *this;
    result.saved_value_ = previous.saved_value_;
    for (const Edit& edit : previous.edits_) result.apply_edit(edit);
    return result;
}

Document::Document(Paths paths, const SpriteLoadOptions& options)
    : files(std::move(paths)), on_read_([this, on_read = options.on_read](const fs::path& file) {
          input_files.insert(file);
          if (on_read) on_read(file);
      }) {
    std::ranges::for_each(files, on_read_);
    const auto scene_file =
        std::ranges::find_if(files, [](const fs::path& file) { return detect_asset_kind(file) == AssetKind::scene; });
    is_scene_file = scene_file != files.end();
    std::string text;
    if (is_scene_file) {
        if (files.size() > 1) {
            throw ErrorException({scene_file->string() + ": a scene file cannot be opened together with other files",
                                  ErrorCode::invalid_argument});
        }
        directory = scene_file->parent_path();
        text = as_text(value_or_throw(read_file(*scene_file)));
    } else {
        SpriteLoadOptions sprite_options = options;
        sprite_options.on_read = on_read_;
        const scene::SceneDocument description =
            describe_asset_files(value_or_throw(cli::classify_import_parts(files)), sprite_options);
        if (description.objects.empty()) return;
        text = scene::to_value(description).to_text();
        if (!text.ends_with('\n')) text += '\n';
    }
    source.emplace(value_or_throw_for_file(JsonDocument::parse(std::move(text), scene::get_scene_schema()), files[0]));
    asset_cache_.emplace(directory, on_read_);
}

scene::SceneFile Document::resolve_json(const EditedJson& json) {
    const Result<scene::SceneDocument> description = scene::read_scene_document(json.get_json().to_text());
    Result<scene::SceneFile> result =
        description ? scene::resolve_scene(*description, *asset_cache_) : make_error(description.error());
    if (is_scene_file) return value_or_throw_for_file(std::move(result), files[0]);
    // The user has not seen the generated scene, so its JSON path is removed from the message.
    if (!result && result.error().message.starts_with("objects[")) {
        std::string& message = result.error().message;
        const size_t separator = message.find(": ");
        if (separator < message.find(' ')) message.erase(0, separator + 2);
    }
    return value_or_throw(std::move(result));
}

scene::SceneFile Document::resolve_source() {
    return source ? resolve_json(*source) : make_controller_scene(files[0], on_read_);
}

std::string make_object_pointer(size_t object_index) {
    return append_to_pointer("/objects", object_index);
}

Paths merge_dropped_files(const Document& document, const scene::SceneFile& scene, const Paths& dropped_files) {
    const auto* model = std::get_if<scene::ModelObject>(&scene.objects[0].content);
    const bool accepts_clips =
        model != nullptr && !model->character->instances.empty() && !is_archive_file(document.files[0]);
    const auto can_merge = [&](const fs::path& file) {
        return is_controller_file(file) || (accepts_clips && is_clip_file(file));
    };
    if (document.is_scene_file || !std::ranges::all_of(dropped_files, can_merge)) return dropped_files;

    Paths files = document.files;
    if (std::ranges::any_of(dropped_files, is_controller_file)) std::erase_if(files, is_controller_file);
    files.insert(files.end(), dropped_files.begin(), dropped_files.end());
    return files;
}

}  // namespace kineo::viewer
