#pragma once

#include "kineo/capi/animator.h"

typedef enum KineoLanguage { kineo_glsl, kineo_hlsl } KineoLanguage;

/// An asset's effect, with parameters and a time of its own.
typedef struct KineoEffect KineoEffect;

/// Makes an instance of the effect in `asset`. Returns NULL if the asset has no effect.
KINEO_API KineoEffect* kineo_effect_new(const KineoAsset* asset, KineoError* error);
/// Frees `effect`, which may be NULL.
KINEO_API void kineo_effect_free(KineoEffect* effect);
/// Returns a complete shader in `language`, whose opening comment lists the resources to bind. The text is valid until
/// the next call of this function on `effect`.
KINEO_API const char* kineo_effect_shader(KineoEffect* effect, KineoLanguage language);

/// Sets item `parameter` of `kineo_effect_parameters` to `values`, from the next step on. Returns false if `parameter`
/// is out of range or does not have `count` numbers.
KINEO_API bool kineo_effect_set(KineoEffect* effect, uint32_t parameter, const float* values, size_t count);
/// Sets each parameter of `effect` for which `animator` has a curve of the same name.
KINEO_API void kineo_effect_drive(KineoEffect* effect, const KineoAnimator* animator);
/// Advances the effect's time by `seconds`, and updates its uniforms.
KINEO_API void kineo_effect_advance(KineoEffect* effect, double seconds);

/// Returns the shader's uniforms, and writes the number of floats to `count`.
KINEO_API const float* kineo_effect_uniforms(const KineoEffect* effect, size_t* count);
/// Displaces `position` and `normal` in place, as the vertex shader does for a vertex with coordinates `uv`.
KINEO_API void kineo_effect_move(KineoEffect* effect, const float uv[2], float position[3], float normal[3]);
