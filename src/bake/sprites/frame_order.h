#pragma once

#include <fmt/format.h>

#include "kineo/bake/sprites.h"

// Where a clip's directions are in the atlas. Its frames go clip by clip, and within a clip direction by direction.
namespace kineo::bake {

inline uint32_t get_first_sprite_index(const SpriteView& view, const PlannedClip& clip, size_t direction) {
    return static_cast<uint32_t>(clip.first_frame * view.yaws.size() + direction * clip.frame_count);
}

inline std::string make_sprite_clip_name(const SpriteView& view, const PlannedClip& clip, size_t direction) {
    return view.yaws.size() == 1 ? clip.name : fmt::format("{}_{}", clip.name, direction);
}

}  // namespace kineo::bake
