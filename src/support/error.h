#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include "core/error.h"
#include "kineo/support/exception.h"

// Outside the runtime, internal code reports every failure by throwing an Error, which gains context as the stack
// unwinds. Each public function converts it with catch_to_result. Header-only, since kineo::render does not link
// kineo::assets.
namespace kineo {
namespace detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_error(ErrorCode code, fmt::string_view format,
                                                               fmt::format_args arguments) {
    throw ErrorException({fmt::vformat(format, arguments), code});
}

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_with_context(const Error& error, fmt::string_view format,
                                                                      fmt::format_args arguments) {
    throw ErrorException(error.with_context(fmt::vformat(format, arguments)));
}

}  // namespace detail

/// Throws an ErrorException with `code` and the formatted message.
template <class... Args>
[[noreturn]] void throw_error(ErrorCode code, fmt::format_string<Args...> format, Args&&... arguments) {
    detail::throw_error(code, to_format_view(format), fmt::make_format_args(arguments...));
}

/// Throws an ErrorException with `ErrorCode::invalid_data` and the formatted message.
template <class... Args>
[[noreturn]] void throw_error(fmt::format_string<Args...> format, Args&&... arguments) {
    detail::throw_error(ErrorCode::invalid_data, to_format_view(format), fmt::make_format_args(arguments...));
}

/// Returns `function()`. An ErrorException from it gains the formatted context as a prefix, and keeps its code.
template <class Function, class... Args>
decltype(auto) with_context(Function&& function, fmt::format_string<Args...> context, Args&&... arguments) {
    try {
        return std::forward<Function>(function)();
    } catch (const ErrorException& exception) {
        detail::throw_with_context(exception.get_error(), to_format_view(context), fmt::make_format_args(arguments...));
    }
}

}  // namespace kineo
