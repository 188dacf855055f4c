#include <algorithm>
#include <glm/gtc/color_space.hpp>

#include "core/name_lookup.h"
#include "kineo/render/portrait.h"
#include "kineo/scene/morphs.h"
#include "scene/load/resolve.h"

namespace kineo::scene {
namespace {

render::MeshProperties resolve_properties(const MeshPropertiesDesc& desc, bool casts_by_default,
                                          const ErrorLocator& locator) {
    using render::CastShadows;
    render::MeshProperties properties{
        .cast_shadows = desc.cast_shadows.value_or(casts_by_default ? CastShadows::on : CastShadows::off),
        .receive_shadows = desc.receive_shadows,
        .light_probes = desc.light_probes,
        .reflection_probes = desc.reflection_probes,
        .contributes = desc.contributes,
        .quality = desc.quality,
        .skinning = desc.skinning,
        .update_when_offscreen = desc.update_when_offscreen};
    if (desc.anchor && std::holds_alternative<Vec3>(*desc.anchor)) properties.anchor = std::get<Vec3>(*desc.anchor);
    if (desc.bounds) properties.bounds = resolve_box(*desc.bounds, locator);
    return properties;
}

ModelObject resolve_content(const ModelDesc& desc, AssetLoader& loader) {
    const ErrorLocator& locator = loader.get_locator();
    ModelObject model{.character = loader.load_character(desc.character)};
    const Character& character = *model.character;
    if (!desc.character.hidden_meshes.empty() && character.instances.empty()) {
        locator.throw_error(desc.character.hidden_meshes, {"every mesh is hidden; expected at least one to remain"});
    }
    if (!desc.clip) {
        model.clip = render::find_first_moving_clip(character);
    } else if (!desc.clip->empty()) {
        model.clip = locator.value_or_throw(desc.clip, character.clip(*desc.clip));
    }
    model.wrap = desc.wrap.value_or(model.clip ? model.clip->get_timing().wrap : model.wrap);
    const std::vector<std::string> morph_names = make_unique_morph_names(character);
    for (const auto& [name, weight] : desc.morph_weights) {
        model.morphs[locator.value_or_throw(desc.morph_weights,
                                            find_index_by_name(morph_names, name, "morph", std::identity()))] = weight;
    }
    model.properties = resolve_properties(desc.properties, /*casts_by_default=*/true, locator);
    if (desc.root_bone)
        model.properties.root_bone = locator.value_or_throw(desc.root_bone, character.skeleton.joint(*desc.root_bone));
    model.materials = resolve_materials(desc, character, loader);
    return model;
}

Vec2 get_flip_scale(SpriteFlip flip) {
    return {flip == SpriteFlip::x || flip == SpriteFlip::xy ? -1 : 1,
            flip == SpriteFlip::y || flip == SpriteFlip::xy ? -1 : 1};
}

std::vector<render::GridSprite> resolve_copies(const SpriteDesc& desc) {
    if (desc.copies.empty()) return {{{.scale = get_flip_scale(desc.flip), .tint = desc.tint}}};
    std::vector<render::GridSprite> copies;
    copies.reserve(desc.copies.size());
    for (const SpriteCopyDesc& copy : desc.copies) {
        copies.push_back({{.position = copy.position,
                           .rotation = static_cast<float>(glm::radians(copy.rotation_degrees)),
                           .scale = get_flip_scale(desc.flip) * get_flip_scale(copy.flip) * copy.scale,
                           .tint = copy.tint.value_or(desc.tint)},
                          copy.start_seconds});
    }
    return copies;
}

SpriteObject resolve_content(const SpriteDesc& desc, AssetLoader& loader) {
    const ErrorLocator& locator = loader.get_locator();
    const bool is_batch = desc.frame_selection == FrameSelectionStage::batch;
    if (!is_batch && !desc.grid)
        locator.throw_error(desc.frame_selection, {R"(a shader can play only a sheet with a "grid")"});
    if (is_batch && desc.cross_fade)
        locator.throw_error(desc.cross_fade, {R"(this requires "play" to be "vertex" or "fragment")"});

    const std::shared_ptr<const Flipbook> flipbook = loader.load_flipbook(desc);
    SpriteClip clip =
        desc.clip ? locator.value_or_throw(desc.clip, flipbook->clip(*desc.clip)) : flipbook->clips.front();
    if (desc.wrap) clip = clip.with({.wrap = *desc.wrap, .reverse = clip.get_sequence().playback.reverse});

    const SpriteGrid grid = desc.grid.value_or(SpriteGrid());
    render::SpriteStyle style = desc.style;
    style.sampler.v = style.sampler.u;
    return {
        .flipbook = flipbook,
        .clip = clip,
        .frame_selection = desc.frame_selection,
        .grid = {grid.columns, grid.rows, grid.count, grid.first_frame, desc.fps, clip.get_sequence().playback.wrap},
        .cross_fade = desc.cross_fade,
        .style = style,
        .copies = resolve_copies(desc)};
}

PlaneObject resolve_content(const PlaneDesc& desc, AssetLoader& loader) {
    auto [effect, parameters, textures] = resolve_effect(desc.effect_path, desc.effect_inputs, loader);
    const bool is_solid = effect.get_surface().lit && effect.get_surface().alpha_mode != AlphaMode::blend;
    return {.effect = std::move(effect),
            .parameters = std::move(parameters),
            .textures = std::move(textures),
            .size = desc.size,
            .facing = desc.facing,
            .divisions = desc.divisions,
            .properties = resolve_properties(desc.properties, is_solid, loader.get_locator())};
}

/// A model whose controller needs clips that its character lacks gets a copy of the character with those clips.
Result<Controller> create_controller(const ControllerTrackDesc& track, SceneObject& object, AssetLoader& loader) {
    if (auto* model = std::get_if<ModelObject>(&object.content)) {
        const auto& [spec, character] = loader.load_character_controller(track, model->character);
        model->character = character;
        return Controller::create(spec, *character);
    }
    if (const auto* sprite = std::get_if<SpriteObject>(&object.content)) {
        return Controller::create(loader.load_controller(track, sprite->flipbook.get()), *sprite->flipbook);
    }
    return Controller::create(loader.load_controller(track, nullptr));
}

std::vector<ParameterKey> resolve_timeline(const ControllerTrackDesc& track, const Controller& controller,
                                           const ErrorLocator& locator) {
    std::vector<ParameterKey> keys;
    for (const TimelineEntryDesc& entry : track.timeline) {
        for (const auto* assignment : document::sort_by_name(entry.values)) {
            const ParameterId parameter = locator.value_or_throw(entry.values, controller.parameter(assignment->name));
            const bool is_interpolated = controller.get_parameter_type(parameter) == spec::Type::number;
            const double value = std::visit([](auto number) { return static_cast<double>(number); }, assignment->value);
            keys.push_back({entry.seconds, parameter, value, is_interpolated ? entry.ramp_seconds : 0});
        }
    }
    std::ranges::stable_sort(keys, {}, &ParameterKey::seconds);
    return keys;
}

SceneObject make_object(const ObjectCommonDesc& desc, const std::string& path, decltype(SceneObject::content) content) {
    return {.name = desc.name.value_or(path),
            .content = std::move(content),
            .transform = to_transform(desc.transform),
            .displacement = desc.displacement,
            .start_seconds = desc.start_seconds,
            .speed = desc.speed};
}

void attach_controller(const ObjectCommonDesc& desc, const ControllerTrackDesc& track, AssetLoader& loader,
                       SceneObject& object) {
    if (!track.path) return;
    const ErrorLocator& locator = loader.get_locator();
    if (desc.speed < 0) locator.throw_unexpected(desc.speed, "at least 0, since a controller cannot run in reverse");
    const Controller controller = locator.value_or_throw(track.path, create_controller(track, object, loader));
    object.controller_track =
        ControllerTrack{controller, resolve_timeline(track, controller, locator), track.root_motion};
}

std::string get_first_path(const ModelPaths& paths) {
    const auto* merged_paths = std::get_if<std::vector<std::string>>(&paths);
    if (merged_paths == nullptr) return std::get<std::string>(paths);
    return merged_paths->front();
}

}  // namespace

Vec4 to_linear(Rgba8 color) {
    return glm::convertSRGBToLinear(Vec4(color.r, color.g, color.b, color.a) / 255.0f);
}

Transform to_transform(const TransformDesc& desc) {
    const auto* degrees_about_z = std::get_if<float>(&desc.rotation);
    const Vec3 degrees = degrees_about_z != nullptr ? Vec3(0, 0, *degrees_about_z) : std::get<Vec3>(desc.rotation);
    return {.translation = desc.position, .rotation = Quat(glm::radians(degrees)), .scale = desc.scale};
}

Bounds resolve_box(const BoxDesc& desc, const ErrorLocator& locator) {
    if (glm::any(glm::greaterThan(desc.min, desc.max)))
        locator.throw_unexpected(desc.min, "no component above that of the maximum");
    return {desc.min, desc.max};
}

SceneObject resolve_object(const ObjectDesc& desc, AssetLoader& loader) {
    const auto resolve_with_controller = [&](const auto& object_desc, const std::string& path) {
        SceneObject object = make_object(object_desc, path, resolve_content(object_desc, loader));
        attach_controller(object_desc, object_desc.controller, loader, object);
        return object;
    };
    if (const auto* model = std::get_if<ModelDesc>(&desc))
        return resolve_with_controller(*model, get_first_path(model->character.paths));
    if (const auto* sprite = std::get_if<SpriteDesc>(&desc)) return resolve_with_controller(*sprite, sprite->path);
    if (const auto* plane = std::get_if<PlaneDesc>(&desc)) return resolve_with_controller(*plane, plane->effect_path);
    const auto& crowd = std::get<CrowdObjectDesc>(desc);
    return make_object(crowd, get_first_path(crowd.character.paths), resolve_crowd(crowd, loader));
}

}  // namespace kineo::scene
