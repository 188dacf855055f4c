#include "formats/controller/clip_finder.h"

#include "core/name_lookup.h"
#include "kineo/support/text.h"
#include "support/error.h"

namespace kineo::formats {

std::string normalize_clip_name(std::string_view name) {
    std::string normalized_name = to_lower_case(name.substr(name.find_last_of("|:@") + 1));
    std::erase_if(normalized_name, [](char character) { return character == ' ' || character == '_'; });
    return normalized_name;
}

ClipFinder::ClipFinder(const ClipBinding& binding) : binding_(binding) {
    if (!binding.target) return;
    for (const ControllerTarget::Clip& clip : binding.target->clips) {
        clips_by_name_.emplace(clip.name, &clip);
        const auto [entry, is_new] = clips_by_normalized_name_.emplace(normalize_clip_name(clip.name), &clip);
        if (!is_new || entry->first.empty()) entry->second = nullptr;
    }
}

std::optional<std::string> ClipFinder::find_renamed_clip(std::string_view name) const {
    const auto entry = binding_.renamed.find(name);
    if (entry == binding_.renamed.end()) return std::nullopt;
    used_names_.insert(entry->first);
    if (const ControllerTarget::Clip* clip = find(entry->second)) return clip->name;
    if (!binding_.target) return entry->second;
    const auto lookup =
        find_index_by_name(binding_.target->clips, entry->second, "clip", &ControllerTarget::Clip::name);
    throw ErrorException(lookup.error().with_context(fmt::format("renaming \"{}\"", name)));
}

const ControllerTarget::Clip* ClipFinder::find(std::string_view name) const {
    if (const auto entry = clips_by_name_.find(name); entry != clips_by_name_.end()) return entry->second;
    const auto entry = clips_by_normalized_name_.find(normalize_clip_name(name));
    return entry != clips_by_normalized_name_.end() ? entry->second : nullptr;
}

void ClipFinder::warn_about_unused_bindings(std::vector<std::string>& warnings) const {
    for (const auto& [name, clip] : binding_.renamed) {
        if (used_names_.contains(name)) continue;
        warnings.push_back(fmt::format("the binding of \"{:.64}\" is not used: check the motion's name", name));
    }
}

}  // namespace kineo::formats
