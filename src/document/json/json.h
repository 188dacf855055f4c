#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace kineo::formats {

enum class JsonType : uint8_t { null, boolean, number, string, array, object };

/// What error messages call the root value, whose path is empty.
inline constexpr std::string_view json_root_name = "the document";

/// The result of `parse_json`: an immutable tree that keeps the order and the byte range of each value.
struct JsonTree;
struct JsonNode;

/// The byte offsets of a value in the parsed text.
struct JsonRange {
    /// The opening quote of the value's key in an object. Otherwise equal to `begin`.
    uint32_t key_begin = 0;
    uint32_t begin = 0;
    uint32_t end = 0;
};

/// A view of one value of a `JsonTree`, which may be absent. `null` counts as absent. Each `as_` function throws an
/// error with the value's path if the value has another type, or is absent and has no `default_value`.
class Json {
public:
    using Member = std::pair<std::string_view, Json>;

    Json() = default;
    /// Views the root of `tree`, which must outlive the view.
    explicit Json(const JsonTree& tree);

    explicit operator bool() const { return get_type() != JsonType::null; }
    JsonType get_type() const;
    /// Returns a pointer that identifies the value, for use as a map key. Null if the value is absent.
    const JsonNode* get_node() const { return *this ? node_ : nullptr; }
    /// Returns the byte range of the value, which must be in the text. An explicit `null` is.
    JsonRange get_range() const;

    /// Returns the last member with `key`, or an absent value that keeps a view of `key`.
    Json operator[](std::string_view key) const;
    /// Returns the glTF extension object `name`.
    Json get_extension(std::string_view name) const { return (*this)["extensions"][name]; }
    /// Returns the members in file order, including duplicate keys. Empty unless this is an object.
    std::vector<Member> get_members() const;
    /// Returns the members sorted by key, with the last value of each duplicate key. Empty unless this is an object.
    std::vector<Member> get_sorted_members() const;

    bool is_object() const { return get_type() == JsonType::object; }
    bool is_array() const { return get_type() == JsonType::array; }
    bool is_string() const { return get_type() == JsonType::string; }
    bool is_number() const { return get_type() == JsonType::number; }
    bool is_bool() const { return get_type() == JsonType::boolean; }

    /// Returns the length of an array. An absent array is empty.
    size_t size() const;
    /// Returns an element of an array, or an absent value if `index` is past the end.
    Json at(size_t index) const;
    std::vector<Json> get_elements() const;

    /// Returns an integer from 0 to 2^32 - 1, in a type that holds the product of two.
    uint64_t as_uint32(std::optional<uint32_t> default_value = {}) const;
    double as_number(std::optional<double> default_value = {}) const;
    /// A number other than 0 is true, and an absent value is false.
    bool as_bool() const;
    std::string_view as_string(std::optional<std::string_view> default_value = {}) const;
    /// Does not throw, since an invalid name should not fail an import.
    std::string_view as_string_or_empty() const;
    /// Returns the index of this value in `names`, ignoring letter case. A number or a boolean matches its JSON text.
    size_t as_choice(std::span<const std::string_view> names, std::optional<size_t> default_index = {}) const;
    size_t as_choice(std::initializer_list<std::string_view> names, std::optional<size_t> default_index = {}) const {
        return as_choice(std::span(names), default_index);
    }

    /// Returns an array of numbers as a glm vector or matrix of doubles.
    template <class Vector>
    Vector as_vector(Vector default_value) const {
        if (*this) read_numbers({reinterpret_cast<double*>(&default_value), sizeof(Vector) / sizeof(double)});
        return default_value;
    }

    /// Returns whether this is present and not -1, which some exporters write for a null index.
    bool is_reference() const;
    /// Returns this value as a checked index into the top-level array `array_key`.
    uint32_t as_index(std::string_view array_key) const;
    /// Returns the element of the top-level array `array_key` that this value indexes.
    Json resolve_index(std::string_view array_key) const { return Json(*tree_)[array_key].at(as_index(array_key)); }

    /// Returns the path from the root, such as `meshes[2].primitives[0]`.
    std::string get_path() const;
    /// Returns the value as an error message shows it: `-0.5`, `"text"`, `an array of 3 elements`, `missing`.
    std::string describe_value() const;
    /// Returns compact JSON text with sorted keys. An absent value gives `null`.
    std::string to_text() const;

    /// Throws "PATH: MESSAGE".
    template <class... Args>
    [[noreturn]] void throw_error(ErrorCode code, fmt::format_string<Args...> format, Args&&... arguments) const {
        throw_formatted(code, to_format_view(format), fmt::make_format_args(arguments...));
    }
    template <class... Args>
    [[noreturn]] void throw_error(fmt::format_string<Args...> format, Args&&... arguments) const {
        throw_formatted(ErrorCode::invalid_data, to_format_view(format), fmt::make_format_args(arguments...));
    }
    /// Throws "PATH is VALUE; expected EXPECTED".
    [[noreturn]] void throw_unexpected(std::string_view expected, ErrorCode code = ErrorCode::invalid_data) const;

private:
    Json(const JsonTree* tree, const JsonNode* node) : tree_(tree), node_(node) {}

    [[noreturn]] void throw_formatted(ErrorCode code, fmt::string_view format, fmt::format_args arguments) const;
    void read_numbers(std::span<double> output) const;

    const JsonTree* tree_ = nullptr;
    /// While `missing_key_` is set, the nearest ancestor that exists.
    const JsonNode* node_ = nullptr;
    std::optional<std::string_view> missing_key_;
};

/// The maximum length of the top-level array `key`.
struct ArrayLimit {
    std::string_view key;
    size_t max_count = 0;
    /// The plural noun for the elements in the error message.
    std::string_view unit;
};

/// Parses `text` in one pass, which also checks `array_limits` and the limits on depth and value count. Skips a byte
/// order mark and JavaScript comments. The tree does not refer to `text`.
std::shared_ptr<const JsonTree> parse_json(std::string_view text, std::span<const ArrayLimit> array_limits = {});

/// Parses `text` as `parse_json` does, and rejects an object that has a duplicate key. For hand-written files.
std::shared_ptr<const JsonTree> parse_strict_json(std::string_view text);

/// Returns `text` as a JSON string literal. Bytes that are not UTF-8 are replaced.
std::string quote_json_string(std::string_view text);

/// Appends `quote_json_string(text)` to `output`.
void append_json_string(std::string_view text, std::string& output);

/// Returns whether the first token of `text` is `{`.
bool starts_with_json_object(std::string_view text);

/// Returns whether `text` starts an object with one of `keys`. For file type detection: `text` may be truncated or
/// malformed, and nothing is allocated.
bool has_top_level_key(std::string_view text, std::span<const std::string_view> keys);

}  // namespace kineo::formats
