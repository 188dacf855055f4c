#pragma once

#include <optional>

#include "document/json/json.h"
#include "kineo/core/image.h"
#include "kineo/document/schema.h"

namespace kineo::document {

using formats::Json;

/// Throws unless `json` conforms to `schema`. The error names the path, the value and what is expected.
void validate_json(const Json& json, const Schema& schema);

/// Returns the index of the first alternative of `variant` that applies to `json`.
std::optional<size_t> find_alternative_index(const Schema& variant, const Json& json);

/// Parses "#rrggbb" or "#rrggbbaa".
std::optional<Rgba8> parse_color(std::string_view text);

}  // namespace kineo::document
