#include "document/json/nlohmann_conversion.h"

#include <nlohmann/json.hpp>

#include "document/json/json_tree.h"

namespace kineo::formats {
namespace {

nlohmann::json convert_node(const JsonNode& node) {
    if (node.type == JsonType::null) return nullptr;
    if (node.type == JsonType::boolean) return node.unsigned_integer != 0;
    if (node.type == JsonType::string) return std::string(node.characters, node.size);
    if (node.type == JsonType::number) {
        if (node.number_type == JsonNumberType::signed_integer) return node.signed_integer;
        if (node.number_type == JsonNumberType::unsigned_integer) return node.unsigned_integer;
        return node.floating_point;
    }
    nlohmann::json container = node.type == JsonType::array ? nlohmann::json::array() : nlohmann::json::object();
    for (const JsonNode* child : node.get_children()) {
        if (node.type == JsonType::array) {
            container.push_back(convert_node(*child));
        } else {
            container[std::string(child->get_key())] = convert_node(*child);
        }
    }
    return container;
}

std::string dump_compact(const nlohmann::json& json) {
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

nlohmann::json to_nlohmann_json(const Json& json) {
    return json ? convert_node(*json.get_node()) : nlohmann::json();
}

std::string Json::to_text() const {
    return dump_compact(to_nlohmann_json(*this));
}

std::string quote_json_string(std::string_view text) {
    return dump_compact(std::string(text));
}

void append_json_string(std::string_view text, std::string& output) {
    // Constructing the library's serializer takes far longer than copying a key, and an atlas has millions of keys.
    const auto is_literal = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
    if (std::ranges::all_of(text, is_literal)) {
        output.append(1, '"').append(text).append(1, '"');
    } else {
        output += quote_json_string(text);
    }
}

}  // namespace kineo::formats
