#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kineo/core/result.h"

namespace kineo::document {

enum class ValueType : uint8_t { null, boolean, number, string, array, object };

struct Member;

/// A JSON value. An object keeps its members in order. Null stands for an absent value.
class Value {
public:
    Value();
    template <std::integral Integer>
    Value(Integer integer) : Value(static_cast<double>(integer), std::same_as<Integer, bool>) {}
    Value(double number);
    /// Stores the shortest decimal number that converts back to `number`: 0.1f becomes 0.1.
    Value(float number);
    Value(std::string string);
    Value(std::string_view string);
    Value(const char* string);
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    static Value make_array(std::vector<Value> elements = {});
    /// Returns an array with the shortest decimal form of each of `numbers`.
    static Value make_number_array(std::span<const float> numbers);
    static Value make_object();
    /// Returns an object with `members`, whose keys must be distinct.
    static Value make_object(std::vector<Member> members);
    /// Parses JSON `text`, which may have comments and a byte order mark. A duplicate key is an error.
    static Result<Value> parse(std::string_view text);

    ValueType get_type() const { return static_cast<ValueType>(content_.index()); }
    bool is_null() const { return get_type() == ValueType::null; }

    /// Returns true for `true` and for a number other than 0.
    bool as_bool() const { return as_number() != 0; }
    /// Returns a number's value, 1 for `true`, and otherwise 0.
    double as_number() const;
    /// Returns a string's text, or an empty string for any other type.
    const std::string& as_string() const;
    /// Returns an array's elements. Empty for any other type.
    std::span<const Value> get_elements() const;
    /// Returns an object's members in order. Empty for any other type.
    std::span<const Member> get_members() const;
    /// Returns the member `key` of an object, or a null value if there is none.
    const Value& operator[](std::string_view key) const;

    /// Returns the value as JSON text, indented by two spaces. A nested container that fits in 120 columns is on one
    /// line. Text of several lines ends with a newline. A number that is not finite is written as null.
    std::string to_text() const;

    /// Compares by content. The order of an object's members does not matter.
    bool operator==(const Value& other) const;

private:
    Value(double number, bool is_boolean);

    /// The alternatives are in the order of `ValueType`.
    std::variant<std::monostate, bool, double, std::string, std::vector<Value>, std::vector<Member>> content_;
};

/// One key of a JSON object, with its value.
struct Member {
    std::string key;
    Value value;
};

/// Returns the JSON pointer (RFC 6901) to the member `key` of the object at `pointer`. Escapes `~` and `/` in `key`.
std::string append_to_pointer(std::string_view pointer, std::string_view key);
/// Returns the JSON pointer (RFC 6901) to element `index` of the array at `pointer`.
std::string append_to_pointer(std::string_view pointer, size_t index);

}  // namespace kineo::document
