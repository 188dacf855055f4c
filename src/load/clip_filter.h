#pragma once

#include <algorithm>

#include "core/name_lookup.h"
#include "kineo/source/model.h"
#include "support/error.h"
#include "support/names.h"

namespace kineo {

inline void check_clip_names(const source::Model& model, std::span<const std::string> names) {
    for (const std::string& name : names)
        value_or_throw(find_index_by_name(model.clips, name, "clip", &source::Clip::name));
}

/// Removes the clips that are not in `names`. Duplicate names are first made unique, as cooking all clips would.
inline void filter_clips(std::span<const std::string> names, source::Model& model) {
    deduplicate_item_names(model.clips, "clip");
    check_clip_names(model, names);
    std::erase_if(model.clips, [&](const source::Clip& clip) { return !std::ranges::contains(names, clip.name); });
}

}  // namespace kineo
