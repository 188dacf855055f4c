#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace kineo {

/// Returns a view of `bytes` as characters. Does not copy the bytes or validate their encoding.
inline std::string_view as_text(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Returns `text` with ASCII letters in lower case. All other bytes are unchanged, so valid UTF-8 stays valid.
inline std::string to_lower_case(std::string_view text) {
    std::string result(text);
    for (char& character : result) {
        if (character >= 'A' && character <= 'Z') character = static_cast<char>(character - 'A' + 'a');
    }
    return result;
}

/// Returns `path` with each backslash replaced by a slash, for a path that may have been written on Windows.
inline std::string to_forward_slashes(std::string_view path) {
    std::string result(path);
    for (char& character : result) {
        if (character == '\\') character = '/';
    }
    return result;
}

/// Parses all of `text` as a decimal `Number`, in any locale. Returns `std::nullopt` if `text` has other characters,
/// including white space or a leading `+`, or if the value is out of the range of `Number`.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace kineo
