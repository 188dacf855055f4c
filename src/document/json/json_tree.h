#pragma once

#include <memory_resource>

#include "document/json/json.h"

// The representation behind `Json`. Everything is in one arena, so destroying a tree neither recurses nor allocates.
namespace kineo::formats {

enum class JsonNumberType : uint8_t { floating_point, signed_integer, unsigned_integer };

struct JsonKey {
    const char* data = nullptr;
    uint32_t size = 0;
    /// The byte offset of the opening quote.
    uint32_t begin = 0;
};

struct JsonNode {
    /// An object with more members than this has a second copy of `children` after the first, stably sorted by key.
    static constexpr uint32_t max_unindexed_member_count = 16;

    union {
        double floating_point = 0;
        int64_t signed_integer;
        /// Also 1 or 0 for a boolean.
        uint64_t unsigned_integer;
        const char* characters;
        const JsonNode* const* children;
    };
    /// Null unless the node is a member of an object.
    const JsonKey* key = nullptr;
    uint32_t begin = 0;
    uint32_t end = 0;
    /// The number of `characters` or of `children`.
    uint32_t size = 0;
    JsonType type = JsonType::null;
    JsonNumberType number_type = JsonNumberType::floating_point;

    std::string_view get_key() const { return {key->data, key->size}; }
    /// Returns the children of an array or an object, in file order.
    std::span<const JsonNode* const> get_children() const { return {children, size}; }
};

struct JsonTree {
    std::pmr::monotonic_buffer_resource arena;
    const JsonNode* root = nullptr;
};

/// Appends the step to `node`, which is child `index` of its parent, to a path such as `meshes[2].name`.
void append_path_step(const JsonNode& node, size_t index, std::string& path);

}  // namespace kineo::formats
