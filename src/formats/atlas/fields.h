#pragma once

#include <optional>
#include <string_view>

#include "document/json/json.h"
#include "kineo/core/sprite.h"

// The parts of an atlas's JSON that all exporters share.
namespace kineo::formats::atlas {

/// `meta.app` in the files that `write_atlas` writes.
inline constexpr std::string_view kineo_app_name = "Kineo";

/// Exporters write some numbers as text.
double read_number_or_numeric_string(const Json& value, double fallback);

glm::ivec2 read_size(const Json& size);
/// Reads every field except `name` and `page`.
AtlasRegion read_region(const Json& frame, double default_seconds);
SpriteSlice read_slice(const Json& slice);
/// Reads every field except `keys`.
SpriteSequence read_tag(const Json& tag);

}  // namespace kineo::formats::atlas
