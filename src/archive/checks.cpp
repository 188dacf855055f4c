#include "archive/checks.h"

#include <algorithm>

#include "archive/scans.h"
#include "kineo/core/image.h"
#include "kineo/core/limits.h"

namespace kineo::archive {

// These are not inlined: the formatting code at each of their many calls would dominate the compile time.

[[gnu::noinline]] Result<void> check_count_limit(const char* kind, uint64_t count, uint64_t limit) {
    if (count <= limit) return {};
    return format_error(ErrorCode::limit_exceeded, "{} count is {}; expected at most {}", kind, count, limit);
}

[[gnu::noinline]] Result<void> check_array_size(const char* field, size_t size, size_t expected_size) {
    if (size == expected_size) return {};
    return format_error("{} has {} elements; expected {}", field, size, expected_size);
}

[[gnu::noinline]] Result<void> check_min_array_size(const char* field, size_t size, uint64_t min_size) {
    if (size >= min_size) return {};
    return format_error("{} has {} elements; expected at least {}", field, size, min_size);
}

[[gnu::noinline]] Result<void> check_index(const char* field, uint64_t index, size_t count) {
    if (index < count) return {};
    return format_error("{} is {}; expected less than {}", field, index, count);
}

[[gnu::noinline]] Result<void> check_indices(const char* field, std::span<const uint32_t> indices, size_t count) {
    const uint32_t max_index = find_max_index(indices);
    if (indices.empty() || max_index < count) return {};
    return format_error("{} contains the index {}; expected less than {}", field, max_index, count);
}

[[gnu::noinline]] Result<void> check_range(const char* field, double value, double min, double max) {
    if (value >= min && value <= max) return {};
    return format_error("{} is {}; expected {} to {}", field, value, min, max);
}

[[gnu::noinline]] Result<void> check_image_size(uint32_t width, uint32_t height, size_t byte_count) {
    if (std::max(width, height) > limits::max_image_dimension) {
        return format_error(ErrorCode::limit_exceeded, "size is {}x{}; expected at most {} pixels per side", width,
                            height, limits::max_image_dimension);
    }
    const uint64_t expected_byte_count = uint64_t{width} * height * sizeof(Rgba8);
    if (byte_count == expected_byte_count) return {};
    return format_error("pixels has {} bytes; expected {} for {}x{}", byte_count, expected_byte_count, width, height);
}

Result<void> check_root_motion_size(size_t sample_count) {
    if (sample_count == 1) return make_error("root_path has 1 sample; expected 0, or at least 2");
    return {};
}

[[gnu::noinline]] Result<void> check_unique_names(const char* kind, std::vector<std::string_view> names) {
    std::ranges::sort(names);
    const auto duplicate = std::ranges::adjacent_find(names);
    if (duplicate == names.end()) return {};
    return format_error("{} name \"{}\" occurs twice; expected unique names", kind, *duplicate);
}

std::unexpected<Error> add_item_context(const Error& error, const char* kind, std::string_view name) {
    return format_error(error.code, "{} \"{}\": {}", kind, name, error.message);
}

std::unexpected<Error> add_item_context(const Error& error, const char* kind, size_t index) {
    return format_error(error.code, "{} {}: {}", kind, index, error.message);
}

}  // namespace kineo::archive
