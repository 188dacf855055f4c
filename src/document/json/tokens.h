#pragma once

#include <string_view>

// Locates token boundaries in JSON text. Each result is an offset of at most `text.size()`.
namespace kineo::formats {

/// Returns the offset after the string literal whose opening quote is at `begin`.
size_t skip_json_string(std::string_view text, size_t begin);

/// Returns the offset after the comment at `begin`, or `begin` if there is none. A line comment excludes its newline.
size_t skip_json_comment(std::string_view text, size_t begin);

/// Returns the offset of the first token at or after `begin`. Skips white space, comments and a byte order mark.
size_t skip_json_trivia(std::string_view text, size_t begin);

}  // namespace kineo::formats
