#pragma once

#include <nlohmann/json_fwd.hpp>

#include "document/json/json.h"

namespace kineo::formats {

/// Returns an editable copy of `json`, for writers. Integers stay exact, and an absent value gives null.
nlohmann::json to_nlohmann_json(const Json& json);

}  // namespace kineo::formats
