#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "capi/handles.h"

using namespace kineo;
using namespace kineo::capi;

struct KineoEffect {
    EffectState state;
    std::vector<float> parameters;
    Clock clock;
    EffectTime time;
    std::string shader;
};

KineoEffect* kineo_effect_new(const KineoAsset* asset, KineoError* error) {
    if (const std::optional<Effect>& effect = asset->contents->effect) {
        return new KineoEffect{EffectState(*effect), {effect->defaults().begin(), effect->defaults().end()}};
    }
    write_error({"the asset has no effect", ErrorCode::not_found}, error);
    return nullptr;
}

void kineo_effect_free(KineoEffect* effect) {
    delete effect;
}

const char* kineo_effect_shader(KineoEffect* effect, KineoLanguage language) {
    effect->shader =
        effect->state.get_effect().shader_text(language == kineo_hlsl ? ShaderLanguage::hlsl : ShaderLanguage::glsl);
    return effect->shader.c_str();
}

bool kineo_effect_set(KineoEffect* effect, uint32_t parameter, const float* values, size_t count) {
    const Effect& graph = effect->state.get_effect();
    if (parameter >= graph.get_parameters().size()) return false;
    const ParameterRange range = *graph.parameter(graph.get_parameters()[parameter].name);
    if (count != range.count) return false;
    std::copy_n(values, count, &effect->parameters[range.first]);
    return true;
}

void kineo_effect_drive(KineoEffect* effect, const KineoAnimator* animator) {
    animator->animator.drive(effect->state.get_effect(), effect->parameters);
}

void kineo_effect_advance(KineoEffect* effect, double seconds) {
    effect->clock.advance(seconds);
    effect->time.follow(effect->clock);
    effect->state.update(effect->time, effect->parameters);
}

const float* kineo_effect_uniforms(const KineoEffect* effect, size_t* count) {
    *count = 4 * effect->state.uniforms().size();
    return glm::value_ptr(effect->state.uniforms().front());
}

void kineo_effect_move(KineoEffect* effect, const float uv[2], float position[3], float normal[3]) {
    const EffectVertex displaced =
        effect->state.vertex({glm::make_vec3(position), glm::make_vec2(uv), glm::make_vec3(normal)});
    std::copy_n(&displaced.position.x, 3, position);
    std::copy_n(&displaced.normal.x, 3, normal);
}
