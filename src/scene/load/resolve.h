#pragma once

#include "scene/load/asset_loader.h"

// Converts the parts of a `SceneDocument` to those of a `SceneFile`. Each function throws at the JSON path of a value
// that contradicts another or the assets.
namespace kineo::scene {

using document::ErrorLocator;

/// Converts an sRGB `color` to linear. Alpha is only scaled.
Vec4 to_linear(Rgba8 color);
Transform to_transform(const TransformDesc& desc);
Bounds resolve_box(const BoxDesc& desc, const ErrorLocator& locator);

/// Leaves `SceneObject::anchor_object_index` empty, since that depends on the other objects.
SceneObject resolve_object(const ObjectDesc& desc, AssetLoader& loader);
CrowdObject resolve_crowd(const CrowdObjectDesc& desc, AssetLoader& loader);
MaterialEffect resolve_effect(const std::string& path, const EffectInputsDesc& inputs, AssetLoader& loader);
std::vector<MaterialLayer> resolve_materials(const ModelDesc& desc, const Character& character, AssetLoader& loader);

}  // namespace kineo::scene
