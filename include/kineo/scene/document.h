#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kineo/core/image.h"
#include "kineo/core/result.h"
#include "kineo/document/named.h"
#include "kineo/document/schema.h"
#include "kineo/load/flipbook.h"
#include "kineo/render/scene.h"

/// A scene file as plain data, in the file's own units: paths and names are strings, angles are in degrees, and an
/// `Rgba8` is sRGB. An empty optional is an absent key. `get_scene_schema` describes each field, and docs/scenes.md the
/// file. `resolve_scene` loads the assets.
namespace kineo::scene {

using document::Named;

/// One number for every component, linear components, or an sRGB color.
using ComponentsDesc = std::variant<double, std::vector<double>, Rgba8>;
/// One model file, or several that are merged as `import_model` merges them.
using ModelPaths = std::variant<std::string, std::vector<std::string>>;
/// The path of a file, or `false` to remove the map or effect that the material has.
using PathOverride = std::variant<std::string, bool>;

/// An axis-aligned box, in metres.
struct BoxDesc {
    Vec3 min{0};
    Vec3 max{0};
};

struct TransformDesc {
    Vec3 position{0};
    /// Degrees about Z, or about X, Y and Z in that order.
    std::variant<float, Vec3> rotation = 0.0f;
    Vec3 scale{1};
};

/// Changes to a controller's parameters at one time of the object's clock.
struct TimelineEntryDesc {
    double seconds = 0;
    std::vector<Named<std::variant<double, bool>>> values;
    /// The duration over which float parameters are interpolated to `values`.
    double ramp_seconds = 0;
};

/// A controller that animates an object, and its inputs.
struct ControllerTrackDesc {
    std::optional<std::string> path;
    std::vector<TimelineEntryDesc> timeline;
    /// From the names of the controller's motions to the names of the object's clips.
    std::vector<Named<std::string>> clip_bindings;
    bool root_motion = true;
};

/// The fields of every kind of object.
struct ObjectCommonDesc {
    std::optional<std::string> name;
    TransformDesc transform;
    /// The distance that the object moves during the scene's duration, in metres.
    Vec3 displacement{0};
    double start_seconds = 0;
    double speed = 1;
};

/// The file form of `render::MeshProperties`.
struct MeshPropertiesDesc {
    /// By default on, except for an effect plane that is unlit or blended.
    std::optional<render::CastShadows> cast_shadows;
    bool receive_shadows = render::MeshProperties().receive_shadows;
    render::LightProbes light_probes = render::MeshProperties().light_probes;
    render::ReflectionProbes reflection_probes = render::MeshProperties().reflection_probes;
    /// A point in world space, or the name of an object.
    std::optional<std::variant<Vec3, std::string>> anchor;
    std::optional<bool> contributes;
    Quality quality = render::MeshProperties().quality;
    Blending skinning = render::MeshProperties().skinning;
    std::optional<BoxDesc> bounds;
    bool update_when_offscreen = render::MeshProperties().update_when_offscreen;
};

/// Values for an effect's parameters, and paths for its textures.
struct EffectInputsDesc {
    std::vector<Named<ComponentsDesc>> parameters;
    std::vector<Named<std::string>> textures;
};

/// Overrides of the fields of `render::Toon`.
struct ToonDesc {
    std::optional<uint32_t> bands;
    std::optional<ComponentsDesc> shade;
    std::optional<ComponentsDesc> rim;
    std::optional<float> rim_width;
    std::optional<float> outline;
    std::optional<ComponentsDesc> outline_color;
};

/// Overrides of the fields of a `Material`.
struct MaterialDesc {
    std::optional<ComponentsDesc> color;
    std::optional<float> metallic;
    std::optional<float> roughness;
    std::optional<ComponentsDesc> emissive;
    std::optional<AlphaMode> alpha_mode;
    std::optional<float> alpha_cutoff;
    std::optional<bool> two_sided;
    std::optional<bool> unlit;
    std::optional<std::variant<bool, ToonDesc>> toon;
    /// In the order of `material_maps`.
    std::array<std::optional<PathOverride>, material_maps.size()> maps;
    std::optional<PathOverride> effect;
    EffectInputsDesc effect_inputs;
};

/// A model file, and changes to its meshes that are applied in the order of the fields.
struct CharacterDesc {
    ModelPaths paths;
    /// A model whose meshes replace those of `paths`.
    std::optional<ModelPaths> replacement_meshes;
    /// Models whose meshes are added and bound to the same skeleton.
    std::vector<ModelPaths> attachments;
    std::vector<std::string> hidden_meshes;
};

struct ModelDesc : ObjectCommonDesc {
    /// The name in `materials` that applies to every material, before its own overrides.
    static constexpr std::string_view all_materials = "*";

