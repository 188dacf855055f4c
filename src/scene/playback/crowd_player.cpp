#include "scene/playback/object_player.h"

namespace kineo::scene {
namespace {

render::CrowdDesc make_crowd_description(const CrowdObject& crowd) {
    const auto to_crowd_model = [](const CrowdAsset& asset) {
        return render::CrowdModel{asset.character.get(), asset.simplified};
    };
    render::CrowdDesc description{.model = to_crowd_model(crowd.model), .impostor_pixels = crowd.impostor_pixels};
    for (const auto& [asset, socket] : crowd.props) description.props.push_back({to_crowd_model(asset), socket});
    return description;
}

class CrowdPlayer : public ObjectPlayer {
public:
    CrowdPlayer(const CrowdObject& crowd, double speed, GpuResourceScope& resources)
        : crowd_(&crowd),
          speed_(speed),
          resources_(resources.get_renderer()),
          crowd_id_(resources_.add_crowd(make_crowd_description(crowd), crowd.members)) {}

    /// Assumes that each member stays within the character's rest bounds, rotated to any yaw.
    Bounds compute_bounds() override {
        const Bounds rest_box = compute_rest_bounds(*crowd_->model.character);
        const Vec3 max_extent = glm::max(-rest_box.min, rest_box.max);
        const float radius = std::hypot(max_extent.x, max_extent.z);
        const Vec3 min_offset(-radius, rest_box.min.y, -radius), max_offset(radius, rest_box.max.y, radius);
        Bounds box;
        for (const render::CrowdMember& member : crowd_->members) {
            box.add({member.place.position + min_offset * member.place.scale,
                     member.place.position + max_offset * member.place.scale});
        }
        return box;
    }

    ObjectFrameState submit(double seconds, const Mat3x4& placement, render::Scene& scene) override {
        scene.crowds.push_back({.crowd = crowd_id_,
                                .seconds = seconds * speed_,
                                .placement = placement,
                                .detail = crowd_->detail,
                                .cast_shadows = crowd_->cast_shadows});
        return {placement};
    }

private:
    const CrowdObject* crowd_;
    double speed_;
    /// Separate from the stage's resources, so that reloading the object frees its impostors.
    GpuResourceScope resources_;
    render::CrowdId crowd_id_;
};

}  // namespace

std::unique_ptr<ObjectPlayer> make_player(const CrowdObject& crowd, double speed, GpuResourceScope& resources) {
    return std::make_unique<CrowdPlayer>(crowd, speed, resources);
}

}  // namespace kineo::scene
