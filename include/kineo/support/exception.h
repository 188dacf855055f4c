#pragma once

#include <exception>
#include <new>
#include <type_traits>
#include <utility>

#include "kineo/core/result.h"

// Conversions between `Result` and an exception, for programs that use exceptions. No other public function throws one.
namespace kineo {

/// An `Error` as an exception.
class ErrorException : public std::exception {
public:
    /// Stores `error`, with the control characters of its message escaped.
    explicit ErrorException(const Error& error) : error_{escape_control_characters(error.message), error.code} {}

    const Error& get_error() const noexcept { return error_; }
    const char* what() const noexcept override { return error_.message.c_str(); }

private:
    Error error_;
};

/// Returns the value of `result`, or throws its error as an `ErrorException`.
template <class T>
T value_or_throw(Result<T> result) {
    if (!result) throw ErrorException(result.error());
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Returns the value of `function()`, or the error of the `ErrorException` or `std::bad_alloc` that it throws.
template <class Function>
Result<std::invoke_result_t<Function>> catch_to_result(Function&& function) {
    try {
        if constexpr (std::is_void_v<std::invoke_result_t<Function>>) {
            std::forward<Function>(function)();
            return {};
        } else {
            return std::forward<Function>(function)();
        }
    } catch (const ErrorException& exception) {
        return make_error(exception.get_error());
    } catch (const std::bad_alloc&) {
        return make_error(ErrorCode::out_of_memory, "out of memory");
    }
}

}  // namespace kineo
