#pragma once

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

// Access to the editable JSON of an output file. The functions are not inlined, because nlohmann's lookups and their
// error paths expand to much code at every call.
namespace kineo::formats::glb {

using Json = nlohmann::json;

/// Returns the member `key` of `owner`, or null if `owner` is not an object or has no such member.
[[gnu::noinline]] const Json& get_member(const Json& owner, const char* key);

/// Returns the member `key` of `owner`, and inserts a null member if there is none.
[[gnu::noinline]] Json& get_or_add_member(Json& owner, const char* key);

/// Erases those of `keys` that the object `owner` has.
[[gnu::noinline]] void erase_members(Json& owner, std::initializer_list<const char*> keys);

/// Returns `value` as an index. Throws unless it is an integer from 0 to 2^32 - 1.
[[gnu::noinline]] uint32_t to_index(const Json& value);

/// Returns the indices in the array member `key` of `owner`. An absent array is empty.
[[gnu::noinline]] std::vector<uint32_t> get_index_list(const Json& owner, const char* key);

/// Returns the object that holds the extras of `owner`. Extras of another type become its member `value`.
[[gnu::noinline]] Json& get_extras_object(Json& owner);

[[gnu::noinline]] bool has_extension(const Json& owner, const char* name);

/// Returns the extension `name` of `owner`, and inserts a null one if there is none.
[[gnu::noinline]] Json& get_or_add_extension(Json& owner, const char* name);

/// Erases the extension `name`, and `owner.extensions` too if that leaves it empty.
[[gnu::noinline]] void erase_extension(Json& owner, const char* name);

}  // namespace kineo::formats::glb
