#pragma once

#include "kineo/scene/stage.h"
#include "scene/playback/gpu_resource_scope.h"

namespace kineo::scene {

/// Evaluates one object of a scene file, which it borrows, and selects the object's clip or pose. Times are in seconds
/// of scene time since the object's start.
class ObjectPlayer {
public:
    virtual ~ObjectPlayer() = default;

    /// Returns a box in object space that contains the object at all times.
    virtual Bounds compute_bounds() = 0;
    /// Adds the object to `scene`, which may refer to the player's memory until the next call.
    virtual ObjectFrameState submit(double seconds, const Mat3x4& placement, render::Scene& scene) = 0;
};

std::unique_ptr<ObjectPlayer> make_player(const ModelObject& model, double speed, GpuResourceScope& resources);
std::unique_ptr<ObjectPlayer> make_player(const SpriteObject& sprite, double speed, GpuResourceScope& resources);
std::unique_ptr<ObjectPlayer> make_player(const PlaneObject& plane, double speed, GpuResourceScope& resources);
std::unique_ptr<ObjectPlayer> make_player(const CrowdObject& crowd, double speed, GpuResourceScope& resources);
/// `object` must have a controller. `duration` is the scene's, in seconds.
std::unique_ptr<ObjectPlayer> make_controller_player(const SceneObject& object, double duration,
                                                     GpuResourceScope& resources);

/// Returns a box in object space that contains every copy of `sprite` in every frame of `clips`.
Bounds compute_sprite_bounds(const SpriteObject& sprite, std::span<const SpriteClip> clips);

}  // namespace kineo::scene
