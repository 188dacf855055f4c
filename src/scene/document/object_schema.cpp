#include "kineo/core/limits.h"
#include "scene/document/value_schemas.h"

namespace kineo::scene {
namespace {

using namespace document;

constexpr std::string_view controller_key = "controller";
constexpr std::string_view cast_shadows_key = "cast_shadows";
constexpr std::string_view receive_shadows_key = "receive_shadows";

/// Returns a choice whose first value is "off".
Schema& make_switch_choice(std::initializer_list<std::string_view> choices) {
    Schema& schema = make_choice(choices);
    schema.accepts_boolean = true;
    return schema;
}

Schema& make_cast_shadows_choice() {
    return make_switch_choice({"off", "on", "two-sided", "shadows-only"});
}

const Schema& make_model_paths() {
    return make_variant({&make_path(), &make_array(make_path(), 1)});
}

void add_transform_fields(const TransformDesc& transform, ObjectBuilder& builder) {
    Schema& scale = make_point({});
    scale.accepts_single_element = true;
    builder.add_field("position", transform.position, make_point(), "The translation.");
    builder.add_field("rotation", transform.rotation, make_variant({&make_real("degrees"), &make_point("degrees")}),
                      "The rotation in degrees: about Z, or about X, Y and Z in that order.");
    builder.add_field("scale", transform.scale, scale, "The scale: uniform, or along each axis.");
}

void add_common_fields(const ObjectCommonDesc& object, ObjectBuilder& builder) {
    builder.add_field("name", object.name, make_string(),
                      "The name of the object. The default is the path of its file.");
    add_transform_fields(object.transform, builder);
    builder.add_field("travel", object.displacement, make_point(),
                      "The distance that the object moves during the scene's duration.");
    builder.add_field("start", object.start_seconds, make_real("s"),
                      "The scene time at which the object's clock is 0.");
    builder.add_field("speed", object.speed, make_real(), "The rate of the object's clock.");
}

void add_controller_fields(const ControllerTrackDesc& track, ObjectBuilder& builder) {
    builder.add_field(controller_key, track.path, make_path(),
                      "A controller that animates the object: JSON, Unity or .kineo.");
    builder
        .add_field("timeline", track.timeline, make_array(get_timeline_entry_schema()),
                   "Timed changes to the controller's parameters.")
        .required_key = controller_key;
    builder
        .add_field("bind", track.clip_bindings, make_map(make_string(Role::clip_name)),
                   "The object's clip for each motion name of the controller.")
        .required_key = controller_key;
    builder
        .add_field("root_motion", track.root_motion, make_boolean(),
                   "Whether a model moves by the root motion of its clips.")
        .required_key = controller_key;
}

void add_playback_fields(const std::optional<std::string>& clip, const std::optional<Wrap>& wrap,
                         std::string_view clip_description, ObjectBuilder& builder) {
    builder.add_field("clip", clip, make_string(Role::clip_name), clip_description).conflicting_key = controller_key;
    builder.add_field("wrap", wrap, make_wrap_choice(), "The wrap mode. The default is the clip's own.")
        .conflicting_key = controller_key;
}

/// `is_skinned` is false for an object that accepts the keys for skinning and ignores them.
void add_property_fields(const MeshPropertiesDesc& properties, bool is_skinned, ObjectBuilder& builder) {
    builder.add_field(
        cast_shadows_key, properties.cast_shadows, make_cast_shadows_choice(),
        "Which faces cast shadows. The default is on, except for an effect plane that is unlit or blended.");
    builder.add_field(receive_shadows_key, properties.receive_shadows, make_boolean(),
                      "Whether shadows fall on the object.");
    builder.add_field("light_probes", properties.light_probes, make_switch_choice({"off", "blend"}),
                      "How the object uses the scene's light probes.");
    builder.add_field("reflection_probes", properties.reflection_probes,
                      make_switch_choice({"off", "simple", "blend", "blend-and-sky"}),
                      "How the object uses the scene's reflection probes.");
    builder.add_field("anchor", properties.anchor, make_variant({&make_point(), &make_string(Role::object_name)}),
                      "Where probes are sampled: a point in world space, or the origin of a named object. The default "
                      "is the centre of the object's bounds.");
    builder.add_field("contributes", properties.contributes, make_boolean(),
                      "Whether the object is drawn into the probes. By default, only its static meshes are.");
    builder
        .add_field("quality", properties.quality, make_choice({"all", "1", "2", "4"}),
                   "The maximum number of joints that influence a vertex.")
        .is_ignored = !is_skinned;
    builder
        .add_field("skinning", properties.skinning, make_choice({"linear", "dual-quaternion"}), "The skinning method.")
        .is_ignored = !is_skinned;
    builder.add_field("bounds", properties.bounds, get_box_schema(),
                      "A box for culling, in the space of the root bone. By default, the bounds follow the pose.");
    builder.add_field("update_when_offscreen", properties.update_when_offscreen, make_boolean(),
                      "Whether the object is skinned, and its bounds follow the pose, even while it is not visible.");
}

/// Adds the keys that select a model's meshes; a prop cannot replace or attach any. Returns the key of the file.
std::string_view add_character_fields(const CharacterDesc& character, bool is_prop, ObjectBuilder& builder) {
    const std::string_view model_key = builder
                                           .add_required_field("model", character.paths, make_model_paths(),
                                                               "A model file, or a list of files to merge.")
                                           .key;
    if (!is_prop) {
        builder.add_field("mesh", character.replacement_meshes, make_model_paths(),
                          "A model whose meshes replace this model's.");
        builder.add_field("wear", character.attachments, make_one_or_many(make_model_paths()),
                          "Models whose meshes are added, and bound to this model's skeleton.");
    }
    builder.add_field("hide", character.hidden_meshes, make_one_or_many(make_string(Role::mesh_name)),
                      "The meshes to hide.");
    return model_key;
}

const Schema& build_model_schema() {
    const ModelDesc model;
    ObjectBuilder builder(model, "model");
    builder.get_schema().discriminator_key = add_character_fields(model.character, /*is_prop=*/false, builder);
    add_common_fields(model, builder);
    add_playback_fields(
        model.clip, model.wrap,
        "The clip to play; an empty string is the rest pose. The default is the first clip with motion.", builder);
    builder.add_field("morphs", model.morph_weights, make_map(make_real(), Role::morph_name),
                      "Morph weights by name, which override the animation.");
    builder.add_field(
        "materials", model.materials, build_materials_schema(),
        R"(Overrides by material name, or for "*", all materials. A list draws one layer for each entry.)");
    add_property_fields(model.properties, /*is_skinned=*/true, builder);
    builder.add_field("root_bone", model.root_bone, make_string(Role::joint_name),
                      "The joint in whose space the bounds are. The default is model space.");
    add_controller_fields(model.controller, builder);
    return builder.get_schema();
}

const Schema& build_prop_schema() {
    const CrowdPropDesc prop;
    ObjectBuilder builder(prop, "prop");
    add_character_fields(prop.character, /*is_prop=*/true, builder);
    builder.add_required_field("joint", prop.joint, make_string(Role::joint_name), "The joint that holds the prop.");
    add_transform_fields(prop.transform, builder);
    builder.add_field("share", prop.fraction, make_non_negative(),
                      "The fraction of members that have the prop. The default is 1 divided by the number of props.");
    return builder.get_schema();
}

const Schema& build_crowd_transition_schema(const Schema& clip_names) {
    const CrowdTransitionDesc transition;
    ObjectBuilder builder(transition, "crowd_transition");
    builder.add_required_field("clips", transition.clips, clip_names, "The clips to choose from.");
    builder.add_required_field("time", transition.start_seconds_range, make_pair(make_real("s")),
                               "The range of start times.");
    builder.add_field("over", transition.fade_seconds, make_non_negative("s"), "The duration of the cross-fade.");
    return builder.get_schema();
}

const Schema& build_crowd_spawn_schema() {
    using render::CrowdDesc;
    const Schema& member_count = make_integer(1, render::CrowdMember::max_count);
    const Schema& clip_names = make_one_or_many(make_string(Role::clip_name), 1);
    Schema& tints = make_one_or_many(make_color());
    tints.accepts_null_elements = true;
    Schema& cast_shadows = make_cast_shadows_choice();
    cast_shadows.choices.resize(std::to_underlying(render::CastShadows::on) + 1);

    const CrowdSpawnDesc spawn;
    ObjectBuilder builder(spawn, "crowd");
    builder.add_required_field("count", spawn.member_count, member_count, "The number of members.");
    builder.add_field("columns", spawn.column_count, member_count,
                      "The number of members in a row. The default makes a square.");
    builder.add_field("spacing", spawn.spacing, make_positive_pair("m"),
                      "The distance between columns and between rows. The default is half the model's size.");
    builder.add_field("scatter", spawn.scatter, make_non_negative(),
                      "The maximum offset of a member from its grid point, as a fraction of the spacing.");
    builder.add_field("turn", spawn.max_yaw_degrees, make_non_negative("degrees"),
                      "The maximum yaw of a member, in either direction.");
    builder.add_field("scales", spawn.scale_range, make_positive_pair(), "The range of the members' scales.");
    builder.add_field("tints", spawn.tints, tints, "The colours to choose from. The default is white.");
    builder.add_field("clips", spawn.clips, clip_names,
                      "The clips to choose from. The default is the first clip with motion.");
    builder.add_field("speeds", spawn.speed_range, make_pair(make_real()), "The range of the members' playback rates.");
    builder.add_field("then", spawn.transition, build_crowd_transition_schema(clip_names),
                      "A cross-fade of each member to another clip.");
    builder.add_field("props", spawn.props, make_array(build_prop_schema(), 0, CrowdDesc::max_prop_count),
                      "Models that members hold. Each member has at most one.");
    builder.add_field("seed", spawn.seed, make_uint32(), "The seed of the random choices.");
    builder.add_field("detail", spawn.detail, make_positive(),
                      "The level of detail factor. A larger one keeps finer meshes for longer.");
    builder.add_field("impostor_pixels", spawn.impostor_pixels,
                      make_integer(CrowdDesc::min_impostor_pixels, CrowdDesc::max_impostor_pixels, "pixels"),
                      "The size on screen below which a member is drawn as an impostor.");
    builder.add_field(cast_shadows_key, spawn.cast_shadows, cast_shadows, "Whether the members cast shadows.");
    return builder.get_schema();
}

const Schema& build_crowd_object_schema() {
    const CrowdObjectDesc crowd;
    ObjectBuilder builder(crowd, "crowd_object");
    add_character_fields(crowd.character, /*is_prop=*/false, builder);
    add_common_fields(crowd, builder);
    builder.get_schema().discriminator_key = builder
                                                 .add_required_field("crowd", crowd.spawn, build_crowd_spawn_schema(),
                                                                     "Draws the model as a crowd on the GPU.")
                                                 .key;
    return builder.get_schema();
}

const Schema& build_grid_schema() {
    const Schema& cell_count = make_integer(1, limits::max_image_dimension);
    const SpriteGrid grid;
    ObjectBuilder builder(grid, "grid");
    builder.add_required_field("columns", grid.columns, cell_count, "The number of cells in a row.");
    builder.add_required_field("rows", grid.rows, cell_count, "The number of cells in a column.");
    builder.add_field("count", grid.count, make_uint32(),
                      "The number of frames. 0 is every cell from the first frame on.");
    builder.add_field("first", grid.first_frame, make_uint32(), "The index of the cell that is the first frame.");
    return builder.get_schema();
}

void add_appearance_fields(const SpriteFlip& flip, DataRef tint, ObjectBuilder& builder) {
    builder.add_field("flip", flip, make_choice({"none", "x", "y", "xy"}),
                      "The axes along which the sprite is mirrored about its pivot.");
    builder.add_field("tint", tint, make_color(),
                      "The factor for the sprite's colour and alpha. A copy's default is its object's.");
}

const Schema& build_sprite_copy_schema() {
    const SpriteCopyDesc copy;
    ObjectBuilder builder(copy, "sprite_copy");
    builder.add_field("position", copy.position, make_point("pixels"), "The translation, in the object's space.");
    builder.add_field("rotation", copy.rotation_degrees, make_real("degrees"), "The rotation about Z.");
    builder.add_field("scale", copy.scale, make_pair(make_real()), "The scale: uniform, or along X and Y.");
    add_appearance_fields(copy.flip, copy.tint, builder);
    builder.add_field("start", copy.start_seconds, make_real("s"),
                      "The time of the first frame, on the object's clock.");
    return builder.get_schema();
}

void add_sprite_style_fields(const render::SpriteStyle& style, ObjectBuilder& builder) {
    builder.add_field("filter", style.sampler.filter, make_filter_choice(), "The texture filter.");
    builder.add_field("alpha", style.alpha_mode, make_alpha_mode_choice(), "How alpha is used.");
    builder.add_field("cutoff", style.alpha_cutoff, make_real(),
                      "The alpha below which the alpha test discards a fragment.");
    builder.add_field("tiles", style.tiles, make_positive_pair(), "The width and the height of the sprite, in frames.");
    builder.add_field("addressing", style.sampler.u, make_address_mode_choice(),
                      "How the tiles after the first are filled.");
    builder.add_field("additive", style.additive, make_boolean(),
                      "Whether the sprite's colour is added to the background.");
    builder.add_field("billboard", style.billboard, make_boolean(),
                      "Whether the sprite is upright and rotates about Y to face the camera.");
    builder.add_field(cast_shadows_key, style.cast_shadows, make_cast_shadows_choice(),
                      "Whether the sprite casts shadows.");
    builder.add_field(receive_shadows_key, style.receive_shadows, make_boolean(),
                      "Whether shadows fall on the sprite.");
}

const Schema& build_sprite_schema() {
    const SpriteDesc sprite;
    ObjectBuilder builder(sprite, "sprite");
    builder.get_schema().discriminator_key =
        builder.add_required_field("sprite", sprite.path, make_path(), "A sprite file, or a directory of frames.").key;
    add_common_fields(sprite, builder);
    add_playback_fields(sprite.clip, sprite.wrap, "The clip to play. The default is the first.", builder);
    builder.add_field("grid", sprite.grid, build_grid_schema(), "Splits a sprite sheet into equal frames.");
    builder.add_field("fps", sprite.fps, make_positive("frames/s"), "The frame rate, if the file has no timing.");
    builder.add_field("pivot", sprite.pivot, make_pair(make_real()),
                      "The pivot, as a fraction of the frame from its top left. The default is the file's.");
    builder
        .add_field("play", sprite.frame_selection, make_choice({"batch", "vertex", "fragment"}),
                   "The stage that selects the frame: the CPU, or a shader, which needs a grid.")
        .conflicting_key = controller_key;
    builder.add_field("cross_fade", sprite.cross_fade, make_boolean(),
                      "Whether a shader blends each frame into the next.");
    add_sprite_style_fields(sprite.style, builder);
    add_appearance_fields(sprite.flip, sprite.tint, builder);
    builder
        .add_field("copies", sprite.copies, make_array(build_sprite_copy_schema(), 1),
                   "The instances of the sprite. The default is one, at the origin.")
        .conflicting_key = controller_key;
    add_controller_fields(sprite.controller, builder);
    return builder.get_schema();
}

const Schema& build_plane_schema() {
    const PlaneDesc plane;
    ObjectBuilder builder(plane, "plane");
    const std::string_view effect_key =
        builder.add_required_field("effect", plane.effect_path, make_path(), "An effect to display on a rectangle.")
            .key;
    builder.get_schema().discriminator_key = effect_key;
    add_common_fields(plane, builder);
    builder.add_field("size", plane.size, make_positive_pair("m"), "The width and the height of the rectangle.");
    builder.add_field("facing", plane.facing, make_choice({"front", "up"}), "The direction of the normal: +Z or +Y.");
    builder.add_field("divisions", plane.divisions, make_pair(make_integer(1, render::EffectPlane::max_divisions)),
                      "The number of quads along each side.");
    add_effect_input_fields(plane.effect_inputs, effect_key, builder);
    add_property_fields(plane.properties, /*is_skinned=*/false, builder);
    add_controller_fields(plane.controller, builder);
    return builder.get_schema();
}

}  // namespace

const Schema& get_timeline_entry_schema() {
    static const Schema& schema = []() -> const Schema& {
        const TimelineEntryDesc entry;
        ObjectBuilder builder(entry, "timeline_entry");
        builder.add_field("time", entry.seconds, make_non_negative("s"),
                          "The time of the change, on the object's clock.");
        builder.add_field("set", entry.values,
                          make_map(make_variant({&make_real(), &make_boolean()}), Role::parameter_name),
                          "The new values of parameters, by name.");
        builder.add_field("over", entry.ramp_seconds, make_non_negative("s"),
                          "The duration over which floats are interpolated.");
        return builder.get_schema();
    }();
    return schema;
}

const Schema& get_object_schema() {
    static const Schema& schema = make_variant(
        {&build_crowd_object_schema(), &build_model_schema(), &build_sprite_schema(), &build_plane_schema()});
    return schema;
}

}  // namespace kineo::scene
