#pragma once

#include "formats/fbx/mesh/material_inputs.h"

// What the tools call each input of a material: first Maya's (Stingray PBS; standardSurface and Arnold) and 3ds Max's
// (Physical, OpenPBR, PBR, glTF) physically based materials, then Lambert and Phong, which Blender writes too.
namespace kineo::formats::fbx::input_names {

inline const InputNames color{"Maya|base_color", "Maya|baseColor", "3dsMax|Parameters|base_color",
                              "3dsMax|main|basecolor", "3dsMax|main|baseColor"};
inline const InputNames color_weight{"Maya|base", "3dsMax|Parameters|base_weight"};
inline const InputNames color_map{
    "Maya|TEX_color_map",         "Maya|baseColor",           "3dsMax|Parameters|base_color_map",
    "3dsMax|main|base_color_map", "3dsMax|main|baseColorMap", "DiffuseColor"};

inline const InputNames metallic{"Maya|metallic", "Maya|metalness", "3dsMax|Parameters|metalness",
                                 "3dsMax|Parameters|base_metalness", "3dsMax|main|metalness"};
inline const InputNames metallic_map{"Maya|TEX_metallic_map",           "Maya|metalness",
                                     "3dsMax|Parameters|metalness_map", "3dsMax|Parameters|base_metalness_map",
                                     "3dsMax|main|metalness_map",       "3dsMax|main|metalnessMap"};

/// A flag of the material says whether these hold roughness or glossiness.
inline const InputNames roughness{"Maya|roughness",
                                  "Maya|specularRoughness",
                                  "3dsMax|Parameters|roughness",
                                  "3dsMax|Parameters|specular_roughness",
                                  "3dsMax|main|roughness",
                                  "3dsMax|main|glossiness"};
inline const InputNames roughness_map{"Maya|TEX_roughness_map",
                                      "Maya|specularRoughness",
                                      "3dsMax|Parameters|roughness_map",
                                      "3dsMax|Parameters|specular_roughness_map",
                                      "3dsMax|main|roughness_map",
                                      "3dsMax|main|Roughness_Map",
                                      "3dsMax|main|roughnessMap",
                                      "3dsMax|main|glossiness_map",
                                      "ShininessExponent",
                                      "Shininess"};
inline const InputNames shininess{"ShininessExponent", "Shininess"};

inline const InputNames emissive{"Maya|emissive",
                                 "Maya|emissionColor",
                                 "3dsMax|Parameters|emit_color",
                                 "3dsMax|Parameters|emission_color",
                                 "3dsMax|main|emit_color",
                                 "3dsMax|main|emissionColor"};
inline const InputNames emissive_weight{"Maya|emissive_intensity", "Maya|emission", "3dsMax|Parameters|emission",
                                        "3dsMax|Parameters|emission_weight"};
inline const InputNames emissive_map{"Maya|TEX_emissive_map",
                                     "Maya|emissionColor",
                                     "3dsMax|Parameters|emit_color_map",
                                     "3dsMax|Parameters|emission_color_map",
                                     "3dsMax|main|emit_color_map",
                                     "3dsMax|main|emissionMap",
                                     "EmissiveColor",
                                     "EmissiveFactor"};

inline const InputNames normal_map{"Maya|TEX_normal_map", "3dsMax|main|norm_map", "3dsMax|main|normalMap",
                                   "3dsMax|Parameters|geometry_normal_map", "NormalMap"};
/// These take either a normal map or a height map.
inline const InputNames bump_map{"Maya|normalCamera", "3dsMax|Parameters|bump_map", "Bump"};
inline const InputNames normal_scale{"3dsMax|main|bump_map_amt", "3dsMax|main|normal"};

inline const InputNames occlusion_map{"Maya|TEX_ao_map", "3dsMax|main|ao_map", "3dsMax|main|ambientOcclusionMap"};

inline const InputNames transmission{"Maya|transmission", "3dsMax|Parameters|transparency",
                                     "3dsMax|Parameters|transmission_weight"};
/// White is transparent.
inline const InputNames transmission_map{"Maya|transmission", "3dsMax|Parameters|transparency_map",
                                         "3dsMax|Parameters|transmission_weight_map"};
/// White is opaque, in spite of the last two names.
inline const InputNames opacity_map{"Maya|opacity",
                                    "3dsMax|Parameters|cutout_map",
                                    "3dsMax|Parameters|geometry_opacity_map",
                                    "3dsMax|main|opacity_map",
                                    "3dsMax|main|AlphaMap",
                                    "TransparentColor",
                                    "TransparencyFactor"};

}  // namespace kineo::formats::fbx::input_names
