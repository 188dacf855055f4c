#include "document/validation.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "kineo/core/name_suggestion.h"
#include "kineo/support/text.h"

namespace kineo::document {
namespace {

/// A longer array with a maximum length is a list with a limit. A shorter one is a vector with a dimension.
constexpr size_t max_vector_length = 4;

ValueType get_value_type(const Json& json) {
    return static_cast<ValueType>(json.get_type());
}
ValueType get_value_type(const Value& value) {
    return value.get_type();
}
std::string_view get_string(const Json& json) {
    return json.as_string_or_empty();
}
std::string_view get_string(const Value& value) {
    return value.as_string();
}

/// Returns whether `input`, a `Json` or a `Value`, has the form of `schema`. Does not check its contents.
template <class Input>
bool has_form(const Input& input, const Schema& schema) {
    const ValueType type = get_value_type(input);
    switch (schema.type) {
        case SchemaType::any:
            return true;
        case SchemaType::boolean:
            return type == ValueType::boolean || type == ValueType::number;
        case SchemaType::integer:
        case SchemaType::number:
            return type == ValueType::number;
        case SchemaType::string:
            return type == ValueType::string;
        case SchemaType::color:
            return parse_color(get_string(input)).has_value();
        case SchemaType::choice:
            return std::ranges::contains(schema.choices, to_lower_case(get_string(input)));
        case SchemaType::array:
            return type == ValueType::array || (schema.accepts_single_element && has_form(input, *schema.element));
        case SchemaType::map:
            return type == ValueType::object;
        case SchemaType::object:
            if (type != ValueType::object) return type == ValueType::string && !schema.shorthand_key.empty();
            return schema.discriminator_key.empty() ||
                   get_value_type(input[schema.discriminator_key]) != ValueType::null;
        case SchemaType::variant:
            return std::ranges::any_of(schema.alternatives, [&](const Schema* form) { return has_form(input, *form); });
    }
    return false;
}

/// Joins the distinct `items` as "a, b or c".
std::string join_alternatives(std::vector<std::string> items) {
    items.erase(std::ranges::unique(items).begin(), items.end());
    std::string text = items.front();
    for (size_t index = 1; index < items.size(); ++index) {
        text += (index + 1 < items.size() ? ", " : " or ") + items[index];
    }
    return text;
}

std::string describe_range(const Schema& schema) {
    std::string lower_bound = fmt::format("{} {}", schema.excludes_minimum ? "more than" : "at least", schema.minimum);
    std::string upper_bound = fmt::format("{} {}", schema.excludes_maximum ? "less than" : "at most", schema.maximum);
    if (std::isinf(schema.maximum)) return lower_bound;
    if (std::isinf(schema.minimum)) return upper_bound;
    if (schema.excludes_minimum || schema.excludes_maximum) return lower_bound + " and " + upper_bound;
    return fmt::format("{} to {}", schema.minimum, schema.maximum);
}

/// Returns the valid lengths of an array or a map, such as "2 to 3 elements".
std::string describe_length(const Schema& schema) {
    const char* const noun = schema.type == SchemaType::map ? "key" : "element";
    const bool is_bounded = schema.max_count != std::numeric_limits<size_t>::max();
    if (is_bounded && schema.min_count != schema.max_count) {
        return fmt::format("{} to {} {}s", schema.min_count, schema.max_count, noun);
    }
    return fmt::format("{}{} {}{}", is_bounded ? "" : "at least ", schema.min_count, noun,
                       schema.min_count == 1 ? "" : "s");
}

/// Appends a noun phrase for each form of `schema` to `forms`.
void collect_forms(const Schema& schema, std::vector<std::string>& forms) {
    switch (schema.type) {
        case SchemaType::any:
            forms.emplace_back("any value");
            break;
        case SchemaType::boolean:
            forms.insert(forms.end(), {"true", "false"});
            break;
        case SchemaType::integer:
            forms.push_back("an integer from " + describe_range(schema));
            break;
        case SchemaType::number:
            forms.emplace_back("a number");
            break;
        case SchemaType::string:
            forms.emplace_back(schema.role == Role::path ? "a file path" : "a string");
            break;
        case SchemaType::color:
            forms.push_back(fmt::format(R"({} colour such as "#ff8000")", schema.is_opaque ? "an opaque" : "a"));
            break;
        case SchemaType::choice:
            for (const std::string_view choice : schema.choices) forms.push_back(fmt::format("\"{}\"", choice));
            break;
        case SchemaType::array:
            if (schema.accepts_single_element) collect_forms(*schema.element, forms);
            forms.push_back(schema.min_count > 1 ? "an array of " + describe_length(schema) : "an array");
            break;
        case SchemaType::map:
            forms.emplace_back("an object");
            break;
        case SchemaType::object:
            if (!schema.shorthand_key.empty()) forms.emplace_back("a string");
            forms.push_back(schema.discriminator_key.empty()
                                ? "an object"
                                : fmt::format("an object with \"{}\"", schema.discriminator_key));
            break;
        case SchemaType::variant:
            for (const Schema* alternative : schema.alternatives) collect_forms(*alternative, forms);
            break;
    }
}

[[noreturn]] void throw_unknown_key(const Json& object, std::string_view key, std::span<const std::string_view> keys) {
    object.throw_error("unknown key \"{:.64}\"; {}", key, format_name_suggestion(key, keys));
}

std::vector<std::string_view> list_discriminator_keys(std::span<const Schema* const> alternatives) {
    std::vector<std::string_view> keys;
    for (const Schema* alternative : alternatives) {
        if (!alternative->discriminator_key.empty()) keys.push_back(alternative->discriminator_key);
    }
    return keys;
}

/// Throws if a key of `json` is a likely misspelling of a discriminator key of `variant`.
void check_discriminator_spelling(const Json& json, const Schema& variant) {
    const std::vector<std::string_view> keys = list_discriminator_keys(variant.alternatives);
    for (const auto& [key, value] : json.get_members()) {
        if (value && format_name_suggestion(key, keys).ends_with('?')) throw_unknown_key(json, key, keys);
    }
}

std::string append_hint(const std::string& expected, const Schema& schema) {
    return schema.hint.empty() ? expected : fmt::format("{}; {}", expected, schema.hint);
}

[[noreturn]] void throw_wrong_form(const Json& json, const Schema& schema) {
    check_discriminator_spelling(json, schema);
    std::vector<std::string> forms;
    collect_forms(schema, forms);
    json.throw_unexpected(append_hint(join_alternatives(std::move(forms)), schema));
}

void validate_number(const Json& json, const Schema& schema) {
    const double number = json.as_number();
    const bool is_in_range = (schema.excludes_minimum ? number > schema.minimum : number >= schema.minimum) &&
                             (schema.excludes_maximum ? number < schema.maximum : number <= schema.maximum);
    if (schema.type == SchemaType::integer && (!is_in_range || number != std::floor(number))) {
        throw_wrong_form(json, schema);
    }
    if (!is_in_range) json.throw_unexpected(describe_range(schema));
}

void validate_container(const Json& json, const Schema& schema) {
    if (schema.type == SchemaType::array && !json.is_array()) return validate_json(json, *schema.element);

    std::vector<Json> elements = json.is_array() ? json.get_elements() : std::vector<Json>();
    for (const auto& [key, value] : json.get_members()) elements.push_back(value);
    if (elements.size() < schema.min_count || elements.size() > schema.max_count) {
        const bool exceeds_limit = elements.size() > schema.max_count && schema.max_count > max_vector_length;
        json.throw_unexpected(append_hint(describe_length(schema), schema),
                              exceeds_limit ? ErrorCode::limit_exceeded : ErrorCode::invalid_data);
    }
    for (const Json& element : elements) {
        if (element || !schema.accepts_null_elements) validate_json(element, *schema.element);
    }
}

void validate_field(const Json& object, const Field& field) {
    const Json json = object[field.key];
    if (!json && !field.is_required) return;
    if (!field.required_key.empty() && !object[field.required_key]) {
        json.throw_error("this key requires \"{}\"", field.required_key);
    }
    if (!field.conflicting_key.empty() && object[field.conflicting_key]) {
        json.throw_error("this key cannot be combined with \"{}\"", field.conflicting_key);
    }
    validate_json(json, *field.schema);
}

/// `alternatives` are those of the variant that selected `schema`, if any. Their discriminator keys are suggested too.
void validate_object(const Json& json, const Schema& schema, std::span<const Schema* const> alternatives = {}) {
    if (json.is_string()) return validate_json(json, *schema.find_field(schema.shorthand_key)->schema);
    for (const auto& [key, value] : json.get_members()) {
        if (!value || schema.find_field(key) != nullptr) continue;
        std::vector<std::string_view> keys = list_discriminator_keys(alternatives);
        if (!schema.discriminator_key.empty() && std::ranges::contains(keys, key)) {
            value.throw_error("this key cannot be combined with \"{}\"", schema.discriminator_key);
        }
        std::erase_if(keys,
                      [&](std::string_view other_key) { return other_key == key || schema.find_field(other_key); });
        for (const Field& field : schema.fields) keys.push_back(field.key);
        throw_unknown_key(json, key, keys);
    }
    for (const Field& field : schema.fields) validate_field(json, field);
}

void validate_variant(const Json& json, const Schema& variant) {
    const Schema& alternative = *variant.alternatives[*find_alternative_index(variant, json)];
    if (alternative.type == SchemaType::object) return validate_object(json, alternative, variant.alternatives);
    validate_json(json, alternative);
}

}  // namespace

const Field* Schema::find_field(std::string_view key) const {
    const auto field = std::ranges::find(fields, key, &Field::key);
    return field != fields.end() ? &*field : nullptr;
}

const Schema* Schema::select_alternative(const Value& value) const {
    if (type != SchemaType::variant) return this;
    for (const Schema* alternative : alternatives) {
        if (has_form(value, *alternative)) return alternative->select_alternative(value);
    }
    return nullptr;
}

std::optional<size_t> find_alternative_index(const Schema& variant, const Json& json) {
    for (size_t index = 0; index < variant.alternatives.size(); ++index) {
        if (has_form(json, *variant.alternatives[index])) return index;
    }
    return std::nullopt;
}

std::optional<Rgba8> parse_color(std::string_view text) {
    if ((text.size() != 7 && text.size() != 9) || text[0] != '#') return std::nullopt;
    uint32_t bits = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data() + 1, end, bits, 16).ptr != end) return std::nullopt;
    if (text.size() == 7) bits = bits << 8 | 0xff;
    const auto get_channel = [&](int shift) { return static_cast<uint8_t>(bits >> shift); };
    return Rgba8{get_channel(24), get_channel(16), get_channel(8), get_channel(0)};
}

void validate_json(const Json& json, const Schema& schema) {
    if (schema.type == SchemaType::choice) {
        if (!json.is_bool() || !schema.accepts_boolean) json.as_choice(schema.choices);
        return;
    }
    if (!has_form(json, schema)) throw_wrong_form(json, schema);
    switch (schema.type) {
        case SchemaType::integer:
        case SchemaType::number:
            validate_number(json, schema);
            break;
        case SchemaType::string:
            if (schema.role == Role::path && json.as_string().empty()) throw_wrong_form(json, schema);
            break;
        case SchemaType::color:
            if (schema.is_opaque && parse_color(json.as_string())->a != 255) throw_wrong_form(json, schema);
            break;
        case SchemaType::array:
        case SchemaType::map:
            validate_container(json, schema);
            break;
        case SchemaType::object:
            validate_object(json, schema);
            break;
        case SchemaType::variant:
            validate_variant(json, schema);
            break;
        default:
            break;
    }
}

}  // namespace kineo::document
