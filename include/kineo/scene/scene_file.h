#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kineo/animator/controller.h"
#include "kineo/load/files.h"
#include "kineo/render/scene.h"
#include "kineo/scene/document.h"
#include "kineo/scene/materials.h"
#include "kineo/skeletal/character.h"

/// A `SceneDocument` with its assets loaded and its names resolved, for a `Stage` to play. Colors are linear, and
/// angles are in radians. docs/scenes.md describes the file.
namespace kineo::scene {

struct ModelObject {
    std::shared_ptr<const Character> character;
    /// If empty, the model is in its rest pose.
    std::optional<Clip> clip;
    Wrap wrap = Wrap::loop;
    /// Weights that override the animation, by index in `Pose::morph_weights`.
    std::map<size_t, float> morphs;
    render::MeshProperties properties;
    std::vector<MaterialLayer> materials;
};

struct SpriteObject {
    std::shared_ptr<const Flipbook> flipbook;
    SpriteClip clip;
    FrameSelectionStage frame_selection = FrameSelectionStage::batch;
    /// The grid on the flipbook's first page that a shader plays instead of `clip`.
    GridFlipbook grid;
    bool cross_fade = false;
    render::SpriteStyle style;
    /// At least one instance, in the object's space and on the object's clock.
    std::vector<render::GridSprite> copies;
};

struct PlaneObject {
    Effect effect;
    /// The values of the effect's parameters, in the layout of `Effect::defaults`.
    std::vector<float> parameters;
    std::vector<render::TextureOverride> textures;
    /// In metres.
    Vec2 size = render::EffectPlane().size;
    render::Facing facing = render::EffectPlane().facing;
    glm::uvec2 divisions = render::EffectPlane().divisions;
    render::MeshProperties properties;
};

/// A character with its simplified meshes.
struct CrowdAsset {
    std::shared_ptr<const Character> character;
    std::vector<Simplified> simplified;
};

struct CrowdObject {
    /// The members' character, with only the clips that they play.
    CrowdAsset model;
    std::vector<std::pair<CrowdAsset, Socket>> props;
    /// At least one member, in the object's space and on the object's clock.
    std::vector<render::CrowdMember> members;
    uint32_t impostor_pixels = render::CrowdDesc().impostor_pixels;
    /// The value of `render::CrowdDraw::detail`.
    float detail = render::CrowdDraw().detail;
    bool cast_shadows = true;
};

/// A change to one parameter of a controller.
struct ParameterKey {
    /// The time of the change, on the object's clock.
    double seconds = 0;
    ParameterId parameter{};
    double value = 0;
    /// The duration of the linear interpolation to `value`.
    double ramp_seconds = 0;
};

/// A controller that animates an object instead of a clip, and its inputs.
struct ControllerTrack {
    /// Bound to the object's character or flipbook.
    Controller controller;
    /// Sorted by time.
    std::vector<ParameterKey> timeline;
    /// Whether a model moves by the root motion of its clips.
    bool root_motion = ControllerTrackDesc().root_motion;
};

struct SceneObject {
    /// By default, the path of the object's file.
    std::string name;
    std::variant<ModelObject, SpriteObject, PlaneObject, CrowdObject> content;
    Transform transform;
    /// The distance that the object moves during the scene's duration, from `start_seconds` on. The motion repeats.
    Vec3 displacement{0};
    /// The object's clock reads `(seconds - start_seconds) * speed`.
    double start_seconds = 0;
    double speed = 1;
    std::optional<ControllerTrack> controller_track;
    /// The index of the object at whose origin this one samples probes, unless `MeshProperties::anchor` is set.
    std::optional<size_t> anchor_object_index;

    /// Returns "model", "sprite", "effect" or "crowd".
    const char* get_kind_name() const;
    /// Returns the name of the clip that the object plays, or an empty string if it has none or has a controller.
    std::string get_clip_name() const;
};

/// The probes that `Stage::create` bakes from the scene at time 0.
struct SceneProbes {
    render::ProbeLayout layout;
    render::BakeSettings settings;
};

/// The ground plane. An empty `height` or `radius`, in metres, is fitted to the objects.
struct GroundOptions {
    Vec3 colour = render::Ground().colour;
    std::optional<float> height;
    std::optional<float> radius;
};

struct SceneFile {
    render::Size size;
    /// The length of one loop of the scene, in seconds.
    double duration = 0;
    double fps = SceneDocument().fps;
    /// If empty, the image's background is transparent.
    std::optional<Vec3> background = render::Scene().background;
    std::optional<GroundOptions> ground;
    /// `lighting.to_key` is unused: see `to_key`.
    render::Lighting lighting;
    /// The direction towards the key light. If empty, the light is above and to the left of the camera.
    std::optional<Vec3> to_key;
    /// If empty, the camera is fitted to the objects. The depth range always is.
    std::optional<render::Camera> camera;
    std::vector<SceneObject> objects;
    std::optional<SceneProbes> probes;
    /// The warnings from loading the assets.
    std::vector<std::string> warnings;
};

/// The assets that scenes have loaded. Resolving an edited document with the same cache reads only the files that are
/// new to it, and returns the same shared characters and flipbooks. Make a new cache after a file changes on disk.
class AssetCache {
public:
    /// Paths in documents are relative to `directory`. `on_read` receives the path of each file that is needed.
    explicit AssetCache(std::filesystem::path directory, FileReadCallback on_read = {});
    AssetCache(AssetCache&& other) noexcept;
    AssetCache& operator=(AssetCache&& other) noexcept;
    ~AssetCache();

private:
    friend class AssetLoader;
    struct State;

    std::unique_ptr<State> state_;
};

/// Validates `scene`, loads its assets through `cache` and resolves its names. An error names the JSON path of the
/// value. On success, `cache` releases the assets that `scene` does not use.
Result<SceneFile> resolve_scene(const SceneDocument& scene, AssetCache& cache);

/// Returns the values that `object` has for those of its keys whose defaults come from its assets, in the JSON form
/// of a scene's object: the clip, the wrap mode, shadow casting, an effect's parameters and the first layer of each
/// material. An inspector displays these where the document has no value and the schema no default.
document::Value get_effective_values(const SceneObject& object);

/// Reads the scene file at `path` and loads its assets. An error names the file and the JSON path of the value.
/// `on_read` receives the path of each file that is needed.
Result<SceneFile> load_scene(const std::filesystem::path& path, const FileReadCallback& on_read = {});

/// Reads a scene from JSON `text` and loads its assets, whose paths are relative to `directory`. An error names the
/// JSON path of the value. `on_read` receives the path of each file that is needed.
Result<SceneFile> parse_scene(std::string_view text, const std::filesystem::path& directory,
                              const FileReadCallback& on_read = {});

}  // namespace kineo::scene
