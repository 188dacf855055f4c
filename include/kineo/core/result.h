#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <utility>

namespace kineo {

/// The category of an `Error`, for programs to branch on. The values are stable, and the C API uses the same ones.
enum class ErrorCode : uint8_t {
    invalid_data = 1,      ///< A file, a byte buffer or a specification is malformed or inconsistent.
    unsupported = 2,       ///< The input is valid, but uses a format, version or feature that Kineo does not read.
    not_found = 3,         ///< A file, or a named clip, joint, parameter or other item, does not exist.
    io_failure = 4,        ///< The operating system failed to read or write a file.
    limit_exceeded = 5,    ///< The input exceeds a limit in `kineo/core/limits.h`, or a limit of the GPU.
    invalid_argument = 6,  ///< An argument or option is out of range, or does not match the other arguments.
    out_of_memory = 7,     ///< An allocation failed.
    device_failure = 8,    ///< No usable GPU or window exists, or a Vulkan call failed.
};

/// The reason that an operation failed.
struct Error {
    /// The file, the location and the cause: `hero.glb: clip "walk": key 12 comes before key 11`.
    std::string message;
    ErrorCode code = ErrorCode::invalid_data;

    /// Returns a copy with `context` and a colon before the message.
    Error with_context(std::string_view context) const;
};

/// A value or an `Error`. Invalid input gives an `Error`. A function that does not return a `Result` aborts with a
/// message if a precondition is violated, in release builds too.
template <class T>
using Result = std::expected<T, Error>;

/// Wraps `error` so that it converts to any failed `Result`.
inline std::unexpected<Error> make_error(Error error) {
    return std::unexpected<Error>(std::move(error));
}

/// Returns a value that converts to any failed `Result`, with the given `code` and `message`.
inline std::unexpected<Error> make_error(ErrorCode code, std::string message) {
    return make_error(Error{std::move(message), code});
}

/// Returns a value that converts to any failed `Result`, with `message` and `ErrorCode::invalid_data`.
inline std::unexpected<Error> make_error(std::string message) {
    return make_error(Error{std::move(message)});
}

/// Replaces each control character of `text`, except line feed and tab, with an escape such as `\x00`. In a name from a
/// file, such characters would truncate a message or control a terminal.
std::string escape_control_characters(std::string_view text);

/// Prints the message of `error` to stderr and returns 1, for `main` to return.
int report(const Error& error);

}  // namespace kineo
