#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "kineo/bake/output.h"
#include "kineo/bake/plan.h"
#include "kineo/cook/atlas.h"
#include "kineo/render/scene.h"

// Renders a character from several directions into an atlas. docs/baking.md describes the files.
namespace kineo::bake {

/// The pixel-art style of a sprite bake: no anti-aliasing, and one small palette for all frames.
struct PixelArt {
    static constexpr uint32_t max_color_count = 256;

    /// The size of the generated palette, including the outline color, from 2 to `max_color_count`.
    uint32_t color_count = 24;
    /// A palette to use instead of a generated one, such as the pixels of an image. Duplicate and transparent entries
    /// are ignored.
    std::vector<Rgba8> palette;
    /// The color of a one-pixel outline around the silhouette, or empty for none. With a `palette`, its nearest entry
    /// is used.
    std::optional<Rgba8> outline = Rgba8{26, 22, 36, 255};
};

/// The options of `bake_sprites`. The camera and the light are fixed, and the character rotates about `foot`. Angles
/// are in radians.
struct SpriteOptions {
    static constexpr uint32_t max_direction_count = 360;
    static constexpr uint32_t min_frame_side = 4, max_frame_side = 2048;
    static constexpr float max_field_of_view_degrees = 120;

    /// The number of evenly spaced directions, from 1 to `max_direction_count`, anticlockwise from above. With 4, the
    /// character faces the viewer, right, away and left.
    uint32_t directions = 8;
    /// The yaw of the first direction relative to facing the viewer, in radians.
    float yaw_offset = 0;
    /// The size of a frame before trimming, from `min_frame_side` to `max_frame_side` pixels per side.
    render::Size size{128, 128};
    /// The model-space point that becomes the pivot. The default is `find_foot`.
    std::optional<Vec3> foot;

    /// The camera's downward pitch in radians, from -90 to 90 degrees. The default is that of 2:1 isometric tiles.
    float elevation = glm::radians(30.0f);
    /// The vertical field of view in radians, from 1 degree to `max_field_of_view_degrees`. Empty for an orthographic
    /// view.
    std::optional<float> field_of_view;
    /// The scale at the foot. The default is the largest at which every frame fits, and a larger one is an error.
    std::optional<float> pixels_per_metre;
    /// A camera that replaces `elevation`, `field_of_view` and `pixels_per_metre`, with the foot at the origin.
    /// Anything outside its frustum is clipped.
    std::optional<render::Camera> camera;

    /// The lighting, with +X to the right and +Z towards the viewer; its shadow settings are ignored. If empty, the
    /// sprites have unlit material colors, for a game to light.
    std::optional<render::Lighting> lighting = render::Lighting();
    /// Whether to render `SpriteBake::normal_maps` too.
    bool normal_maps = false;
    std::optional<PixelArt> pixel_art;
    PackOptions packing;
    /// The model-space direction that faces the viewer before `yaw_offset`; its Y is ignored. The default is
    /// `find_forward`.
    std::optional<Vec3> forward;
};

/// Returns the horizontal model-space unit vector that `character` faces: `find_rig_forward`, or else the direction in
/// which clips such as "walk" and "run" move, or else +Z.
Vec3 find_forward(const Character& character);

/// Returns the horizontal model-space unit vector that the rest pose of `skeleton` faces: `Skeleton::get_forward_axis`,
/// or else the direction of its head or away from its tail. Empty if none of those determines one.
std::optional<Vec3> find_rig_forward(const Skeleton& skeleton);

/// Returns whether a clip named `clip_name` moves forwards, as "Run" does and "WalkBack", "RunLeft" and "Hit" need not.
bool is_forward_locomotion(std::string_view clip_name);

/// Returns the default pivot in model space: the origin if `character` stands on it, and otherwise the center of the
/// bottom of its rest bounds.
Vec3 find_foot(const Character& character);

/// The camera and the character's orientations in a sprite bake, which are the same for all frames.
struct SpriteView {
    render::Size size;
    /// The model's rotation about +Y for each direction, in radians, including the rotation that makes it face the
    /// viewer.
    std::vector<float> yaws;
    Vec3 foot{0};
    render::Camera camera;
    /// The position of the foot, in pixels from the top left. Without `SpriteOptions::camera`, it is at a pixel corner.
    Vec2 pivot{0};
    float pixels_per_metre = 0;

    /// Returns the matrix from model space to the camera's world space for the direction with index `direction`.
    Mat3x4 get_model_matrix(size_t direction) const;
    /// Projects the model-space `point` for the direction with index `direction`. Returns pixels right of and below the
    /// pivot, and metres nearer to the camera than the foot.
    Vec3 project_point(size_t direction, Vec3 point) const;
    /// Returns the root motion of `clip` at the start of `step`, as a motion of the foot in the camera's world space.
    RootMotion get_root_motion(size_t direction, const PlannedClip& clip, uint32_t step) const;
};

/// The result of `bake_sprites`.
struct SpriteBake {
    /// The packed atlas, for `cook` or `write_atlas`. Each clip occurs once for each direction, as `walk_0`, `walk_1`
    /// and so on, or as `walk` if there is one direction. A socket is a slice of one pixel. Clips include their root
    /// motion.
    source::Sprites atlas;
    /// Empty, or an opaque image for each atlas page, with the same layout. Red is right, green is up and blue is
    /// towards the viewer.
    std::vector<Image> normal_maps;
    SpriteView view;
};

/// Renders `plan`, which must have been made for `character`, on all cores and without a GPU. The pixels are
/// reproducible on one machine. Fails before rendering if an option is out of range, or if the untrimmed frames exceed
/// `limits::max_decoded_bytes`.
Result<SpriteBake> bake_sprites(const Character& character, const Plan& plan, const SpriteOptions& options = {},
                                const ProgressCallback& on_progress = {});

/// Encodes `bake` as files: the atlas `stem.json` with its pages, their normal maps, and the sidecar
/// `stem.sprites.json`.
Result<std::vector<OutputFile>> sprite_files(const Character& character, const Plan& plan, const SpriteBake& bake,
                                             std::string_view stem);

}  // namespace kineo::bake
