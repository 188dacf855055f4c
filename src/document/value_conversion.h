#pragma once

#include "document/json/json.h"
#include "kineo/document/value.h"

namespace kineo::document {

/// The formatting conventions of a JSON file.
struct TextStyle {
    std::string newline = "\n";
    /// One level of indentation.
    std::string indent = "  ";
    /// The text between a key and its value.
    std::string colon = ": ";
    /// The white space after a comma within a line.
    std::string comma_space = " ";
    /// The white space inside the braces of an object, and the brackets of an array, that is on one line.
    std::string object_padding;
    std::string array_padding;
    /// Whether each member of an object, or each element of an array, has its own line even if all would fit on one.
    bool expands_objects = false;
    bool expands_arrays = false;
};

/// Returns a deep copy of `json`.
Value to_value(const formats::Json& json);

/// Returns `value` as JSON on one line.
std::string format_inline(const Value& value, const TextStyle& style);

/// Appends `value` to `text`, with line breaks and indentation that suit the last line of `text`.
void append_formatted(const Value& value, const TextStyle& style, std::string& text);

/// Returns the leading white space of the last line of `text`.
std::string get_last_line_indent(std::string_view text);

/// Throws `ErrorCode::invalid_argument` if a number in `value`, which is at `pointer`, is infinite or NaN.
void check_finite(const Value& value, std::string_view pointer);

}  // namespace kineo::document
