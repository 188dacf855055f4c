#pragma once

#include <array>
#include <string_view>

#include "kineo/core/wrap.h"

namespace kineo {

/// The name of each `Wrap` in files and on the command line, indexed by its value.
inline constexpr std::array<std::string_view, 3> wrap_names{"once", "loop", "ping_pong"};

/// Returns "once", "loop" or "ping_pong". `wrap` must be one of the enumerators.
constexpr std::string_view get_wrap_name(Wrap wrap) {
    return wrap_names[static_cast<size_t>(wrap)];
}

}  // namespace kineo
