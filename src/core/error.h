#pragma once

#include <fmt/format.h>

#include <utility>

#include "core/format_view.h"
#include "kineo/core/result.h"

// The runtime builds without exceptions, so it returns each Error. Other libraries throw theirs: see support/error.h.
namespace kineo {
namespace detail {

[[gnu::cold]] std::unexpected<Error> vformat_error(ErrorCode code, fmt::string_view format, fmt::format_args arguments);

}  // namespace detail

/// Returns a value that converts to any failed Result, with `code` and the formatted message.
template <class... Args>
std::unexpected<Error> format_error(ErrorCode code, fmt::format_string<Args...> format, Args&&... arguments) {
    return detail::vformat_error(code, to_format_view(format), fmt::make_format_args(arguments...));
}

/// Returns a value that converts to any failed Result, with `ErrorCode::invalid_data` and the formatted message.
template <class... Args>
std::unexpected<Error> format_error(fmt::format_string<Args...> format, Args&&... arguments) {
    return detail::vformat_error(ErrorCode::invalid_data, to_format_view(format), fmt::make_format_args(arguments...));
}

/// Returns `result`. An Error in it gains the formatted `context` as a prefix, and keeps its code.
template <class... Args>
Result<void> add_error_context(Result<void> result, fmt::format_string<Args...> context, Args&&... arguments) {
    if (result) return result;
    return make_error(
        result.error().with_context(fmt::vformat(to_format_view(context), fmt::make_format_args(arguments...))));
}

}  // namespace kineo

/// Evaluates a Result, and returns its Error from the enclosing function if it has one.
#define KINEO_RETURN_IF_ERROR(...)                                           \
    do {                                                                     \
        if (auto&& kineo_result = (__VA_ARGS__); !kineo_result) [[unlikely]] \
            return ::kineo::make_error(kineo_result.error());                \
    } while (false)
