#pragma once

#include <atomic>
#include <string_view>

#include "support/error.h"

// The ids by which users refer to a renderer's resources.
namespace kineo::render {

/// Returns an id that is unique within the process.
template <class Id>
Id make_resource_id() {
    static std::atomic<uint64_t> last_id = 0;
    return Id{++last_id};
}

/// Returns the entry of `resources` for `id`, or throws `not_found` with `id_name` in the message.
template <class Map>
auto& find_resource(Map& resources, typename Map::key_type id, std::string_view id_name) {
    const auto entry = resources.find(id);
    if (entry == resources.end()) {
        throw_error(ErrorCode::not_found, "{} {} does not exist in this renderer", id_name, static_cast<uint64_t>(id));
    }
    return entry->second;
}

}  // namespace kineo::render
