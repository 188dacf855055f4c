#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "kineo/effect/effect.h"
#include "kineo/render/properties.h"

namespace kineo::render {

/// Identifies an effect that was added to a `Renderer`, with its textures. Ids are never reused.
enum class EffectId : uint64_t {};

/// Replaces the image of one of an effect's textures. The texture keeps its sampler.
struct TextureOverride {
    /// An index into `Effect::textures`.
    size_t texture = 0;
    Image image;
};

/// The orientation of an `EffectPlane` before its placement.
enum class Facing : uint8_t {
    /// Vertical, with the normal along +Z and the top of the texture towards +Y.
    front,
    /// Horizontal, with the normal along +Y and the top of the texture towards -Z.
    up,
};

/// A two-sided rectangle that displays an effect. It is centred on the origin, with UVs from 0 to 1.
struct EffectPlane {
    static constexpr uint32_t max_divisions = 1024;

    EffectId effect{};
    EffectTime time;
    /// The values of the effect's parameters, in the layout that `EffectState::update` takes.
    std::span<const float> parameters;

    /// The size in metres along u and v; at least 0. The effect's input positions have this size, before `placement`.
    Vec2 size{1};
    Facing facing = Facing::front;
    /// The number of quads along u and v, from 1 to `max_divisions`. Effects that displace vertices need many.
    glm::uvec2 divisions{1};
    /// From the plane's space to world space.
    Mat3x4 placement;
    /// If set, replaces the effect's own surface settings.
    std::optional<EffectSurface> surface;
    /// Shadow, probe and culling settings. A plane casts no shadow by default.
    MeshProperties properties{.cast_shadows = CastShadows::off};

    /// Returns the effect's input at `uv`, before displacement and `placement`.
    EffectPoint get_rest_point(Vec2 uv) const {
        const bool is_horizontal = facing == Facing::up;
        const Vec3 position_per_u(size.x, 0, 0);
        const Vec3 position_per_v = is_horizontal ? Vec3(0, 0, size.y) : Vec3(0, -size.y, 0);
        return {.position = position_per_u * (uv.x - 0.5f) + position_per_v * (uv.y - 0.5f),
                .uv = uv,
                .normal = is_horizontal ? Vec3(0, 1, 0) : Vec3(0, 0, 1),
                .position_per_u = position_per_u,
                .position_per_v = position_per_v};
    }
    /// Returns the plane's box before displacement and `placement`, which `EffectState::bounds` takes.
    Bounds compute_rest_bounds() const {
        Bounds box;
        for (const float corner : {0.0f, 1.0f}) box.add(get_rest_point(Vec2(corner)).position);
        return box;
    }
};

}  // namespace kineo::render
