#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "formats/fbx/parse/document.h"

namespace kineo::formats::fbx {
namespace {

constexpr std::string_view header_comment = "; FBX ";

bool is_space(char character) {
    return static_cast<unsigned char>(character) <= ' ';
}

void skip_bytes(std::string_view& text, size_t count) {
    text.remove_prefix(std::min(count, text.size()));
}

void skip_space_and_comments(std::string_view& text) {
    while (!text.empty() && (is_space(text[0]) || text[0] == ';')) {
        skip_bytes(text, text[0] == ';' ? text.find_first_of("\r\n") : 1);
    }
}

std::string_view strip_bom_and_whitespace(std::string_view file) {
    if (file.starts_with("\xEF\xBB\xBF")) skip_bytes(file, 3);
    skip_bytes(file, file.find_first_not_of(" \t\r\n"));
    return file;
}

std::string_view read_token(std::string_view& text) {
    const auto is_delimiter = [](char c) {
        return is_space(c) || c == ',' || c == ':' || c == ';' || c == '{' || c == '}';
    };
    const std::string_view token(text.begin(), std::ranges::find_if(text, is_delimiter));
    skip_bytes(text, token.size());
    return token;
}

std::optional<Value> parse_number(std::string_view token) {
    if (token.starts_with('+')) skip_bytes(token, 1);
    const char* first = token.data();
    const char* last = first + token.size();
    int64_t integer = 0;
    if (const auto [end, error] = std::from_chars(first, last, integer); end == last && error == std::errc()) {
        return Value::from_integer(integer);
    }
    double real = NAN;
    const char* end = std::from_chars(first, last, real).ptr;
    if (end == first) return std::nullopt;
    if (end == last) return Value::from_real(real);
    // Microsoft's C library prints 1.#INF and -1.#IND.
    return *end == '#' ? std::optional(Value::from_real(NAN)) : std::nullopt;
}

class AsciiParser {
public:
    AsciiParser(std::string_view file, Document& document)
        : file_(file), remaining_(strip_bom_and_whitespace(file)), document_(document) {}

    void parse() {
        // Older versions have another syntax, so the version in the opening comment is checked before parsing.
        if (remaining_.starts_with(header_comment) && remaining_.size() > header_comment.size() + 2 &&
            remaining_[header_comment.size() + 1] == '.') {
            document_.version =
                (remaining_[header_comment.size()] - '0') * 1000 + (remaining_[header_comment.size() + 2] - '0') * 100;
            require_version_7(document_.version);
        }
        document_.root.children = read_records(0);
        const Record& version_record = document_.root["FBXHeaderExtension"]["FBXVersion"];
        if (version_record) document_.version = version_record.get_value().integer;
        if (document_.version == 0) throw_error("the file does not state an FBX version");
        require_version_7(document_.version);
    }

private:
    [[noreturn]] void throw_syntax_error(std::string_view cause, ErrorCode code = ErrorCode::invalid_data) const {
        const auto line = std::ranges::count(file_.substr(0, file_.size() - remaining_.size()), '\n') + 1;
        throw_error(code, "line {}: {}", line, remaining_.empty() ? "the file is truncated" : cause);
    }

    bool consume_delimiter(char delimiter) {
        skip_space_and_comments(remaining_);
        if (!remaining_.starts_with(delimiter)) return false;
        skip_bytes(remaining_, 1);
        return true;
    }

    std::string_view read_until(char delimiter) {
        const std::string_view content = remaining_.substr(0, remaining_.find(delimiter));
        skip_bytes(remaining_, content.size());
        if (!consume_delimiter(delimiter)) throw_syntax_error("a closing quotation mark is missing");
        return content;
    }

    std::string_view unescape_text(std::string_view text) {
        if (!text.contains('&')) return text;
        constexpr std::array<std::pair<std::string_view, char>, 3> escapes{
            {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}}};
        std::vector<char> characters;
        while (!text.empty()) {
            const auto* escape =
                std::ranges::find_if(escapes, [&](auto entity) { return text.starts_with(entity.first); });
            characters.push_back(escape != escapes.end() ? escape->second : text[0]);
            skip_bytes(text, escape != escapes.end() ? escape->first.size() : 1);
        }
        const auto stored = document_.move_to_arena(characters);
        return {stored.data(), stored.size()};
    }

    /// `*3 { a: 1,2,3 }`, after the star. The numbers are counted as they are decoded: some exporters' lengths are off.
    Value read_array() {
        read_token(remaining_);
        if (!consume_delimiter('{')) throw_syntax_error("an array's length is not followed by {");
        skip_space_and_comments(remaining_);
        if (remaining_.starts_with("a:")) skip_bytes(remaining_, 2);
        const char* first = remaining_.data();
        while (!consume_delimiter('}')) {
            if (remaining_.empty()) throw_syntax_error("an array is not closed");
            remaining_ = {std::ranges::find_if(remaining_, [](char c) { return c == ';' || c == '}'; }),
                          remaining_.end()};
        }
        return {.kind = Value::Kind::text_array, .bytes = {first, remaining_.data() - 1}};
    }

    std::optional<Value> read_value() {
        if (consume_delimiter('"')) return Value{.bytes = unescape_text(read_until('"'))};
        if (consume_delimiter('*')) return read_array();
        std::string_view lookahead = remaining_;
        const std::string_view token = read_token(lookahead);
        if (token.empty() || lookahead.starts_with(':')) return std::nullopt;
        remaining_ = lookahead;
        return parse_number(token).value_or(Value{.bytes = token});
    }

    std::span<const Record> read_records(size_t depth) {  // NOLINT(misc-no-recursion): bounded by max_nesting_depth.
        if (depth > limits::max_nesting_depth)
            throw_syntax_error(fmt::format("records nest deeper than the limit of {}", limits::max_nesting_depth),
                               ErrorCode::limit_exceeded);
        std::vector<Record> records;
        for (skip_space_and_comments(remaining_); depth == 0 ? !remaining_.empty() : !consume_delimiter('}');) {
            Record record{.name = read_token(remaining_)};
            if (record.name.empty() || !consume_delimiter(':')) throw_syntax_error("expected a name and a colon");
            do {
                if (const auto next_value = read_value()) values_.push_back(*next_value);
            } while (consume_delimiter(','));
            record.values = document_.move_to_arena(values_);
            if (consume_delimiter('{')) {
                record.children = read_records(depth + 1);
            } else if (record.values.empty() && remaining_.empty()) {
                throw_syntax_error("expected a value");
            }
            records.push_back(record);
            skip_space_and_comments(remaining_);
        }
        return document_.move_to_arena(records);
    }

    std::string_view file_;
    std::string_view remaining_;
    Document& document_;
    std::vector<Value> values_;
};

}  // namespace

bool has_ascii_signature(std::string_view file) {
    std::string_view text = strip_bom_and_whitespace(file);
    if (text.starts_with(header_comment)) return true;
    skip_space_and_comments(text);
    return text.starts_with("FBXHeaderExtension");
}

void parse_ascii(std::string_view file, Document& document) {
    AsciiParser(file, document).parse();
}

std::optional<Value> read_array_number(std::string_view& text) {
    for (skip_space_and_comments(text); text.starts_with(','); skip_space_and_comments(text)) skip_bytes(text, 1);
    if (text.empty()) return std::nullopt;
    const std::string_view token = read_token(text);
    const auto number = parse_number(token);
    if (!number) throw_error("\"{}\" is not a number", token.substr(0, 32));
    return number;
}

}  // namespace kineo::formats::fbx
