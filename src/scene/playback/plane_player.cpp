#include "scene/playback/object_player.h"

namespace kineo::scene {
namespace {

class PlanePlayer : public ObjectPlayer {
public:
    PlanePlayer(const PlaneObject& plane, double speed, GpuResourceScope& resources)
        : object_(&plane),
          speed_(speed),
          resources_(resources.get_renderer()),
          plane_{.effect = resources_.add_effect(plane.effect, plane.textures),
                 .parameters = plane.parameters,
                 .size = plane.size,
                 .facing = plane.facing,
                 .divisions = plane.divisions} {}

    Bounds compute_bounds() override {
        EffectState state(object_->effect);
        state.update({}, object_->parameters);
        const Bounds animated_bounds = state.lasting_bounds(plane_.compute_rest_bounds());
        return std::isfinite(animated_bounds.size()) ? animated_bounds : plane_.compute_rest_bounds();
    }

    ObjectFrameState submit(double seconds, const Mat3x4& placement, render::Scene& scene) override {
        plane_.time.seconds = seconds * speed_;
        plane_.placement = placement;
        plane_.properties = object_->properties;
        scene.planes.push_back(plane_);
        return {.placement = placement, .draw_index = scene.planes.size() - 1};
    }

private:
    const PlaneObject* object_;
    double speed_;
    /// Separate from the stage's resources, so that reloading the object frees its effect.
    GpuResourceScope resources_;
    render::EffectPlane plane_;
};

}  // namespace

std::unique_ptr<ObjectPlayer> make_player(const PlaneObject& plane, double speed, GpuResourceScope& resources) {
    return std::make_unique<PlanePlayer>(plane, speed, resources);
}

}  // namespace kineo::scene
