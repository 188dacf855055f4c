#pragma once

#include <cstdint>
#include <span>

/// The stages in shaders/, which the build compiles and embeds.
namespace kineo::shaders {

using Spirv = std::span<const uint32_t>;

extern const Spirv background_frag;
extern const Spirv crowd_caster_vert;
extern const Spirv crowd_cull_comp;
extern const Spirv crowd_impostors_comp;
extern const Spirv crowd_light_comp;
extern const Spirv crowd_mesh_frag;
extern const Spirv crowd_mesh_vert;
extern const Spirv crowd_composite_frag;
extern const Spirv crowd_shadow_frag;
extern const Spirv crowd_triangles_comp;
extern const Spirv crowd_visibility_comp;
extern const Spirv deform_comp;
extern const Spirv deform_dual_comp;
extern const Spirv mesh_frag;
extern const Spirv mesh_vert;
extern const Spirv overlay_frag;
extern const Spirv overlay_vert;
extern const Spirv penumbra_blur_frag;
extern const Spirv penumbra_classify_frag;
extern const Spirv pose_comp;
extern const Spirv fullscreen_vert;
extern const Spirv shadow_frag;
extern const Spirv shadow_vert;
extern const Spirv sprite_frag;
extern const Spirv sprite_shadow_frag;
extern const Spirv sprite_vert;

}  // namespace kineo::shaders
