#include "scene/playback/model_instance.h"

#include "kineo/skeletal/visibility.h"

namespace kineo::scene {

ModelInstance::ModelInstance(const ModelObject& model, GpuResourceScope& resources)
    : model_(&model),
      skeleton_mesh_(model.character->instances.empty() ? &resources.get_skeleton_mesh(*model.character) : nullptr),
      model_id_(resources.add_model(skeleton_mesh_ != nullptr ? skeleton_mesh_->get_character() : *model.character)),
      bone_matrices_(skeleton_mesh_ != nullptr ? skeleton_mesh_->get_matrix_count() : 0),
      material_resources_(resources.get_renderer()),
      material_overrides_(model, material_resources_) {}

void ModelInstance::apply_morph_overrides(Animator& animator) const {
    for (const auto& [morph, weight] : model_->morphs) animator.edit_pose().morph_weights()[morph] = weight;
}

std::span<const Mat3x4> ModelInstance::compute_matrices(Animator& animator) {
    if (skeleton_mesh_ == nullptr) return animator.skinning_matrices();
    skeleton_mesh_->compute_matrices(animator.model_pose(), bone_matrices_);
    return bone_matrices_;
}

Bounds ModelInstance::compute_bounds(Animator& animator) {
    apply_morph_overrides(animator);
    Bounds box;
    if (skeleton_mesh_ != nullptr) {
        for (const Mat3x4& bone_matrix : compute_matrices(animator)) box.add(bone_matrix.get_translation());
    }
    for (const Vec3 vertex : compute_visible_positions(*model_->character, animator.pose())) box.add(vertex);
    return box;
}

ObjectFrameState ModelInstance::submit(render::Scene& scene, Animator& animator, double seconds,
                                       const Mat3x4& placement) {
    apply_morph_overrides(animator);
    scene.objects.push_back(
        {model_id_, compute_matrices(animator), animator.pose().morph_weights(), placement, model_->properties});
    scene.objects.back().materials = material_overrides_.evaluate(seconds, animator);
    return {placement, &animator, scene.objects.size() - 1};
}

}  // namespace kineo::scene
