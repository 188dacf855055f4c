#include "capi/handles.h"
#include "kineo/flipbook/batch.h"

using namespace kineo;
using namespace kineo::capi;

struct KineoBatch {
    std::shared_ptr<const AssetContents> contents;
    SpriteBatch batch;
};

namespace {

SpriteId to_sprite_id(KineoSprite sprite) {
    return {sprite.slot, sprite.generation};
}

const SpriteClip* find_sprite_clip(const AssetContents& contents, uint32_t clip) {
    return contents.has_item(kineo_sprite_clips, clip) ? &contents.flipbook->clips[clip] : nullptr;
}

}  // namespace

const KineoSpriteFrame* kineo_asset_sprite_frames(const KineoAsset* asset) {
    const std::optional<Flipbook>& flipbook = asset->contents->flipbook;
    return flipbook ? reinterpret_as<const KineoSpriteFrame>(flipbook->frames.data()) : nullptr;
}

const KineoSpriteFrame* kineo_asset_sprite_at(const KineoAsset* asset, uint32_t clip, double seconds) {
    const SpriteClip* match = find_sprite_clip(*asset->contents, clip);
    return match != nullptr ? reinterpret_as<const KineoSpriteFrame>(&match->sample(seconds)) : nullptr;
}

KineoBatch* kineo_batch_new(const KineoAsset* asset, KineoError* error) {
    if (asset->contents->flipbook) return new KineoBatch{asset->contents, SpriteBatch(*asset->contents->flipbook)};
    write_error({"the asset has no sprites", ErrorCode::not_found}, error);
    return nullptr;
}

void kineo_batch_free(KineoBatch* batch) {
    delete batch;
}

bool kineo_batch_add(KineoBatch* batch, uint32_t clip, const KineoSpritePlacement* placement, float order,
                     KineoSprite* out) {
    const SpriteClip* match = find_sprite_clip(*batch->contents, clip);
    if (match == nullptr) return false;
    const SpriteId id = batch->batch.add(*match, *reinterpret_as<const SpritePlacement>(placement), {}, order);
    *out = {id.slot, id.generation};
    return true;
}

void kineo_batch_remove(KineoBatch* batch, KineoSprite sprite) {
    batch->batch.remove(to_sprite_id(sprite));
}

bool kineo_batch_play(KineoBatch* batch, KineoSprite sprite, uint32_t clip, double speed, double offset) {
    const SpriteClip* match = find_sprite_clip(*batch->contents, clip);
    if (match == nullptr || !batch->batch.contains(to_sprite_id(sprite))) return false;
    batch->batch.play(to_sprite_id(sprite), *match, {speed, offset});
    return true;
}

void kineo_batch_place(KineoBatch* batch, KineoSprite sprite, const KineoSpritePlacement* placement) {
    batch->batch.set_placement(to_sprite_id(sprite), *reinterpret_as<const SpritePlacement>(placement));
}

void kineo_batch_set_order(KineoBatch* batch, KineoSprite sprite, float order) {
    batch->batch.set_order(to_sprite_id(sprite), order);
}

bool kineo_batch_finished(const KineoBatch* batch, KineoSprite sprite) {
    return batch->batch.is_finished(to_sprite_id(sprite));
}

void kineo_batch_advance(KineoBatch* batch, double seconds, KineoOnSpriteEvent* on_event, void* user) {
    if (on_event == nullptr) return batch->batch.advance(seconds);
    batch->batch.advance(seconds, [&](SpriteId id, const Event& event) {
        on_event(user, {id.slot, id.generation}, event.name.c_str());
    });
}

size_t kineo_batch_write(KineoBatch* batch, KineoSpriteInstance* out, size_t capacity) {
    if (capacity >= batch->batch.size()) batch->batch.write(std::span(reinterpret_as<SpriteInstance>(out), capacity));
    return batch->batch.size();
}
