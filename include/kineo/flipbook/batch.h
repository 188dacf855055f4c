#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "kineo/core/function_ref.h"
#include "kineo/flipbook/flipbook.h"

namespace kineo {

/// The transform and tint of a sprite. A corner `c` of its frame's quad is drawn at `position + rotate(c * scale)`.
struct SpritePlacement {
    Vec3 position{0};
    /// Counterclockwise about +Z, in radians.
    float rotation = 0;
    /// World units per source pixel. A negative component flips the sprite about its pivot.
    Vec2 scale{1};
    /// Multiplies the frame's colour and alpha.
    Rgba8 tint{255, 255, 255, 255};
};

/// One sprite, for a vertex shader to expand: 32 bytes.
struct SpriteInstance {
    SpritePlacement placement;
    /// An index into `Flipbook::frames`.
    uint32_t frame = 0;
};

/// One corner of a sprite's quad, for renderers without instancing. `page` is an index into `Flipbook::pages`.
struct SpriteVertex {
    Vec3 position{0};
    Vec2 uv{0};
    Rgba8 tint;
    uint32_t page = 0;
};

/// Identifies a sprite in a batch. Once the sprite is removed the id is stale, and calls with it do nothing.
struct SpriteId {
    uint32_t slot = 0;
    uint32_t generation = 0;

    bool operator==(const SpriteId&) const = default;
};

/// The speed and start time of one sprite's clip.
struct SpritePlayOptions {
    /// Multiplies time. A negative speed plays the clip backwards from its end.
    double speed = 1;
    /// Seconds of the clip to skip, in the direction of play.
    double offset = 0;
};

/// A range of sprites in draw order. In a vertex buffer, sprite `i` has vertices `4 * i` to `4 * i + 3`.
struct SpriteRange {
    uint32_t first = 0;
    uint32_t count = 0;

    bool operator==(const SpriteRange&) const = default;
};

/// Any number of animated sprites from one flipbook, written out in draw order for your own renderer. Only `add` and
/// `reserve` allocate. Use it from one thread at a time.
class SpriteBatch {
public:
    /// Makes an empty batch that shares the frames of `flipbook`.
    explicit SpriteBatch(const Flipbook& flipbook);
    SpriteBatch(SpriteBatch&& other) noexcept;
    SpriteBatch& operator=(SpriteBatch&& other) noexcept;
    ~SpriteBatch();

    /// Allocates capacity for `sprite_count` sprites.
    void reserve(size_t sprite_count);
    /// Adds a sprite that plays `clip`. Sprites with a lower `order` draw first, and equal ones in the order of
    /// addition. Aborts if `clip` belongs to another flipbook.
    SpriteId add(const SpriteClip& clip, const SpritePlacement& placement = {}, const SpritePlayOptions& options = {},
                 float order = 0);
    /// Removes `sprite`, which makes its id stale.
    void remove(SpriteId sprite);
    /// Returns whether `sprite` is in the batch, and so is not stale.
    bool contains(SpriteId sprite) const;
    /// Returns the number of sprites.
    size_t size() const;

    /// Restarts `sprite` on `clip`. Aborts if `clip` belongs to another flipbook.
    void play(SpriteId sprite, const SpriteClip& clip, const SpritePlayOptions& options = {});
    /// Changes the speed of `sprite` without changing its position in the clip. A non-finite `speed` counts as 0.
    void set_speed(SpriteId sprite, double speed);
    /// Replaces the transform and tint of `sprite`.
    void set_placement(SpriteId sprite, const SpritePlacement& placement);
    /// Changes the sort key of `sprite`. A lower `order` draws first, and NaN counts as 0.
    void set_order(SpriteId sprite, float order);
    /// Returns whether the clip of `sprite` has stopped. True if `sprite` is stale.
    bool is_finished(SpriteId sprite) const;

    /// Advances all sprites by `seconds` in constant time. `seconds` may be negative, and NaN counts as 0.
    void advance(double seconds);
    /// Advances all sprites by `seconds`, and calls `on_event` for each event that is passed: sprite by sprite, in
    /// playback order. `on_event` must not modify the batch.
    void advance(double seconds, FunctionRef<void(SpriteId, const Event&)> on_event);

    /// Writes one instance per sprite to `out`, in draw order. Returns the ranges that differ from the previous
    /// `write`, which may include a few unchanged sprites and stay valid until the next `write`. Aborts if `out` has
    /// fewer than `size()` elements.
    std::span<const SpriteRange> write(std::span<SpriteInstance> out);
    /// Writes four vertices per sprite to `out`, in draw order and in the space of the placements. Returns the ranges
    /// of sprites that differ from the previous `write`, which stay valid until the next `write`. Aborts if `out` has
    /// fewer than `4 * size()` elements.
    std::span<const SpriteRange> write(std::span<SpriteVertex> out);

    /// Fills `out` with six triangle indices per sprite. The indices are the same for every batch, so write them once,
    /// for the maximum sprite count.
    static void write_indices(std::span<uint32_t> out);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace kineo
