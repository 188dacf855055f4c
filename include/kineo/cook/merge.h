#pragma once

#include <map>
#include <string>
#include <string_view>

#include "kineo/source/model.h"

namespace kineo {

/// Maps joint names to a naming convention that Kineo recognises: `{"cuisse_g", "LeftUpLeg"}`. The map applies to both
/// rigs, and entries for joints that a rig lacks are ignored. An empty value excludes a joint from the humanoid.
using JointMap = std::map<std::string, std::string, std::less<>>;

/// Appends the clips of `source_model` to `character`, and makes repeated names unique. Clips of the same rig bind by
/// joint name, and those of another humanoid are retargeted. Morph tracks bind by name. Animated joints and morphs that
/// `character` lacks are listed in `character.warnings`.
///
/// Fails with `ErrorCode::invalid_argument` if the rigs are incompatible, and with `ErrorCode::not_found` if a clip
/// animates only morphs that `character` lacks. On failure `character` is unchanged. Both models must pass
/// `source::validate`.
Result<void> merge_clips(source::Model& character, const source::Model& source_model, const JointMap& joint_map = {});

/// Appends the mesh instances of `source_model`, such as clothes, to `character`, with their materials, textures and
/// the joints that `character` lacks. They bind to the character's joints by name, and their morphs follow the
/// character's morphs of the same names. Existing indices stay valid. Call it before `merge_clips`, so that the clips
/// of `source_model` animate the appended instances.
///
/// Instances that `character` already has are skipped. A warning names the omitted instances: meshes for another
/// skeleton and, if `source_model` has a clip longer than 0.1 s, another character's body and scenery. On failure
/// `character` is unchanged. Both models must pass `source::validate`.
Result<void> merge_meshes(source::Model& character, const source::Model& source_model, const JointMap& joint_map = {});

/// Whether `name` is a default that an exporter gives every clip, such as `mixamo.com` or `Armature|Take 001`.
bool is_stock_clip_name(std::string_view name);

}  // namespace kineo