    CharacterDesc character;
    /// An empty string selects the rest pose.
    std::optional<std::string> clip;
    std::optional<Wrap> wrap;
    std::vector<Named<float>> morph_weights;
    /// The layers of each material. Each layer after the first draws the material's sub-meshes again.
    std::vector<Named<std::vector<MaterialDesc>>> materials;
    MeshPropertiesDesc properties;
    std::optional<std::string> root_bone;
    ControllerTrackDesc controller;
};

/// A model that some of a crowd's members hold.
struct CrowdPropDesc {
    /// Only `paths` and `hidden_meshes` apply.
    CharacterDesc character;
    std::string joint;
    TransformDesc transform;
    /// The fraction of members that have the prop.
    std::optional<float> fraction;
};

/// A cross-fade of every member of a crowd to another clip.
struct CrowdTransitionDesc {
    std::vector<std::string> clips;
    Vec2 start_seconds_range{0};
    float fade_seconds = 0.3f;
};

/// How a crowd's members are generated. Each member takes a uniformly random value from each range and list.
struct CrowdSpawnDesc {
    uint32_t member_count = 1;
    std::optional<uint32_t> column_count;
    std::optional<Vec2> spacing;
    /// The maximum offset of a member from its grid point, as a fraction of `spacing`.
    float scatter = 0.25f;
    float max_yaw_degrees = 0;
    Vec2 scale_range{1};
    std::vector<Rgba8> tints;
    std::vector<std::string> clips;
    Vec2 speed_range{1};
    std::optional<CrowdTransitionDesc> transition;
    std::vector<CrowdPropDesc> props;
    uint32_t seed = 0;
    float detail = render::CrowdDraw().detail;
    uint32_t impostor_pixels = render::CrowdDesc().impostor_pixels;
    /// Off or on.
    render::CastShadows cast_shadows = render::CastShadows::on;
};

struct CrowdObjectDesc : ObjectCommonDesc {
    CharacterDesc character;
    CrowdSpawnDesc spawn;
};

/// The stage that selects a sprite's frame: the CPU, the vertex shader or the fragment shader.
enum class FrameSelectionStage : uint8_t { batch, vertex, fragment };
/// The axes along which a sprite is mirrored about its pivot.
enum class SpriteFlip : uint8_t { none, x, y, xy };

/// One instance of a sprite, in its object's space.
struct SpriteCopyDesc {
    Vec3 position{0};
    double rotation_degrees = 0;
    Vec2 scale{1};
    SpriteFlip flip = SpriteFlip::none;
    std::optional<Rgba8> tint;
    double start_seconds = 0;
};

struct SpriteDesc : ObjectCommonDesc {
    std::string path;
    std::optional<std::string> clip;
    std::optional<Wrap> wrap;
    std::optional<SpriteGrid> grid;
    double fps = SpriteLoadOptions().fps;
    std::optional<Vec2> pivot;
    FrameSelectionStage frame_selection = FrameSelectionStage::batch;
    bool cross_fade = false;
    /// `style.sampler.u` applies to both axes.
    render::SpriteStyle style;
    SpriteFlip flip = SpriteFlip::none;
    Rgba8 tint = SpritePlacement().tint;
    /// If empty, there is one instance at the object's origin.
    std::vector<SpriteCopyDesc> copies;
    ControllerTrackDesc controller;
};

/// A rectangle that displays an effect.
struct PlaneDesc : ObjectCommonDesc {
    std::string effect_path;
    Vec2 size = render::EffectPlane().size;
    render::Facing facing = render::EffectPlane().facing;
    glm::uvec2 divisions = render::EffectPlane().divisions;
    EffectInputsDesc effect_inputs;
    MeshPropertiesDesc properties;
    ControllerTrackDesc controller;
};

using ObjectDesc = std::variant<CrowdObjectDesc, ModelDesc, SpriteDesc, PlaneDesc>;

struct CameraDesc {
    Vec3 position = render::Camera().position;
    /// Two components have a z of 0. Without a target, the camera looks along -Z.
    std::optional<Vec3> target;
    double fov_degrees = 30;
    /// If set, the projection is orthographic.
    std::optional<float> view_height;
};

struct LightDesc {
    /// The direction in which the key light travels.
    std::optional<Vec3> direction;
    std::optional<Rgba8> color;
    float strength = 1;
    std::optional<Rgba8> sky_color;
    std::optional<Rgba8> bounce_color;
    std::optional<float> shadow_distance;
    uint32_t shadow_resolution = render::Lighting().shadow_resolution;
    float softness = render::Lighting().softness;
};

struct GroundDesc {
    std::optional<Rgba8> color;
    std::optional<float> height;
    std::optional<float> radius;
};

struct ProbeGridDesc {
    BoxDesc box;
    glm::uvec3 counts{1};
};

struct ReflectionProbeDesc {
    BoxDesc box;
    /// Two or three components. The others are those of the center of `box`.
    std::vector<float> position;
    float blend_distance = render::ReflectionProbe().blend_distance;
    int32_t importance = render::ReflectionProbe().importance;
    bool box_projection = render::ReflectionProbe().box_projection;
};

struct ProbesDesc {
    std::variant<std::vector<Vec3>, ProbeGridDesc> light_probes;
    std::vector<ReflectionProbeDesc> reflection_probes;
    render::BakeSettings settings;
};

/// A background that is not a color.
enum class BackgroundMode : uint8_t { transparent };

struct SceneDocument {
    /// The width and the height of the image, in pixels.
    glm::uvec2 size{render::Size().width, render::Size().height};
    std::optional<double> duration;
    double fps = 25;
    std::optional<std::variant<BackgroundMode, Rgba8>> background;
    std::optional<std::variant<bool, GroundDesc>> ground;
    LightDesc light;
    std::optional<CameraDesc> camera;
    std::optional<ProbesDesc> probes;
    std::vector<ObjectDesc> objects;
};

/// Returns the schema of scene files.
const document::Schema& get_scene_schema();

/// Parses and validates the JSON `text` of a scene file. Reads no other file. An error names the path of the value.
Result<SceneDocument> read_scene_document(std::string_view text);

/// Returns `scene` as JSON, without the keys that have their default values. `Value::to_text` gives the file's text.
document::Value to_value(const SceneDocument& scene);
/// Returns `object` as the JSON of one element of a scene's "objects", without the keys that have their default values.
document::Value to_value(const ObjectDesc& object);
/// Returns `camera` as the JSON of a scene's "camera", without the keys that have their default values.
document::Value to_value(const CameraDesc& camera);
/// Returns `entry` as the JSON of one element of an object's "timeline".
document::Value to_value(const TimelineEntryDesc& entry);

}  // namespace kineo::scene
