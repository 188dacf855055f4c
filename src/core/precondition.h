#pragma once

#include <fmt/format.h>

#include "core/format_view.h"

namespace kineo::detail {

/// Prints the formatted message to stderr and calls `std::abort`.
[[noreturn, gnu::cold]] void abort_with_message(fmt::string_view format, fmt::format_args arguments) noexcept;

/// Aborts unless `condition` holds, in release builds too. For misuse of a public function that has no way to return an
/// error, where continuing would corrupt memory or give a wrong result.
template <class... Args>
[[gnu::always_inline]] inline void check_precondition(bool condition, fmt::format_string<Args...> format,
                                                      Args... arguments) noexcept {
    if (!condition) [[unlikely]]
        abort_with_message(to_format_view(format), fmt::make_format_args(arguments...));
}

/// `name` is the function and its parameter, such as "to_skinning: out".
[[gnu::always_inline]] inline void check_buffer_size(const char* name, size_t size, size_t required_size) noexcept {
    check_precondition(size >= required_size, "{} has {} elements; expected at least {}", name, size, required_size);
}

/// `name` is the function and its parameter, such as "blend: from".
[[gnu::always_inline]] inline void check_joint_count(const char* name, size_t count, size_t expected_count) noexcept {
    check_precondition(count == expected_count, "{} has {} joints; expected {}", name, count, expected_count);
}

}  // namespace kineo::detail
