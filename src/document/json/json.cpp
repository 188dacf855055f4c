#include "document/json/json.h"

#include <algorithm>
#include <cmath>

#include "document/json/json_tree.h"
#include "kineo/core/name_suggestion.h"
#include "kineo/support/text.h"

namespace kineo::formats {
namespace {

/// Returns the last member of `object` with `key`, or null.
const JsonNode* find_member(const JsonNode& object, std::string_view key) {
    if (object.size > JsonNode::max_unindexed_member_count) {
        const std::span sorted_members(object.children + object.size, object.size);
        const auto successor = std::ranges::upper_bound(sorted_members, key, {}, &JsonNode::get_key);
        return successor != sorted_members.begin() && successor[-1]->get_key() == key ? successor[-1] : nullptr;
    }
    for (size_t index = object.size; index > 0; --index) {
        if (object.children[index - 1]->get_key() == key) return object.children[index - 1];
    }
    return nullptr;
}

}  // namespace

void append_path_step(const JsonNode& node, size_t index, std::string& path) {
    path += node.key != nullptr ? fmt::format("{}{:.64}", path.empty() ? "" : ".", node.get_key())
                                : fmt::format("[{}]", index);
}

Json::Json(const JsonTree& tree) : Json(&tree, tree.root) {}

JsonType Json::get_type() const {
    return node_ == nullptr || missing_key_ ? JsonType::null : node_->type;
}

JsonRange Json::get_range() const {
    return {node_->key != nullptr ? node_->key->begin : node_->begin, node_->begin, node_->end};
}

Json Json::operator[](std::string_view key) const {
    if (const JsonNode* member = is_object() ? find_member(*node_, key) : nullptr) return {tree_, member};
    Json absent_value = *this;
    absent_value.missing_key_ = missing_key_.value_or(key);
    return absent_value;
}

std::vector<Json::Member> Json::get_members() const {
    std::vector<Member> members;
    if (!is_object()) return members;
    members.reserve(node_->size);
    for (const JsonNode* member : node_->get_children()) members.emplace_back(member->get_key(), Json(tree_, member));
    return members;
}

std::vector<Json::Member> Json::get_sorted_members() const {
    std::vector<Member> members = get_members();
    // `unique` keeps the first of each key, which this order makes the last in the file.
    std::ranges::sort(members, {},
                      [](const Member& member) { return std::pair(member.first, ~member.second.node_->begin); });
    members.erase(std::ranges::unique(members, {}, &Member::first).begin(), members.end());
    return members;
}

size_t Json::size() const {
    if (*this && !is_array()) throw_unexpected("an array");
    return *this ? node_->size : 0;
}

Json Json::at(size_t index) const {
    return index < size() ? Json(tree_, node_->children[index]) : (*this)[""];
}

std::vector<Json> Json::get_elements() const {
    std::vector<Json> elements(size());
    for (size_t index = 0; index < elements.size(); ++index) elements[index] = Json(tree_, node_->children[index]);
    return elements;
}

uint64_t Json::as_uint32(std::optional<uint32_t> default_value) const {
    const double value = as_number(default_value);
    if (value < 0 || value > UINT32_MAX || value != std::floor(value)) {
        throw_unexpected(fmt::format("an integer from 0 to {}", UINT32_MAX));
    }
    return static_cast<uint64_t>(value);
}

double Json::as_number(std::optional<double> default_value) const {
    if (!*this && default_value) return *default_value;
    if (!is_number()) throw_unexpected("a number");
    if (node_->number_type == JsonNumberType::signed_integer) return static_cast<double>(node_->signed_integer);
    if (node_->number_type == JsonNumberType::unsigned_integer) return static_cast<double>(node_->unsigned_integer);
    return node_->floating_point;
}

bool Json::as_bool() const {
    if (!*this) return false;
    if (!is_bool() && !is_number()) throw_unexpected("true or false");
    return is_bool() ? node_->unsigned_integer != 0 : as_number() != 0;
}

std::string_view Json::as_string(std::optional<std::string_view> default_value) const {
    if (!*this && default_value) return *default_value;
    if (!is_string()) throw_unexpected("a string");
    return as_string_or_empty();
}

std::string_view Json::as_string_or_empty() const {
    return is_string() ? std::string_view(node_->characters, node_->size) : std::string_view();
}

size_t Json::as_choice(std::span<const std::string_view> names, std::optional<size_t> default_index) const {
    if (!*this && default_index) return *default_index;
    const std::string name = is_number() || is_bool() ? to_text() : std::string(as_string_or_empty());
    const auto match = std::ranges::find(names, to_lower_case(name), to_lower_case);
    if (match != names.end()) return static_cast<size_t>(match - names.begin());

    std::string expected;
    for (const std::string_view choice : names) {
        expected += fmt::format("{}\"{}\"", expected.empty() ? "one of " : ", ", choice);
    }
    const std::string suggestion = format_name_suggestion(name, names);
    throw_unexpected(suggestion.ends_with('?') ? fmt::format("{}; {}", expected, suggestion) : expected);
}

void Json::read_numbers(std::span<double> output) const {
    // A longer array is accepted, since exporters give RGB factors an alpha.
    if (size() < output.size()) throw_unexpected(fmt::format("{} numbers", output.size()));
    for (size_t index = 0; index < output.size(); ++index) output[index] = at(index).as_number();
}

bool Json::is_reference() const {
    return as_number(-1) != -1;
}

uint32_t Json::as_index(std::string_view array_key) const {
    const size_t element_count = Json(*tree_)[array_key].size();
    const uint64_t index = as_uint32();
    if (index >= element_count) {
        throw_unexpected(fmt::format("an index into {}, which has {} elements", array_key, element_count));
    }
    return static_cast<uint32_t>(index);
}

std::string Json::get_path() const {
    // Nodes have no parent pointers, so this descends from the root by byte range.
    std::string path;
    for (const JsonNode* ancestor = tree_ != nullptr ? tree_->root : nullptr; ancestor != node_;) {
        const std::span children = ancestor->get_children();
        const auto child = std::ranges::upper_bound(children, node_->begin, {}, &JsonNode::begin) - 1;
        ancestor = *child;
        append_path_step(*ancestor, static_cast<size_t>(child - children.begin()), path);
    }
    if (missing_key_ && !missing_key_->empty()) path += fmt::format("{}{}", path.empty() ? "" : ".", *missing_key_);
    return path.empty() ? std::string(json_root_name) : path;
}

std::string Json::describe_value() const {
    if (!*this) return node_ == nullptr || missing_key_ ? "missing" : "null";
    if (is_string()) return fmt::format("\"{:.64}\"", as_string());
    if (is_number()) return fmt::format("{}", as_number());
    if (is_bool()) return as_bool() ? "true" : "false";
    const char* const plural_suffix = node_->size == 1 ? "" : "s";
    return is_array() ? fmt::format("an array of {} element{}", node_->size, plural_suffix)
                      : fmt::format("an object with {} key{}", node_->size, plural_suffix);
}

void Json::throw_unexpected(std::string_view expected, ErrorCode code) const {
    kineo::throw_error(code, "{} is {}; expected {}", get_path(), describe_value(), expected);
}

void Json::throw_formatted(ErrorCode code, fmt::string_view format, fmt::format_args arguments) const {
    kineo::throw_error(code, "{}: {}", get_path(), fmt::vformat(format, arguments));
}

}  // namespace kineo::formats
