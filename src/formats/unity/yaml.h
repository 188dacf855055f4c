#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

// Unity's text files. For invalid input, these functions throw an error that names the line.
namespace kineo::formats::unity {

struct YamlNode {
    /// Its key, in a mapping.
    std::string key;
    /// Set only for a scalar.
    std::optional<std::string> text;
    std::vector<YamlNode> children;
    size_t line = 0;
};

/// Points to an object: in this file if there is no GUID, and to nothing if `file_id` is 0.
struct Reference {
    int64_t file_id = 0;
    /// In lower case.
    std::string guid;
};

/// A view of one value, which may be absent. An accessor throws if the value has another type, or is absent and no
/// default is given.
class Yaml {
public:
    explicit Yaml(const YamlNode& node) : node_(&node), key_(node.key), line_(node.line) {}

    explicit operator bool() const { return node_ != nullptr; }
    std::string_view get_key() const { return key_; }

    /// Absent unless this is a mapping with that key. An absent result keeps a view of `key`.
    Yaml operator[](std::string_view key) const;
    /// A sequence's elements or a mapping's members. An absent value has none.
    std::vector<Yaml> get_children() const;

    /// Empty for a key with nothing after it.
    std::string_view as_string(std::optional<std::string_view> default_value = {}) const;
    /// Finite.
    double as_double(std::optional<double> default_value = {}) const;
    int64_t as_int64(std::optional<int64_t> default_value = {}) const;
    /// `{fileID: 7400000, guid: ...}`.
    Reference as_reference() const;

    /// Throws an error whose message is the line, the key and then `predicate`, such as "is missing".
    template <class... Args>
    [[noreturn]] void throw_error(ErrorCode code, fmt::format_string<Args...> predicate, Args&&... arguments) const {
        throw_with_location(code, fmt::format(predicate, std::forward<Args>(arguments)...));
    }
    template <class... Args>
    [[noreturn]] void throw_error(fmt::format_string<Args...> predicate, Args&&... arguments) const {
        throw_with_location(ErrorCode::invalid_data, fmt::format(predicate, std::forward<Args>(arguments)...));
    }

private:
    [[noreturn]] void throw_with_location(ErrorCode code, std::string_view predicate) const;

    const YamlNode* node_;
    std::string_view key_;
    size_t line_;
};

/// One document of a file.
struct YamlObject {
    /// The ID that references use: the number after `&`. It is 0 in a .meta file.
    int64_t file_id = 0;
    YamlNode root;

    /// In an asset the root has one member, named for the object's class, such as `AnimationClip`.
    Yaml operator[](std::string_view key) const { return Yaml(root)[key]; }
};

/// Whether the bytes start as an asset saved as text, with an object of this class number near the start.
bool starts_with_class(std::span<const std::byte> bytes, int class_id);

/// Throws for UTF-16 text and for Unity's binary serialisation. The message gives the remedy.
void require_utf8_text(std::span<const std::byte> bytes);

/// Every object of an asset or a .meta file, in order. There is at least one.
std::vector<YamlObject> parse_yaml(std::span<const std::byte> bytes);

}  // namespace kineo::formats::unity
