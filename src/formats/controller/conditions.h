#pragma once

#include <map>

#include "kineo/animator/spec.h"
#include "kineo/core/result.h"

namespace kineo::formats {

using ParameterTypes = std::map<std::string_view, spec::Type>;

/// Parses an expression such as "grounded && speed > 0.1".
Result<std::vector<spec::Condition>> parse_conditions(std::string_view expression, const ParameterTypes& types);

/// Returns the expression that parses as exactly `condition`, if there is one. A name with an operator may have none.
std::optional<std::string> format_condition(const spec::Condition& condition, const ParameterTypes& types);

}  // namespace kineo::formats
