#include "kineo/document/value.h"

#include <algorithm>

#include "document/value_conversion.h"
#include "kineo/support/text.h"

namespace kineo::document {
namespace {

double to_shortest_decimal(float number) {
    const double decimal = parse_number<double>(fmt::format("{}", number)).value_or(number);
    // Readers convert to double first, and rounding twice can give a neighboring float.
    return static_cast<float>(decimal) == number ? decimal : number;
}

}  // namespace

Value::Value() = default;
Value::Value(double number) : content_(number) {}
Value::Value(double number, bool is_boolean) : content_(number) {
    if (is_boolean) content_ = number != 0;
}
Value::Value(float number) : Value(to_shortest_decimal(number)) {}
Value::Value(std::string string) : content_(std::move(string)) {}
Value::Value(std::string_view string) : Value(std::string(string)) {}
Value::Value(const char* string) : Value(std::string(string)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value Value::make_array(std::vector<Value> elements) {
    Value array;
    array.content_ = std::move(elements);
    return array;
}

Value Value::make_number_array(std::span<const float> numbers) {
    return make_array(std::vector<Value>(numbers.begin(), numbers.end()));
}

Value Value::make_object() {
    return make_object({});
}

Value Value::make_object(std::vector<Member> members) {
    Value object;
    object.content_ = std::move(members);
    return object;
}

Result<Value> Value::parse(std::string_view text) {
    return catch_to_result([&] { return to_value(formats::Json(*formats::parse_strict_json(text))); });
}

double Value::as_number() const {
    if (const auto* boolean = std::get_if<bool>(&content_)) return *boolean ? 1 : 0;
    const auto* number = std::get_if<double>(&content_);
    return number ? *number : 0;
}

const std::string& Value::as_string() const {
    static const std::string empty_string;
    const auto* string = std::get_if<std::string>(&content_);
    return string ? *string : empty_string;
}

std::span<const Value> Value::get_elements() const {
    const auto* elements = std::get_if<std::vector<Value>>(&content_);
    return elements ? *elements : std::span<const Value>();
}

std::span<const Member> Value::get_members() const {
    const auto* members = std::get_if<std::vector<Member>>(&content_);
    return members ? *members : std::span<const Member>();
}

const Value& Value::operator[](std::string_view key) const {
    static const Value null_value;
    const std::span members = get_members();
    const auto member = std::ranges::find(members, key, &Member::key);
    return member != members.end() ? member->value : null_value;
}

bool Value::operator==(const Value& other) const {
    const std::span members = get_members();
    const std::span other_members = other.get_members();
    if (get_type() != other.get_type() || as_number() != other.as_number() || as_string() != other.as_string() ||
        !std::ranges::equal(get_elements(), other.get_elements()) || members.size() != other_members.size()) {
        return false;
    }
    for (size_t index = 0; index < members.size(); ++index) {
        // Equal objects usually have the same order, which avoids a search.
        const std::string& key = members[index].key;
        const auto match = other_members[index].key == key ? other_members.begin() + static_cast<ptrdiff_t>(index)
                                                           : std::ranges::find(other_members, key, &Member::key);
        if (match == other_members.end() || match->value != members[index].value) return false;
    }
    return true;
}

std::string append_to_pointer(std::string_view pointer, std::string_view key) {
    std::string result = std::string(pointer) + '/';
    for (const char character : key) {
        if (character == '~' || character == '/') {
            result += character == '~' ? "~0" : "~1";
        } else {
            result += character;
        }
    }
    return result;
}

std::string append_to_pointer(std::string_view pointer, size_t index) {
    return append_to_pointer(pointer, std::to_string(index));
}

}  // namespace kineo::document
