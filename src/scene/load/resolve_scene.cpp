#include <algorithm>

#include "kineo/core/limits.h"
#include "kineo/core/name_suggestion.h"
#include "kineo/core/wrap.h"
#include "load/file_context.h"
#include "scene/load/resolve.h"

namespace kineo::scene {
namespace {

/// The cycle that an animated effect counts as, since it declares no period.
constexpr double effect_cycle_seconds = 4;
/// How long a controller or a crowd plays after its last change.
constexpr double tail_seconds = 2;
constexpr float min_direction_length = 1e-6f;

render::Camera resolve_camera(const CameraDesc& desc, const ErrorLocator& locator) {
    render::Camera camera{.position = desc.position,
                          .vertical_fov = static_cast<float>(glm::radians(desc.fov_degrees)),
                          .view_height = desc.view_height};
    if (!desc.target) return camera;
    const Vec3 offset = *desc.target - desc.position;
    if (glm::length(offset) < min_direction_length)
        locator.throw_unexpected(desc.target, "a point other than the camera's position");
    const Vec3 forward = glm::normalize(offset);
    camera.rotation = glm::quatLookAtRH(forward, std::abs(forward.y) < 0.9999f ? Vec3(0, 1, 0) : Vec3(0, 0, forward.y));
    return camera;
}

Vec3 resolve_color(const std::optional<Rgba8>& color, Vec3 default_color) {
    return color ? Vec3(to_linear(*color)) : default_color;
}

void resolve_light(const LightDesc& desc, const ErrorLocator& locator, SceneFile& scene) {
    if (desc.direction) {
        if (glm::length(*desc.direction) < min_direction_length)
            locator.throw_unexpected(desc.direction, "a non-zero vector");
        scene.to_key = -*desc.direction;
    }
    render::Lighting& lighting = scene.lighting;
    lighting.key = resolve_color(desc.color, lighting.key) * desc.strength;
    lighting.sky = resolve_color(desc.sky_color, lighting.sky);
    lighting.bounce = resolve_color(desc.bounce_color, lighting.bounce);
    lighting.shadow_distance = desc.shadow_distance;
    lighting.shadow_resolution = desc.shadow_resolution;
    lighting.softness = desc.softness;
}

/// `scene` has its background and its objects.
std::optional<GroundOptions> resolve_ground(const SceneDocument& desc, const SceneFile& scene) {
    const auto is_model = [](const SceneObject& object) {
        return std::holds_alternative<ModelObject>(object.content) ||
               std::holds_alternative<CrowdObject>(object.content);
    };
    const std::variant<bool, GroundDesc> ground =
        desc.ground.value_or(scene.background.has_value() && std::ranges::all_of(scene.objects, is_model));
    if (const auto* settings = std::get_if<GroundDesc>(&ground)) {
        return GroundOptions{resolve_color(settings->color, GroundOptions().colour), settings->height,
                             settings->radius};
    }
    return std::get<bool>(ground) ? std::optional(GroundOptions()) : std::nullopt;
}

SceneProbes resolve_probes(const ProbesDesc& desc, const ErrorLocator& locator) {
    SceneProbes probes{.settings = desc.settings};
    if (const auto* grid = std::get_if<ProbeGridDesc>(&desc.light_probes)) {
        probes.layout.light = render::ProbeGrid{resolve_box(grid->box, locator), grid->counts};
    } else {
        probes.layout.light = std::get<std::vector<Vec3>>(desc.light_probes);
    }
    for (const ReflectionProbeDesc& probe : desc.reflection_probes) {
        const Bounds box = resolve_box(probe.box, locator);
        Vec3 position = box.centre();
        std::copy_n(probe.position.begin(), std::min<size_t>(probe.position.size(), 3), &position.x);
        probes.layout.reflection.push_back(
            {position, box, probe.blend_distance, probe.importance, probe.box_projection});
    }
    locator.value_or_throw(desc, validate_probe_layout(probes.layout, probes.settings));
    return probes;
}

/// Returns the name of the object that is the anchor of `desc`, or null.
const std::string* find_anchor_name(const ObjectDesc& desc) {
    const MeshPropertiesDesc* properties = nullptr;
    if (const auto* model = std::get_if<ModelDesc>(&desc)) properties = &model->properties;
    if (const auto* plane = std::get_if<PlaneDesc>(&desc)) properties = &plane->properties;
    return properties != nullptr && properties->anchor ? std::get_if<std::string>(&*properties->anchor) : nullptr;
}

void resolve_anchors(const SceneDocument& desc, const ErrorLocator& locator, std::span<SceneObject> objects) {
    std::vector<std::string_view> names;
    for (const SceneObject& object : objects) names.push_back(object.name);
    for (size_t index = 0; index < objects.size(); ++index) {
        const std::string* name = find_anchor_name(desc.objects[index]);
        if (name == nullptr) continue;
        const auto match_count = std::ranges::count(names, *name);
        if (match_count == 0) {
            locator.throw_error(
                *name, {fmt::format("no object is named \"{:.64}\"; {}", *name, format_name_suggestion(*name, names)),
                        ErrorCode::not_found});
        }
        if (match_count > 1)
            locator.throw_error(*name,
                                {fmt::format("{} objects are named \"{:.64}\"; expected 1", match_count, *name)});
        objects[index].anchor_object_index = static_cast<size_t>(std::ranges::find(names, *name) - names.begin());
    }
}

/// Limits all crowds together to the size of one, since a few bytes of JSON could request gigabytes.
void check_total_member_count(const SceneDocument& desc, const ErrorLocator& locator) {
    size_t member_count = 0;
    for (const ObjectDesc& object : desc.objects) {
        if (const auto* crowd = std::get_if<CrowdObjectDesc>(&object)) member_count += crowd->spawn.member_count;
    }
    if (member_count <= render::CrowdMember::max_count) return;
    locator.throw_error(desc.objects, {fmt::format("the crowds have {} members in total; expected at most {}",
                                                   member_count, render::CrowdMember::max_count),
                                       ErrorCode::limit_exceeded});
}

double compute_cycle_seconds(const ModelObject& model) {
    const auto is_animated = [](const MaterialLayer& layer) {
        return layer.effect && layer.effect->effect.is_animated();
    };
    const double clip_seconds = model.clip ? model.clip->get_duration() * get_cycles_per_period(model.wrap) : 0;
    return clip_seconds == 0 && std::ranges::any_of(model.materials, is_animated) ? effect_cycle_seconds : clip_seconds;
}

double compute_cycle_seconds(const SpriteObject& sprite) {
    return std::isfinite(sprite.clip.get_duration()) ? sprite.clip.get_duration() : sprite.clip.cycle();
}

double compute_cycle_seconds(const PlaneObject& plane) {
    return plane.effect.is_animated() ? effect_cycle_seconds : 0;
}

double compute_cycle_seconds(const CrowdObject& crowd) {
    double max_seconds = 0;
    for (const Clip& clip : crowd.model.character->clips) max_seconds = std::max(max_seconds, clip.get_duration());
    for (const render::CrowdMember& member : crowd.members) {
        if (member.previous)
            max_seconds = std::max(max_seconds, member.playing.start_seconds + member.fade_seconds + tail_seconds);
    }
    return max_seconds;
}

double compute_cycle_seconds(const ControllerTrack& track) {
    double end_seconds = 0;
    for (const ParameterKey& key : track.timeline) end_seconds = std::max(end_seconds, key.seconds + key.ramp_seconds);
    return end_seconds + tail_seconds;
}

double compute_default_duration(std::span<const SceneObject> objects) {
    const auto compute_cycle = [](const auto& content) { return compute_cycle_seconds(content); };
    double max_seconds = 0;
    for (const SceneObject& object : objects) {
        const double seconds = object.controller_track ? compute_cycle(*object.controller_track)
                                                       : std::visit(compute_cycle, object.content);
        if (object.speed != 0) max_seconds = std::max(max_seconds, seconds / std::abs(object.speed));
    }
    return std::min(max_seconds, limits::max_clip_seconds);
}

/// `json` is what `desc` was read from, or absent.
SceneFile resolve_document(const SceneDocument& desc, const formats::Json& json, AssetCache& cache) {
    const ErrorLocator locator(desc, get_scene_schema(), json);
    SceneFile scene{.size = {desc.size.x, desc.size.y}, .fps = desc.fps};
    if (desc.background) {
        const auto* color = std::get_if<Rgba8>(&*desc.background);
        scene.background = color != nullptr ? std::optional(Vec3(to_linear(*color))) : std::nullopt;
    }
    if (desc.camera) scene.camera = resolve_camera(*desc.camera, locator);
    resolve_light(desc.light, locator, scene);

    check_total_member_count(desc, locator);
    AssetLoader loader(cache, locator, scene.warnings);
    for (const ObjectDesc& object : desc.objects) scene.objects.push_back(resolve_object(object, loader));
    if (desc.probes) scene.probes = resolve_probes(*desc.probes, locator);
    resolve_anchors(desc, locator, scene.objects);
    scene.ground = resolve_ground(desc, scene);
    scene.duration = desc.duration.value_or(compute_default_duration(scene.objects));
    loader.evict_unused_assets();
    return scene;
}

}  // namespace

Result<SceneFile> resolve_scene(const SceneDocument& scene, AssetCache& cache) {
    return catch_to_result([&] {
        // A document that was built in code has not been validated.
        document::write_file_text(scene, get_scene_schema());
        return resolve_document(scene, {}, cache);
    });
}

Result<SceneFile> parse_scene(std::string_view text, const std::filesystem::path& directory,
                              const FileReadCallback& on_read) {
    return catch_to_result([&] {
        const std::shared_ptr<const formats::JsonTree> tree = formats::parse_strict_json(text);
        SceneDocument scene;
        document::read_data(formats::Json(*tree), get_scene_schema(), scene);
        AssetCache cache(directory, on_read);
        return resolve_document(scene, formats::Json(*tree), cache);
    });
}

Result<SceneFile> load_scene(const std::filesystem::path& path, const FileReadCallback& on_read) {
    const auto parse_bytes = [&](std::span<const std::byte> bytes, const formats::Neighbours& /*neighbours*/) {
        if (const auto cause = describe_unsupported_format(bytes))
            return Result<SceneFile>(make_error(ErrorCode::unsupported, *cause));
        return parse_scene(as_text(bytes), path.parent_path(), on_read);
    };
    return load_from_file(path, parse_bytes, on_read);
}

}  // namespace kineo::scene
