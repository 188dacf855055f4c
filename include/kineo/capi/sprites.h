#pragma once

#include "kineo/capi/asset.h"

/// The quad and UVs of one sprite frame, with the layout of `kineo::SpriteFrame`.
typedef struct KineoSpriteFrame {
    /// Left, bottom, right and top, from the pivot, in the art's pixels with +Y up.
    float quad[4];
    /// Of the bottom left, bottom right, top right and top left.
    float uvs[4][2];
    float size[2];
    uint32_t page;
    uint32_t index;
} KineoSpriteFrame;

/// Returns one frame per item of `kineo_sprite_frames`, followed by an empty frame, or NULL if `asset` has no sprites.
KINEO_API const KineoSpriteFrame* kineo_asset_sprite_frames(const KineoAsset* asset);
/// Returns the frame that item `clip` of `kineo_sprite_clips` displays at time `seconds`, or NULL if `clip` is out of
/// range.
KINEO_API const KineoSpriteFrame* kineo_asset_sprite_at(const KineoAsset* asset, uint32_t clip, double seconds);

/// The transform and RGBA tint of a sprite.
typedef struct KineoSpritePlacement {
    float position[3];
    /// Anticlockwise about +Z, in radians.
    float rotation;
    /// World units for each pixel of the art.
    float scale[2];
    uint8_t tint[4];
} KineoSpritePlacement;

/// One sprite, for a vertex shader to expand. `frame` is an index into `kineo_asset_sprite_frames`.
typedef struct KineoSpriteInstance {
    KineoSpritePlacement placement;
    uint32_t frame;
} KineoSpriteInstance;

/// Identifies a sprite in a batch. Once the sprite is removed the id is stale, and calls with it do nothing.
typedef struct KineoSprite {
    uint32_t slot;
    uint32_t generation;
} KineoSprite;

typedef void KineoOnSpriteEvent(void* user, KineoSprite sprite, const char* name);

/// Any number of animated sprites, as `kineo::SpriteBatch`. Clips are among `kineo_sprite_clips`.
typedef struct KineoBatch KineoBatch;

/// Makes an empty batch for the sprites of `asset`. Returns NULL if the asset has none.
KINEO_API KineoBatch* kineo_batch_new(const KineoAsset* asset, KineoError* error);
/// Frees `batch`, which may be NULL.
KINEO_API void kineo_batch_free(KineoBatch* batch);
/// Adds a sprite that plays `clip`, and writes its id to `out`. A lower `order` draws first. Returns false if `clip` is
/// out of range.
KINEO_API bool kineo_batch_add(KineoBatch* batch, uint32_t clip, const KineoSpritePlacement* placement, float order,
                               KineoSprite* out);
/// Removes `sprite`, which makes its id stale.
KINEO_API void kineo_batch_remove(KineoBatch* batch, KineoSprite sprite);
/// Restarts `sprite` on `clip` at `speed`, skipping `offset` seconds. Returns false if `sprite` is stale or `clip` is
/// out of range.
KINEO_API bool kineo_batch_play(KineoBatch* batch, KineoSprite sprite, uint32_t clip, double speed, double offset);
/// Replaces the transform and tint of `sprite`.
KINEO_API void kineo_batch_place(KineoBatch* batch, KineoSprite sprite, const KineoSpritePlacement* placement);
/// Changes the sort key of `sprite`. A lower `order` draws first.
KINEO_API void kineo_batch_set_order(KineoBatch* batch, KineoSprite sprite, float order);
/// Returns whether the clip of `sprite` has stopped. True if `sprite` is stale.
KINEO_API bool kineo_batch_finished(const KineoBatch* batch, KineoSprite sprite);
/// Advances all sprites by `seconds`, and calls `on_event` for each event that is passed. `on_event` may be NULL, and
/// must not modify the batch.
KINEO_API void kineo_batch_advance(KineoBatch* batch, double seconds, KineoOnSpriteEvent* on_event, void* user);
/// Returns the number of sprites, and writes them to `out` in draw order if `capacity` is at least that number.
KINEO_API size_t kineo_batch_write(KineoBatch* batch, KineoSpriteInstance* out, size_t capacity);
