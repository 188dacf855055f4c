#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include "kineo/core/material.h"
#include "kineo/flipbook/batch.h"
#include "kineo/flipbook/grid.h"
#include "kineo/render/properties.h"

// Sprites are unlit and two-sided. The sprites of one group are drawn in the given order.
namespace kineo::render {

/// Identifies a flipbook's pages and frames, or a single image, that was added to a `Renderer`. Ids are never reused.
enum class SheetId : uint64_t {};
/// Identifies a GPU buffer of `GridSprite`s, with its sheet and grid. Ids are never reused.
enum class SpriteBufferId : uint64_t {};

/// How a group of sprites is sampled, blended and shadowed.
struct SpriteStyle {
    /// Applies to each frame as if it were a separate texture, so adjacent frames do not bleed in.
    Sampler sampler{AddressMode::clamp, AddressMode::clamp, Filter::linear};
    AlphaMode alpha_mode = AlphaMode::blend;
    float alpha_cutoff = 0.5f;
    /// The size of a sprite in frames. The sprite extends to the right and down, and the address modes of `sampler`
    /// fill the extra area.
    Vec2 tiles{1};
    /// If true, adds the colour times alpha to the image, whatever `alpha_mode` is. Suits fire and sparks.
    bool additive = false;
    /// If true, each sprite is vertical in world space and rotates about Y to face the camera; its shadow faces the
    /// light. Blended billboards in `BatchSprites` are sorted back to front.
    bool billboard = false;
    /// Both sides cast shadows, where the sprite is opaque or its alpha is at least `alpha_cutoff`.
    CastShadows cast_shadows = CastShadows::off;
    /// If true, a shadow multiplies the sprite's colour by `sky / (sky + key)` of the scene's `Lighting`.
    bool receive_shadows = false;

    /// Returns whether the image depends on a draw order that changes with the camera.
    bool needs_depth_sort() const { return billboard && alpha_mode == AlphaMode::blend && !additive; }
};

/// Sprites whose frames the CPU selects.
struct BatchSprites {
    /// The sheet that was created from the batch's flipbook.
    SheetId sheet{};
    /// The output of `SpriteBatch::write`.
    std::span<const SpriteInstance> instances;
    SpriteStyle style;
    /// From the space of the sprites' placements to world space.
    Mat3x4 placement;
};

/// One sprite in a sprite buffer.
struct GridSprite {
    SpritePlacement placement;
    /// The time at which the sprite displays its first frame, on the clock of `ShaderSprites::seconds`.
    double start_seconds = 0;
};

/// The animation that all sprites in a sprite buffer play.
struct SpriteBufferOptions {
    GridFlipbook grid;
    /// The point of a cell that lies at the sprite's position, as a fraction of the cell's size from its top left.
    Vec2 pivot{0.5f};
};

/// Sprites whose frames a shader selects. Drawing them has no CPU cost per sprite.
struct ShaderSprites {
    SpriteBufferId buffer{};
    /// The current time, on the clock of `GridSprite::start_seconds`.
    double seconds = 0;
    /// If true, selects the frame in the fragment shader instead of the vertex shader. The image is the same.
    bool per_fragment = false;
    /// If true, blends each frame into the next.
    bool cross_fade = false;
    SpriteStyle style;
    /// From the space of the sprites' placements to world space.
    Mat3x4 placement;
};

/// One entry of `Scene::sprites`.
using SpriteGroup = std::variant<BatchSprites, ShaderSprites>;

}  // namespace kineo::render
