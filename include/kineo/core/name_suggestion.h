#pragma once

#include <span>
#include <string>
#include <string_view>

#include "kineo/core/result.h"

namespace kineo {

/// Returns the end of an error message about a `name` that is not among `names`: `did you mean "walk"?` if one of
/// `names` is within two edits, and otherwise a list of up to 100 of them.
std::string format_name_suggestion(std::string_view name, std::span<const std::string_view> names);

/// Returns an `ErrorCode::not_found` error for a `name` that is not among `names`, such as
/// `there is no clip "wlak"; did you mean "walk"?`, where `kind` is "clip".
Error make_name_error(std::string_view kind, std::string_view name, std::span<const std::string_view> names);

}  // namespace kineo
