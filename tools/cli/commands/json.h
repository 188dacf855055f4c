#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "cli/io/console.h"

namespace kineo::cli {

/// Keys keep their order, and numbers are floats, so that they print with no more digits than the runtime has.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, int64_t, uint64_t, float>;

template <class T>
Json to_json_or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

/// One line. Bytes of a name that are not UTF-8 become U+FFFD.
template <class AnyJson = Json>
Result<void> print_json(const AnyJson& json) {
    return print_text(json.dump(-1, ' ', false, AnyJson::error_handler_t::replace) + "\n");
}

}  // namespace kineo::cli
