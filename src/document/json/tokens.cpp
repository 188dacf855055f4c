#include "document/json/tokens.h"

#include <algorithm>

#include "document/json/json.h"

namespace kineo::formats {

size_t skip_json_string(std::string_view text, size_t begin) {
    for (size_t quote = text.find('"', begin + 1); quote != std::string_view::npos; quote = text.find('"', quote + 1)) {
        const size_t backslash_count = quote - 1 - text.find_last_not_of('\\', quote - 1);
        if (backslash_count % 2 == 0) return quote + 1;
    }
    return text.size();
}

size_t skip_json_comment(std::string_view text, size_t begin) {
    const std::string_view opening = text.substr(begin, 2);
    if (opening == "//") return std::min(text.find_first_of("\r\n", begin), text.size());
    if (opening == "/*") return std::min(text.find("*/", begin + 2), text.size() - 2) + 2;
    return begin;
}

size_t skip_json_trivia(std::string_view text, size_t begin) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    size_t offset = begin == 0 && text.starts_with(byte_order_mark) ? byte_order_mark.size() : begin;
    while (offset < text.size()) {
        const char character = text[offset];
        if (character == ' ' || character == '\n' || character == '\t' || character == '\r') {
            ++offset;
        } else if (character == '/' && skip_json_comment(text, offset) != offset) {
            offset = skip_json_comment(text, offset);
        } else {
            break;
        }
    }
    return offset;
}

bool starts_with_json_object(std::string_view text) {
    return text.substr(skip_json_trivia(text, 0)).starts_with('{');
}

bool has_top_level_key(std::string_view text, std::span<const std::string_view> keys) {
    if (!starts_with_json_object(text)) return false;
    size_t depth = 0;
    std::string_view last_string;
    for (size_t offset = skip_json_trivia(text, 0); offset < text.size(); offset = skip_json_trivia(text, offset)) {
        const size_t begin = offset++;
        const char character = text[begin];
        if (character == '"') {
            offset = skip_json_string(text, begin);
            last_string = text.substr(begin + 1, offset - begin - 2);
        } else if (character == ':') {
            if (depth == 1 && std::ranges::contains(keys, last_string)) return true;
        } else if (character == '{' || character == '[') {
            ++depth;
        } else if ((character == '}' || character == ']') && depth > 0) {
            --depth;
        }
    }
    return false;
}

}  // namespace kineo::formats
