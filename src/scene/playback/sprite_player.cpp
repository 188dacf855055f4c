#include <array>
#include <utility>

#include "kineo/core/math.h"
#include "kineo/skeletal/pose.h"
#include "scene/playback/object_player.h"

namespace kineo::scene {
namespace {

using SpriteCopies = std::vector<render::GridSprite>;

/// Far to near. The renderer sorts whole groups, so each depth is a group, and other things may come between them.
/// Blended billboards are seen from any side, so each of their positions is a group.
std::map<std::array<float, 3>, SpriteCopies> group_by_depth(const SpriteObject& sprite) {
    std::map<std::array<float, 3>, SpriteCopies> groups;
    for (const render::GridSprite& copy : sprite.copies) {
        const Vec3 position = copy.placement.position;
        const Vec2 lateral_position = sprite.style.needs_depth_sort() ? Vec2(position) : Vec2(0);
        groups[{position.z, lateral_position.x, lateral_position.y}].push_back(copy);
    }
    return groups;
}

class BatchSpritePlayer : public ObjectPlayer {
public:
    BatchSpritePlayer(const SpriteObject& sprite, double speed, GpuResourceScope& resources)
        : sprite_(&sprite), sheet_(resources.add_sheet(*sprite.flipbook)), batch_(*sprite.flipbook) {
        for (const auto& [depth, copies] : group_by_depth(sprite)) {
            groups_.push_back({static_cast<uint32_t>(batch_.size()), static_cast<uint32_t>(copies.size())});
            for (const auto& [placement, start] : copies) {
                batch_.add(sprite.clip, placement, {.speed = speed, .offset = -start * std::abs(speed)});
            }
        }
        instances_.resize(batch_.size());
    }

    Bounds compute_bounds() override { return compute_sprite_bounds(*sprite_, {&sprite_->clip, 1}); }

    ObjectFrameState submit(double seconds, const Mat3x4& placement, render::Scene& scene) override {
        const Ticks ticks = to_ticks(seconds);
        batch_.advance(to_seconds(ticks - std::exchange(ticks_, ticks)));
        batch_.write(instances_);
        for (const auto [first, count] : groups_) {
            scene.sprites.emplace_back(
                render::BatchSprites{sheet_, std::span(instances_).subspan(first, count), sprite_->style, placement});
        }
        return {placement};
    }

private:
    const SpriteObject* sprite_;
    render::SheetId sheet_;
    SpriteBatch batch_;
    Ticks ticks_ = 0;
    std::vector<SpriteRange> groups_;
    std::vector<SpriteInstance> instances_;
};

class ShaderSpritePlayer : public ObjectPlayer {
public:
    ShaderSpritePlayer(const SpriteObject& sprite, double speed, GpuResourceScope& resources)
        : sprite_(&sprite), resources_(resources.get_renderer()) {
        render::SpriteBufferOptions options{.grid = sprite.grid, .pivot = sprite.flipbook->cells.front().pivot};
        options.grid.rate *= speed;
        // With a negative speed, a clip that plays once starts at its end, as in a batch.
        if (speed < 0 && options.grid.wrap == Wrap::once)
            time_offset_ = options.grid.get_frame_count() / options.grid.rate;
        for (const auto& [depth, copies] : group_by_depth(sprite)) {
            sprite_buffers_.push_back(
                resources_.add_sprite_buffer(resources.add_sheet(*sprite.flipbook), copies, options));
        }
    }

    Bounds compute_bounds() override { return compute_sprite_bounds(*sprite_, {&sprite_->clip, 1}); }

    ObjectFrameState submit(double seconds, const Mat3x4& placement, render::Scene& scene) override {
        for (const render::SpriteBufferId sprite_buffer : sprite_buffers_) {
            scene.sprites.emplace_back(
                render::ShaderSprites{.buffer = sprite_buffer,
                                      .seconds = seconds + time_offset_,
                                      .per_fragment = sprite_->frame_selection == FrameSelectionStage::fragment,
                                      .cross_fade = sprite_->cross_fade,
                                      .style = sprite_->style,
                                      .placement = placement});
        }
        return {placement};
    }

private:
    const SpriteObject* sprite_;
    /// Separate from the stage's resources, so that reloading the object frees its buffers.
    GpuResourceScope resources_;
    double time_offset_ = 0;
    std::vector<render::SpriteBufferId> sprite_buffers_;
};

}  // namespace

Bounds compute_sprite_bounds(const SpriteObject& sprite, std::span<const SpriteClip> clips) {
    Bounds frame_bounds;
    for (const SpriteClip& clip : clips) {
        for (const SpriteKey& key : clip.get_sequence().keys) {
            if (!key.frame) continue;
            const Vec2 size = sprite.flipbook->frames[*key.frame].size * Vec2(1, -1);
            const Vec2 corner = -sprite.flipbook->cells[*key.frame].pivot * size;
            frame_bounds.add(Vec3(corner, 0));
            frame_bounds.add(Vec3(corner + size * sprite.style.tiles, 0));
        }
    }
    Bounds total_bounds;
    for (const auto& [placement, start] : sprite.copies) {
        const Transform transform{Vec3(0), Quat(Vec3(0, 0, placement.rotation)), Vec3(placement.scale, 1)};
        Bounds box = frame_bounds.get_transformed(Mat3x4::from(to_matrix(transform)));
        if (sprite.style.billboard && !box.empty()) {
            box.max.x = box.max.z = std::max(box.max.x, -box.min.x);
            box.min.x = box.min.z = -box.max.x;
        }
        total_bounds.add({box.min + placement.position, box.max + placement.position});
    }
    return total_bounds;
}

std::unique_ptr<ObjectPlayer> make_player(const SpriteObject& sprite, double speed, GpuResourceScope& resources) {
    if (sprite.frame_selection == FrameSelectionStage::batch)
        return std::make_unique<BatchSpritePlayer>(sprite, speed, resources);
    return std::make_unique<ShaderSpritePlayer>(sprite, speed, resources);
}

}  // namespace kineo::scene
