#pragma once

#include <set>

#include "kineo/formats/controller.h"

namespace kineo::formats {

/// Returns `name` in lower case, without its prefix, spaces and underscores: "Armature|Run_Fast" becomes "runfast".
std::string normalize_clip_name(std::string_view name);

/// Finds a target's clips by the names that a controller file uses. Borrows the binding.
class ClipFinder {
public:
    explicit ClipFinder(const ClipBinding& binding);

    /// Returns the clip name that the binding maps `name` to, if any. Throws if the target lacks that clip.
    std::optional<std::string> find_renamed_clip(std::string_view name) const;
    /// Returns the target's clip named `name`, or else the only one with the same normalized name, or null.
    const ControllerTarget::Clip* find(std::string_view name) const;
    /// Appends a warning for each name of the binding that `find_renamed_clip` has not received.
    void warn_about_unused_bindings(std::vector<std::string>& warnings) const;

private:
    using ClipMap = std::map<std::string, const ControllerTarget::Clip*, std::less<>>;

    const ClipBinding& binding_;
    ClipMap clips_by_name_;
    /// Null for an ambiguous name.
    ClipMap clips_by_normalized_name_;
    mutable std::set<std::string_view> used_names_;
};

}  // namespace kineo::formats
