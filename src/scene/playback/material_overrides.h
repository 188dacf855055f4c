#pragma once

#include "kineo/animator/animator.h"
#include "scene/playback/object_player.h"

namespace kineo::scene {

/// The renderer's form of the material layers of a model, which it borrows.
class MaterialOverrides {
public:
    MaterialOverrides(const ModelObject& model, GpuResourceScope& resources);

    /// `seconds` is object time. The curves of `animator` drive the effect parameters. Valid until the next call.
    std::span<const render::MaterialOverride> evaluate(double seconds, const Animator& animator);

private:
    struct EffectInstance {
        render::EffectId id{};
        std::vector<float> parameters;
    };

    std::map<const MaterialEffect*, EffectInstance> effects_;
    std::vector<render::MaterialOverride> overrides_;
};

}  // namespace kineo::scene
