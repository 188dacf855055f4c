#include "scene/playback/probe_links.h"

namespace kineo::scene {
namespace {

/// Whether the entire object may move. The renderer determines which meshes a clip moves.
bool is_moving(const SceneObject& object) {
    const bool is_controlled = std::holds_alternative<ModelObject>(object.content) && object.controller_track;
    return (is_controlled && object.speed != 0) || object.displacement != Vec3(0);
}

bool has_constant_pose(const SceneObject& object) {
    const auto* model = std::get_if<ModelObject>(&object.content);
    return object.speed == 0 || (model != nullptr && !model->clip);
}

}  // namespace

void ProbeLinks::record_object(size_t object_index) {
    const auto record_origin = [&](const auto& draw) { origins_[object_index] = draw.placement.get_translation(); };
    if (scene_->objects.size() > object_owners_.size()) record_origin(scene_->objects.back());
    if (scene_->planes.size() > plane_owners_.size()) record_origin(scene_->planes.back());
    if (scene_->sprites.size() > sprite_group_count_) std::visit(record_origin, scene_->sprites.back());
    if (scene_->crowds.size() > crowd_count_) record_origin(scene_->crowds.back());
    crowd_count_ = scene_->crowds.size();
    object_owners_.resize(scene_->objects.size(), object_index);
    plane_owners_.resize(scene_->planes.size(), object_index);
    sprite_group_count_ = scene_->sprites.size();
}

void ProbeLinks::apply() {
    const auto link_draws = [&](auto& draws, std::span<const size_t> owners) {
        for (size_t index = 0; index < owners.size(); ++index) {
            const SceneObject& object = file_->objects[owners[index]];
            render::MeshProperties& properties = draws[index].properties;
            if (is_moving(object) && !properties.contributes) properties.contributes = false;
            if (object.anchor_object_index && origins_.contains(*object.anchor_object_index) && !properties.anchor) {
                properties.anchor = origins_.at(*object.anchor_object_index);
            }
        }
    };
    link_draws(scene_->objects, object_owners_);
    link_draws(scene_->planes, plane_owners_);
    for (size_t index = 0; index < object_owners_.size(); ++index) {
        scene_->objects[index].is_static = has_constant_pose(file_->objects[object_owners_[index]]);
    }
}

}  // namespace kineo::scene
