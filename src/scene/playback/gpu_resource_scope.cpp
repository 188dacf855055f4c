#include "scene/playback/gpu_resource_scope.h"

#include "support/error.h"

namespace kineo::scene {

GpuResourceScope::~GpuResourceScope() {
    for (const auto& delete_resource : deleters_) delete_resource();
}

template <class Id>
Id GpuResourceScope::register_resource(const Result<Id>& result) {
    const Id id = value_or_throw(result);
    deleters_.emplace_back([this, id] { renderer_->remove(id); });
    return id;
}

render::ModelId GpuResourceScope::add_model(const Character& character) {
    if (!models_.contains(&character)) models_.emplace(&character, register_resource(renderer_->add(character)));
    return models_.at(&character);
}

const render::SkeletonDebugMesh& GpuResourceScope::get_skeleton_mesh(const Character& character) {
    return skeleton_meshes_.try_emplace(&character, character.skeleton).first->second;
}

render::SheetId GpuResourceScope::add_sheet(const Flipbook& flipbook) {
    if (!sheets_.contains(&flipbook)) sheets_.emplace(&flipbook, register_resource(renderer_->add(flipbook)));
    return sheets_.at(&flipbook);
}

render::SpriteBufferId GpuResourceScope::add_sprite_buffer(render::SheetId sheet,
                                                           std::span<const render::GridSprite> sprites,
                                                           const render::SpriteBufferOptions& options) {
    return register_resource(renderer_->add(sheet, sprites, options));
}

render::CrowdId GpuResourceScope::add_crowd(const render::CrowdDesc& description,
                                            std::span<const render::CrowdMember> members) {
    return register_resource(renderer_->add(description, members));
}

render::MaterialId GpuResourceScope::add_material(const Material& material, const render::MaterialOptions& options) {
    return register_resource(renderer_->add(material, options));
}

render::EffectId GpuResourceScope::add_effect(const Effect& effect, std::span<const render::TextureOverride> textures) {
    return register_resource(renderer_->add(effect, textures));
}

render::ProbesId GpuResourceScope::bake_probes(const render::Scene& scene, const SceneProbes& probes) {
    return register_resource(renderer_->bake(scene, probes.layout, probes.settings));
}

}  // namespace kineo::scene
