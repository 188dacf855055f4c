#include "formats/gltf/write/json_edit.h"

#include <cmath>

#include "support/error.h"

namespace kineo::formats::glb {

const Json& get_member(const Json& owner, const char* key) {
    static const Json null;
    const auto member = owner.find(key);
    return member == owner.end() ? null : *member;
}

Json& get_or_add_member(Json& owner, const char* key) {
    return owner[key];
}

void erase_members(Json& owner, std::initializer_list<const char*> keys) {
    for (const char* key : keys) owner.erase(key);
}

uint32_t to_index(const Json& value) {
    const double number = value.is_number() ? value.get<double>() : -1;
    if (number < 0 || number > UINT32_MAX || number != std::floor(number)) {
        throw_error("an index is {:.64}; expected an integer from 0 to {}",
                    value.dump(-1, ' ', false, Json::error_handler_t::replace), UINT32_MAX);
    }
    return static_cast<uint32_t>(number);
}

std::vector<uint32_t> get_index_list(const Json& owner, const char* key) {
    const Json& list = get_member(owner, key);
    if (!list.is_null() && !list.is_array())
        throw_error("\"{}\" has the type {}; expected an array", key, list.type_name());
    std::vector<uint32_t> indices;
    indices.reserve(list.size());
    for (const Json& element : list) indices.push_back(to_index(element));
    return indices;
}

Json& get_extras_object(Json& owner) {
    Json& extras = get_or_add_member(owner, "extras");
    if (!extras.is_object()) extras = extras.is_null() ? Json::object() : Json::object({{"value", extras}});
    return extras;
}

bool has_extension(const Json& owner, const char* name) {
    return get_member(owner, "extensions").contains(name);
}

Json& get_or_add_extension(Json& owner, const char* name) {
    return get_or_add_member(get_or_add_member(owner, "extensions"), name);
}

void erase_extension(Json& owner, const char* name) {
    if (!has_extension(owner, name)) return;
    Json& extensions = get_or_add_member(owner, "extensions");
    erase_members(extensions, {name});
    if (extensions.empty()) erase_members(owner, {"extensions"});
}

}  // namespace kineo::formats::glb
