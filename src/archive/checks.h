#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/error.h"

// Validation that all sections share. Each `field` argument is the name that the error message shows.
namespace kineo::archive {

/// Fails with `ErrorCode::limit_exceeded` if `count` is above `limit`. `kind` is a singular noun, such as "joint".
Result<void> check_count_limit(const char* kind, uint64_t count, uint64_t limit);

Result<void> check_array_size(const char* field, size_t size, size_t expected_size);
Result<void> check_min_array_size(const char* field, size_t size, uint64_t min_size);

/// Fails unless `index` is less than `count`.
Result<void> check_index(const char* field, uint64_t index, size_t count);
/// Fails unless each of `indices` is less than `count`.
Result<void> check_indices(const char* field, std::span<const uint32_t> indices, size_t count);

/// Fails unless `value` is from `min` to `max`, inclusive.
Result<void> check_range(const char* field, double value, double min, double max);

/// Fails if a dimension exceeds the limit, or unless `byte_count` is the size of the RGBA pixels.
Result<void> check_image_size(uint32_t width, uint32_t height, size_t byte_count);

/// Fails if the track has exactly one sample, which cannot be interpolated.
Result<void> check_root_motion_size(size_t sample_count);

Result<void> check_unique_names(const char* kind, std::vector<std::string_view> names);

template <class Item>
std::vector<std::string_view> list_names(const std::vector<Item>& items) {
    std::vector<std::string_view> names(items.size());
    for (size_t index = 0; index < items.size(); ++index) names[index] = items[index].name;
    return names;
}

/// Returns `error` with a context such as `clip "walk"`.
[[gnu::cold]] std::unexpected<Error> add_item_context(const Error& error, const char* kind, std::string_view name);
/// Returns `error` with a context such as `page 3`.
[[gnu::cold]] std::unexpected<Error> add_item_context(const Error& error, const char* kind, size_t index);

/// Calls `check` on each of `items` until one fails. The error gains the item's `name` as context.
template <class Items, class Check>
Result<void> check_each(const Items& items, const char* kind, const Check& check) {
    for (const auto& item : items) {
        if (const Result<void> result = check(item); !result) return add_item_context(result.error(), kind, item.name);
    }
    return {};
}

}  // namespace kineo::archive
