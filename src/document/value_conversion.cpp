#include "document/value_conversion.h"

#include <algorithm>
#include <cmath>

namespace kineo::document {
namespace {

constexpr size_t max_line_length = 120;

std::string_view get_last_line(std::string_view text) {
    return text.substr(text.find_last_of("\r\n") + 1);
}

size_t get_child_count(const Value& value) {
    return value.get_elements().size() + value.get_members().size();
}

const Value& get_child(const Value& value, size_t index) {
    return value.get_type() == ValueType::object ? value.get_members()[index].value : value.get_elements()[index];
}

/// Returns whether `style` requires a line break somewhere in `value`.
bool needs_line_break(const Value& value, const TextStyle& style) {
    if ((!style.expands_objects && !style.expands_arrays) || get_child_count(value) == 0) return false;
    if (value.get_type() == ValueType::object ? style.expands_objects : style.expands_arrays) return true;
    const auto needs_break = [&](const Value& child) { return needs_line_break(child, style); };
    return std::ranges::any_of(value.get_elements(), needs_break) ||
           std::ranges::any_of(value.get_members(), needs_break, &Member::value);
}

void append_key(std::string_view key, const TextStyle& style, std::string& text) {
    formats::append_json_string(key, text);
    text += style.colon;
}

void append_scalar(const Value& value, std::string& text) {
    const ValueType type = value.get_type();
    if (type == ValueType::string) {
        formats::append_json_string(value.as_string(), text);
    } else if (type == ValueType::null || !std::isfinite(value.as_number())) {
        text += "null";
    } else if (type == ValueType::boolean) {
        text += value.as_bool() ? "true" : "false";
    } else {
        text += fmt::to_string(value.as_number());
    }
}

/// Appends `value` on one line. Leaves it incomplete once the size of `text` reaches `max_size`.
void append_inline(const Value& value, const TextStyle& style, size_t max_size, std::string& text) {
    const bool is_object = value.get_type() == ValueType::object;
    if (!is_object && value.get_type() != ValueType::array) return append_scalar(value, text);
    const std::string& padding = is_object ? style.object_padding : style.array_padding;
    const size_t child_count = get_child_count(value);
    text += is_object ? '{' : '[';
    for (size_t index = 0; index < child_count && text.size() < max_size; ++index) {
        if (index > 0) text += ',';
        text += index > 0 ? style.comma_space : padding;
        if (is_object) append_key(value.get_members()[index].key, style, text);
        append_inline(get_child(value, index), style, max_size, text);
    }
    if (child_count > 0) text += padding;
    text += is_object ? '}' : ']';
}

/// Appends a container with one line for each child.
void append_expanded(const Value& value, const TextStyle& style, std::string& text) {
    const bool is_object = value.get_type() == ValueType::object;
    const std::string line_break = style.newline + get_last_line_indent(text);
    text += is_object ? '{' : '[';
    for (size_t index = 0; index < get_child_count(value); ++index) {
        if (index > 0) text += ',';
        text.append(line_break).append(style.indent);
        if (is_object) append_key(value.get_members()[index].key, style, text);
        append_formatted(get_child(value, index), style, text);
    }
    text += line_break + (is_object ? '}' : ']');
}

}  // namespace

Value to_value(const formats::Json& json) {
    if (json.is_bool()) return json.as_bool();
    if (json.is_number()) return json.as_number();
    if (json.is_string()) return json.as_string();
    if (json.is_array()) {
        std::vector<Value> elements;
        elements.reserve(json.size());
        for (const formats::Json& element : json.get_elements()) elements.push_back(to_value(element));
        return Value::make_array(std::move(elements));
    }
    std::vector<Member> members;
    for (const auto& [key, value] : json.get_members()) members.push_back({std::string(key), to_value(value)});
    return json ? Value::make_object(std::move(members)) : Value();
}

std::string format_inline(const Value& value, const TextStyle& style) {
    std::string text;
    append_inline(value, style, text.max_size(), text);
    return text;
}

void append_formatted(const Value& value, const TextStyle& style, std::string& text) {
    if (get_child_count(value) == 0) return append_inline(value, style, text.max_size(), text);
    const size_t value_begin = text.size();
    const size_t max_size = value_begin - get_last_line(text).size() + max_line_length;
    if (!needs_line_break(value, style)) {
        append_inline(value, style, max_size, text);
        if (text.size() < max_size) return;
        text.resize(value_begin);
    }
    append_expanded(value, style, text);
}

std::string get_last_line_indent(std::string_view text) {
    const std::string_view line = get_last_line(text);
    return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

void check_finite(const Value& value, std::string_view pointer) {
    if (!std::isfinite(value.as_number())) {
        throw_error(ErrorCode::invalid_argument, "{} is {}; expected a finite number", pointer, value.as_number());
    }
    for (size_t index = 0; const Value& element : value.get_elements()) {
        check_finite(element, append_to_pointer(pointer, index++));
    }
    for (const Member& member : value.get_members()) check_finite(member.value, append_to_pointer(pointer, member.key));
}

std::string Value::to_text() const {
    if (get_child_count(*this) == 0) return format_inline(*this, {});
    std::string text;
    if (get_type() == ValueType::object) {
        append_expanded(*this, {}, text);
    } else {
        append_formatted(*this, {}, text);
    }
    if (text.contains('\n')) text += '\n';
    return text;
}

}  // namespace kineo::document
