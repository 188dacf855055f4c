#include "load/derived_clips.h"

#include <map>
#include <utility>

#include "cook/clip_edit.h"
#include "cook/uncook.h"
#include "kineo/cook/character.h"
#include "kineo/cook/motion.h"
#include "skeletal/packed_clip.h"
#include "support/checks.h"
#include "support/names.h"

namespace kineo {
namespace {

/// Adds `derived_clips` to `model`, which is from `uncook_rig(character)`.
void derive_source_clips(std::span<const DerivedClip> derived_clips, const Character& character, source::Model& model,
                         std::vector<std::string>& warnings) {
    std::map<std::string, source::Clip> sources;
    for (const DerivedClip& derived : derived_clips) {
        const source::Clip* source = nullptr;
        if (derived.has_derived_source) {
            source = &*std::ranges::find(model.clips, derived.source_name, &source::Clip::name);
        } else {
            const auto [entry, is_new] = sources.try_emplace(derived.source_name);
            if (is_new)
                entry->second = cooking::uncook_clip(value_or_throw(character.clip(derived.source_name)), character);
            source = &entry->second;
        }
        const auto derive_clip = [&] {
            source::Clip edited = cooking::apply_clip_edit(model, *source, derived.edit, warnings);
            // A frame range may have root motion although its whole take has none, and vice versa.
            const bool should_detect_root_motion = !source->root_path.empty() || edited.duration < source->duration;
            return should_detect_root_motion
                       ? value_or_throw(with_travel(model, std::move(edited), RootMotionMode::automatic))
                       : edited;
        };
        source::Clip clip = with_context(derive_clip, "clip \"{}\"", derived.name);
        clip.name = derived.name;
        model.clips.push_back(std::move(clip));
    }
}

}  // namespace

std::vector<std::string> add_derived_clips(std::span<const DerivedClip> derived_clips, Character& character) {
    std::vector<std::string> warnings;
    if (derived_clips.empty()) return warnings;
    check_limit(character.clips.size() + derived_clips.size(), limits::max_clip_count, "clips");
    source::Model model = cooking::uncook_rig(character);
    derive_source_clips(derived_clips, character, model, warnings);
    const Character cooked = value_or_throw(cook(model));
    const auto get_parent = &Joint::parent;
    if (!std::ranges::equal(cooked.skeleton.get_joints(), character.skeleton.get_joints(), {}, get_parent,
                            get_parent) ||
        cooked.skeleton.get_rest_pose().morph_weights().size() !=
            character.skeleton.get_rest_pose().morph_weights().size()) {
        throw_error(
            "clip \"{}\" cannot be derived: the character's joints or morphs are not in the order that cook produces",
            derived_clips.front().name);
    }

    std::vector<detail::PackedClip> clips;
    for (const Clip& clip : character.clips) clips.push_back(clip.get_packed());
    std::vector<detail::PackedClip> replaced;
    for (const Clip& clip : cooked.clips) {
        detail::PackedClip packed = clip.get_packed();
        packed.rest = character.skeleton.get_shared_rest_pose();
        const auto same_name_clip = std::ranges::find(clips, packed.name, &detail::PackedClip::name);
        if (same_name_clip == clips.end()) {
            clips.push_back(std::move(packed));
        } else {
            replaced.push_back(std::exchange(*same_name_clip, std::move(packed)));
            replaced.back().name += " (take)";
        }
    }
    std::ranges::move(replaced, std::back_inserter(clips));
    deduplicate_item_names(clips, "clip");
    character.clips.clear();
    for (detail::PackedClip& packed : clips) character.clips.emplace_back(std::move(packed));
    return warnings;
}

}  // namespace kineo
