#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "kineo/core/name_suggestion.h"
#include "kineo/core/result.h"

namespace kineo {

/// Returns the index of the first of `items` for which `get_name` gives `name`, or the error of `make_name_error`.
template <class Items, class GetName>
Result<size_t> find_index_by_name(const Items& items, std::string_view name, std::string_view kind, GetName get_name) {
    size_t index = 0;
    for (const auto& item : items) {
        if (std::invoke(get_name, item) == name) return index;
        ++index;
    }

    std::vector<std::string_view> names;
    for (const auto& item : items) names.emplace_back(std::invoke(get_name, item));
    return make_error(make_name_error(kind, name, names));
}

}  // namespace kineo
