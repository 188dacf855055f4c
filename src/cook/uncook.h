#pragma once

#include "kineo/skeletal/character.h"
#include "kineo/source/model.h"

// From a cooked character back to editable data, to make new clips for it.
namespace kineo::cooking {

/// A model with only nodes: one for each joint of `skeleton`, in its order.
source::Model uncook_skeleton(const Skeleton& skeleton);

/// A model without clips or materials that cooks to the joints and morph weights of `character`. Its meshes have only
/// what editing and compressing a clip depend on: positions, influences, bindings, and morph names.
source::Model uncook_rig(const Character& character);

/// A clip of `character` as a clip for `uncook_rig(character)`, with a linear key on each of its samples.
source::Clip uncook_clip(const Clip& clip, const Character& character);

}  // namespace kineo::cooking
