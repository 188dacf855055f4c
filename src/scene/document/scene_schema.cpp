#include "document/data_binding.h"
#include "scene/document/value_schemas.h"

namespace kineo::scene {
namespace {

using namespace document;

constexpr size_t max_object_count = 4096;
constexpr double max_light_strength = 1000;

const Schema& get_camera_schema() {
    static const Schema& schema = []() -> const Schema& {
        Schema& field_of_view = make_positive("degrees");
        field_of_view.maximum = 180;
        field_of_view.excludes_maximum = true;
        const CameraDesc camera;
        ObjectBuilder builder(camera, "camera");
        builder.add_field("position", camera.position, make_point(), "The position of the camera.");
        builder.add_field("target", camera.target, make_point(),
                          "The point to look at. By default, the camera looks along -Z.");
        const std::string_view fov_key =
            builder.add_field("fov", camera.fov_degrees, field_of_view, "The vertical field of view.").key;
        builder
            .add_field("height", camera.view_height, make_positive("m"),
                       "The height of the view, which makes the projection orthographic.")
            .conflicting_key = fov_key;
        return builder.get_schema();
    }();
    return schema;
}

const Schema& build_light_schema() {
    using render::Lighting;
    const LightDesc light;
    ObjectBuilder builder(light, "light");
    builder.add_field(
        "direction", light.direction, make_point({}),
        "The direction in which the key light travels. By default, it comes from above and left of the camera.");
    builder.add_field("colour", light.color, make_opaque_color(),
                      "The colour of the key light. The default is a warm white.");
    builder.add_field("strength", light.strength, make_number(0, max_light_strength),
                      "The factor for the key light's colour.");
    builder.add_field("sky", light.sky_color, make_opaque_color(),
                      "The ambient light from above. The default is a cool grey.");
    builder.add_field("bounce", light.bounce_color, make_opaque_color(),
                      "The ambient light from below. The default is a warm grey.");
    builder.add_field("shadow_distance", light.shadow_distance, make_positive("m"),
                      "The depth at which shadows have faded out. By default, they cover all that is visible.");
    builder.add_field("shadow_resolution", light.shadow_resolution,
                      make_integer(Lighting::min_shadow_resolution, Lighting::max_shadow_resolution, "texels"),
                      "The width of each shadow cascade.");
    builder.add_field("softness", light.softness, make_number(0, Lighting::max_softness),
                      "The factor for the width of shadow edges.");
    return builder.get_schema();
}

const Schema& build_ground_schema() {
    const GroundDesc ground;
    ObjectBuilder builder(ground, "ground");
    builder.add_field("colour", ground.color, make_opaque_color(),
                      "The colour of the ground. The default is a cool grey.");
    builder.add_field("height", ground.height, make_real("m"),
                      "The y coordinate. The default is fitted to the objects.");
    builder.add_field("radius", ground.radius, make_positive("m"),
                      "The distance at which the ground has half faded. The default is fitted to the objects.");
    return builder.get_schema();
}

const Schema& build_light_probes_schema() {
    const ProbeGridDesc grid;
    ObjectBuilder builder(grid, "probe_grid");
    builder.add_required_field("box", grid.box, get_box_schema(), "The box that the grid spans, in world space.");
    builder.add_required_field("counts", grid.counts,
                               make_array(make_integer(1, render::ProbeLayout::max_light_probe_count), 3, 3),
                               "The number of probes along X, Y and Z.");
    Schema& points = make_array(make_point());
    points.accepts_null_elements = true;
    return make_variant({&points, &builder.get_schema()});
}

const Schema& build_reflection_probe_schema() {
    const ReflectionProbeDesc probe;
    ObjectBuilder builder(probe, "reflection_probe");
    builder.add_required_field("box", probe.box, get_box_schema(),
                               "The box in which the probe has full weight, in world space.");
    builder.add_field("position", probe.position, make_point(),
                      "Where the probe is captured. The default is the centre of the box.");
    builder.add_field("blend_distance", probe.blend_distance, make_non_negative("m"),
                      "The distance outside the box at which the probe's weight is 0.");
    builder.add_field("importance", probe.importance, make_integer(-max_scene_number, max_scene_number),
                      "The priority among overlapping probes.");
    builder.add_field("box_projection", probe.box_projection, make_boolean(),
                      "Whether reflections are projected onto the box.");
    return builder.get_schema();
}

const Schema& build_probes_schema() {
    using render::BakeSettings;
    const Schema& resolution = make_integer(1, BakeSettings::max_resolution, "pixels");
    const ProbesDesc probes;
    ObjectBuilder builder(probes, "probes");
    builder.add_field("light", probes.light_probes, build_light_probes_schema(),
                      "The light probes: a list of points, or a grid.");
    builder.add_field("reflection", probes.reflection_probes, make_array(build_reflection_probe_schema()),
                      "The reflection probes.");
    builder.add_field("resolution", probes.settings.resolution, resolution, "The side of each light probe's cube map.");
    builder.add_field("reflection_resolution", probes.settings.reflection_resolution, resolution,
                      "The side of each reflection probe's cube map.");
    builder.add_field("bounces", probes.settings.bounces, make_integer(1, BakeSettings::max_bounce_count),
                      "The number of times that light is reflected before it reaches a light probe.");
    return builder.get_schema();
}

const Schema& build_scene_schema() {
    const SceneDocument scene;
    ObjectBuilder builder(scene, "scene");
    builder.add_root_fields();
    builder.add_field("size", scene.size, make_array(make_integer(1, render::Size::max_dimension, "pixels"), 2, 2),
                      "The width and the height of the image.");
    builder.add_field("duration", scene.duration, make_positive("s"),
                      "The length of one loop. The default is the longest cycle of any object.");
    builder.add_field("fps", scene.fps, make_positive("frames/s"), "The frame rate of a rendered animation.");
    builder.add_field("background", scene.background,
                      make_variant({&make_choice({"transparent"}), &make_opaque_color()}),
                      "The background. The default is a slate blue.");
    builder.add_field(
        "ground", scene.ground, make_variant({&make_boolean(), &build_ground_schema()}),
        "Whether there is a floor that receives shadows, or its settings. By default, there is one if all "
        "objects are models and the background is opaque.");
    builder.add_field("light", scene.light, build_light_schema(), "The key light, the ambient light and the shadows.");
    builder.add_field("camera", scene.camera, get_camera_schema(), "The camera. The default is fitted to the objects.");
    builder.add_field("probes", scene.probes, build_probes_schema(),
                      "Light probes and reflection probes to bake from the scene.");
    builder.add_required_field("objects", scene.objects, make_array(get_object_schema(), 1, max_object_count),
                               "The models, crowds, sprites and effect planes.");
    return builder.get_schema();
}

}  // namespace

const Schema& get_scene_schema() {
    static const Schema& schema = build_scene_schema();
    return schema;
}

Result<SceneDocument> read_scene_document(std::string_view text) {
    return catch_to_result([&] {
        SceneDocument scene;
        read_data(formats::Json(*formats::parse_strict_json(text)), get_scene_schema(), scene);
        return scene;
    });
}

Value to_value(const SceneDocument& scene) {
    return write_data(scene, get_scene_schema());
}

Value to_value(const ObjectDesc& object) {
    return write_data(object, get_object_schema());
}

Value to_value(const CameraDesc& camera) {
    return write_data(camera, get_camera_schema());
}

Value to_value(const TimelineEntryDesc& entry) {
    return write_data(entry, get_timeline_entry_schema());
}

}  // namespace kineo::scene
