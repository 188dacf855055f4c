#pragma once

#include <functional>
#include <map>

#include "kineo/render/renderer.h"
#include "kineo/render/skeleton_debug_mesh.h"
#include "kineo/scene/scene_file.h"

namespace kineo::scene {

/// Owns renderer resources, and removes them on destruction. Failures throw ErrorException.
class GpuResourceScope {
public:
    explicit GpuResourceScope(render::Renderer& renderer) : renderer_(&renderer) {}
    GpuResourceScope(const GpuResourceScope&) = delete;
    GpuResourceScope& operator=(const GpuResourceScope&) = delete;
    ~GpuResourceScope();

    render::Renderer& get_renderer() const { return *renderer_; }

    /// Each character and each flipbook is uploaded once, however many objects use it.
    render::ModelId add_model(const Character& character);
    const render::SkeletonDebugMesh& get_skeleton_mesh(const Character& character);
    render::SheetId add_sheet(const Flipbook& flipbook);
    render::SpriteBufferId add_sprite_buffer(render::SheetId sheet, std::span<const render::GridSprite> sprites,
                                             const render::SpriteBufferOptions& options);
    render::CrowdId add_crowd(const render::CrowdDesc& description, std::span<const render::CrowdMember> members);
    render::MaterialId add_material(const Material& material, const render::MaterialOptions& options);
    render::EffectId add_effect(const Effect& effect, std::span<const render::TextureOverride> textures);
    render::ProbesId bake_probes(const render::Scene& scene, const SceneProbes& probes);

private:
    template <class Id>
    Id register_resource(const Result<Id>& result);

    render::Renderer* renderer_;
    std::map<const Character*, render::ModelId> models_;
    std::map<const Character*, render::SkeletonDebugMesh> skeleton_meshes_;
    std::map<const Flipbook*, render::SheetId> sheets_;
    std::vector<std::function<void()>> deleters_;
};

}  // namespace kineo::scene
