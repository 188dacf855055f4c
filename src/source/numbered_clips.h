#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/core/sprite.h"

namespace kineo::source {

/// The parts of a name such as `run_01.png`, `run (1)` or `run/01@2x.png`: "run" and 1.
struct NumberedName {
    std::string stem;
    uint64_t number = 0;
};
std::optional<NumberedName> split_trailing_number(std::string_view name);

/// Returns a looping clip for each series of two or more frames among `frame_indices`; see `group_frame_names`. Names
/// that are only a number form a clip named `default_name`.
std::vector<SpriteSequence> make_numbered_clips(std::span<const AtlasRegion> frames,
                                                std::span<const uint32_t> frame_indices, std::string_view default_name);

}  // namespace kineo::source
