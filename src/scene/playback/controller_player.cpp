// Objects that a controller plays.
#include "scene/playback/model_instance.h"
#include "scene/playback/timeline_player.h"

namespace kineo::scene {
namespace {

struct ControllerSettings {
    const ControllerTrack* track;
    double speed;
    /// From the object's start to the scene's end.
    double seconds;
};

class ControlledModelPlayer : public ObjectPlayer {
public:
    ControlledModelPlayer(const ModelObject& model, const ControllerSettings& settings, GpuResourceScope& resources)
        : settings_(settings),
          model_instance_(model, resources),
          timeline_player_(Animator(*model.character, settings.track->controller), *settings.track) {}

    Bounds compute_bounds() override {
        constexpr int step_count = 96;
        Bounds total_bounds;
        for (int step = 0; step <= step_count; ++step) {
            TimelinePlayer::Snapshot& snapshot =
                timeline_player_.evaluate(settings_.seconds * settings_.speed * step / step_count);
            total_bounds.add(
                model_instance_.compute_bounds(snapshot.animator).get_transformed(get_root_motion_matrix(snapshot)));
        }
        return total_bounds;
    }

    ObjectFrameState submit(double seconds, const Mat3x4& placement, render::Scene& scene) override {
        TimelinePlayer::Snapshot& snapshot = timeline_player_.evaluate(seconds * settings_.speed);
        return model_instance_.submit(scene, snapshot.animator, seconds * settings_.speed,
                                      Mat3x4::from(placement.to_mat4() * get_root_motion_matrix(snapshot).to_mat4()));
    }

private:
    Mat3x4 get_root_motion_matrix(const TimelinePlayer::Snapshot& snapshot) const {
        return settings_.track->root_motion ? snapshot.displacement.to_matrix() : Mat3x4();
    }

    ControllerSettings settings_;
    ModelInstance model_instance_;
    TimelinePlayer timeline_player_;
};

class ControlledSpritePlayer : public ObjectPlayer {
public:
    ControlledSpritePlayer(const SpriteObject& sprite, const ControllerSettings& settings, GpuResourceScope& resources)
        : sprite_(&sprite),
          speed_(settings.speed),
          sheet_(resources.add_sheet(*sprite.flipbook)),
          timeline_player_(Animator(*sprite.flipbook, settings.track->controller), *settings.track) {}

    Bounds compute_bounds() override { return compute_sprite_bounds(*sprite_, sprite_->flipbook->clips); }

    ObjectFrameState submit(double seconds, const Mat3x4& placement, render::Scene& scene) override {
        Animator& animator = timeline_player_.evaluate(seconds * speed_).animator;
        instance_ = {sprite_->copies.front().placement, animator.sprite().index};
        scene.sprites.emplace_back(render::BatchSprites{sheet_, {&instance_, 1}, sprite_->style, placement});
        return {placement, &animator};
    }

private:
    const SpriteObject* sprite_;
    double speed_;
    render::SheetId sheet_;
    TimelinePlayer timeline_player_;
    SpriteInstance instance_;
};

/// A plane whose effect's parameters follow the controller's curves.
class ControlledPlanePlayer : public ObjectPlayer {
public:
    ControlledPlanePlayer(const PlaneObject& plane, const ControllerSettings& settings, GpuResourceScope& resources)
        : plane_(&plane),
          speed_(settings.speed),
          plane_player_(make_player(plane, settings.speed, resources)),
          timeline_player_(Animator(settings.track->controller), *settings.track) {}

    Bounds compute_bounds() override { return plane_player_->compute_bounds(); }

    ObjectFrameState submit(double seconds, const Mat3x4& placement, render::Scene& scene) override {
        parameters_ = plane_->parameters;
        ObjectFrameState state = plane_player_->submit(seconds, placement, scene);
        state.animator = &timeline_player_.evaluate(seconds * speed_).animator;
        state.animator->drive(plane_->effect, parameters_);
        scene.planes.back().parameters = parameters_;
        return state;
    }

private:
    const PlaneObject* plane_;
    double speed_;
    std::unique_ptr<ObjectPlayer> plane_player_;
    TimelinePlayer timeline_player_;
    std::vector<float> parameters_;
};

}  // namespace

std::unique_ptr<ObjectPlayer> make_controller_player(const SceneObject& object, double duration,
                                                     GpuResourceScope& resources) {
    const ControllerSettings settings{&*object.controller_track, object.speed, duration - object.start_seconds};
    if (const auto* model = std::get_if<ModelObject>(&object.content))
        return std::make_unique<ControlledModelPlayer>(*model, settings, resources);
    if (const auto* sprite = std::get_if<SpriteObject>(&object.content))
        return std::make_unique<ControlledSpritePlayer>(*sprite, settings, resources);
    return std::make_unique<ControlledPlanePlayer>(std::get<PlaneObject>(object.content), settings, resources);
}

}  // namespace kineo::scene
