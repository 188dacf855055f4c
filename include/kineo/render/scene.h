#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <optional>
#include <span>
#include <vector>

#include "kineo/core/bounds.h"
#include "kineo/core/math.h"
#include "kineo/render/crowd.h"
#include "kineo/render/material.h"
#include "kineo/render/plane.h"
#include "kineo/render/probes.h"
#include "kineo/render/properties.h"
#include "kineo/render/sprites.h"

/// What the renderer draws: plain data, in world space, with linear colours.
namespace kineo::render {

/// The size of an image, in pixels.
struct Size {
    static constexpr uint32_t max_dimension = 8192;

    uint32_t width = 512;
    uint32_t height = 512;

    /// Returns whether `width` and `height` are from 1 to `max_dimension`.
    bool is_drawable() const { return width > 0 && height > 0 && width <= max_dimension && height <= max_dimension; }
    /// Returns `width` divided by `height`.
    float get_aspect_ratio() const { return static_cast<float>(width) / static_cast<float>(height); }
    bool operator==(const Size&) const = default;
};

/// A perspective or orthographic camera, in world space.
struct Camera {
    Vec3 position{0, 0, 5};
    /// With the identity rotation, the camera looks along -Z with +Y up.
    Quat rotation{1, 0, 0, 0};
    /// The vertical field of view of a perspective camera, in radians.
    float vertical_fov = 0.5f;
    /// The distance to the near clipping plane, in metres.
    float nearest = 0.1f;
    /// The distance to the far clipping plane, in metres.
    float farthest = 100;
    /// If set, the projection is orthographic, and this is the height of the view in metres.
    std::optional<float> view_height;

    /// Returns the transform from world space to view space.
    glm::mat4 get_view_matrix() const;
    /// Returns the transform from world space to Vulkan's clip space: x to the right and y down in -1 to 1, and depth
    /// in 0 to 1. `aspect_ratio` is width divided by height.
    glm::mat4 get_view_projection_matrix(float aspect_ratio) const;
};

/// A directional key light that casts shadows, and an analytic ambient environment. A key light of intensity 1 shows a
/// diffuse surface that faces it in the surface's own colour, and so does a uniform ambient light of 1.
struct Lighting {
    /// The direction towards the key light, of any non-zero length.
    Vec3 to_key{-0.5f, 0.7f, 0.5f};
    /// The colour and intensity of the key light.
    Vec3 key{0.98f, 0.95f, 0.9f};
    /// The ambient light from above, which also colours the environment's fill and rim lights.
    Vec3 sky{0.43f, 0.45f, 0.49f};
    /// The ambient light from below.
    Vec3 bounce{0.2f, 0.19f, 0.18f};
    /// The view depth in metres at which shadows have faded out; greater than 0. By default shadows cover the entire
    /// view.
    std::optional<float> shadow_distance;
    /// Scales the width of shadow edges; from 0 to `max_softness`.
    float softness = 1;
    /// The size of each shadow cascade in texels, from `min_shadow_resolution` to `max_shadow_resolution`.
    uint32_t shadow_resolution = max_shadow_resolution;

    static constexpr float max_softness = 4;
    static constexpr uint32_t min_shadow_resolution = 64, max_shadow_resolution = 2880;
};

/// A horizontal plane that receives shadows and fades into the background. It occludes nothing, and is invisible from
/// below.
struct Ground {
    Vec3 center{0};
    /// The distance from `center`, in metres, at which the ground is half faded.
    float radius = 3;
    Vec3 colour{0.42f, 0.45f, 0.5f};
};

/// Identifies a character that was added to a `Renderer`. Ids are never reused, so a stale id is always an error.
enum class ModelId : uint64_t {};

/// A posed model. The spans are borrowed, and must stay valid until the frame is drawn.
struct Object {
    ModelId model{};
    /// The skinning matrices of the entire character, from `to_skinning`.
    std::span<const Mat3x4> matrices;
    /// The morph weights of the entire character, from `Pose::morph_weights`.
    std::span<const float> morph_weights;
    /// From model space to world space.
    Mat3x4 placement;
    MeshProperties properties;
    std::span<const MaterialOverride> materials;
    /// Set this if the object keeps its pose although its character has clips. Otherwise `Renderer::bake` excludes the
    /// mesh instances that any of the clips animates.
    bool is_static = false;
};

/// Everything that one frame draws.
struct Scene {
    Camera camera;
    Lighting lighting;
    /// The linear colour behind all objects.
    Vec3 background{0.1f, 0.125f, 0.18f};
    /// If true, the background is transparent, and the image has straight alpha.
    bool transparent = false;
    /// If true, takes four samples per pixel. 2D art is sharper and faster with one.
    bool anti_aliased = true;
    std::optional<Ground> ground;
    /// The result of `Renderer::bake`. If empty, objects are lit by the analytic environment and reflect it.
    std::optional<ProbesId> probes;
    std::vector<Object> objects;
    std::vector<EffectPlane> planes;
    /// Blended sprite groups, planes and sub-meshes are sorted together by their centres, and drawn back to front.
    std::vector<SpriteGroup> sprites;
    std::vector<CrowdDraw> crowds;
};

}  // namespace kineo::render
