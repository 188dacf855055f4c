#pragma once

#include <fmt/format.h>

namespace kineo {

/// Returns the text of a checked format string. fmt 9 has only the conversion, which fmt 12 deprecates.
template <class FormatString>
constexpr fmt::string_view to_format_view(const FormatString& format) {
    if constexpr (requires { format.get(); }) {
        return format.get();
    } else {
        return format;
    }
}

}  // namespace kineo
