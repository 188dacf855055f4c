#pragma once

#include "document/value_conversion.h"

namespace kineo::document {

/// Infers the formatting conventions of `text`, which was parsed as `root`. The first example of each convention
/// counts.
TextStyle detect_text_style(std::string_view text, const formats::Json& root);

/// Returns the elements of an array or the values of an object, in file order.
std::vector<formats::Json> get_children(const formats::Json& container);

/// Returns the white space and comments before child `index` of `container`, after the comma or the opening bracket.
/// An `index` of `children.size()` gives those before the closing bracket.
std::string_view get_leading_trivia(std::string_view text, const formats::Json& container,
                                    std::span<const formats::Json> children, size_t index);

/// Returns whether white space and comments include a line break.
inline bool has_newline(std::string_view trivia) {
    return trivia.find_first_of("\r\n") != std::string_view::npos;
}

/// Returns whether white space and comments include a comment.
inline bool has_comment(std::string_view trivia) {
    return trivia.contains('/');
}

}  // namespace kineo::document
