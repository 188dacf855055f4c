#include "archive/table_reader.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "archive/scans.h"
#include "kineo/core/limits.h"

namespace kineo::archive {
namespace {

/// Enough for sub-machines, and blend trees within those, that each nest to the limit.
constexpr size_t max_table_depth = 2 * limits::max_nesting_depth + 8;
/// Including the offset that points to the table.
constexpr size_t min_table_bytes = 8;

std::unexpected<Error> make_non_finite_error() {
    return make_error(" contains NaN or infinity; expected finite numbers");
}

}  // namespace

Result<SharedArray<std::byte>> TableReader::read_verified_section(const ArchiveBytes& file, SectionKind kind,
                                                                  bool (*verify)(flatbuffers::Verifier&)) {
    Result<SharedArray<std::byte>> bytes = read_aligned_section(file, kind);
    if (!bytes) return bytes;
    flatbuffers::Verifier verifier(reinterpret_cast<const uint8_t*>(bytes->data()), bytes->size(), max_table_depth,
                                   bytes->size() / min_table_bytes);
    if (bytes->size() < min_table_bytes || !verify(verifier)) {
        return format_error("{}: the tables are malformed, or nest deeper than {} levels", get_section_name(kind),
                            max_table_depth);
    }
    return bytes;
}

void TableReader::prepend_field_name(const char* name, Error& error) {
    error.message = fmt::format(".{}{}", name, error.message);
}

void TableReader::prepend_element_index(size_t index, Error& error) {
    error.message = fmt::format("[{}]{}", index, error.message);
}

[[gnu::noinline]] Result<void> TableReader::check_enumerator(unsigned value, unsigned max_value) {
    if (value > max_value) return format_error(" is {}; expected 0 to {}", value, max_value);
    return {};
}

[[gnu::noinline]] Result<void> TableReader::check_finite(std::span<const float> values) {
    if (!are_all_finite(values)) return make_non_finite_error();
    return {};
}

[[gnu::noinline]] Result<void> TableReader::check_finite(std::span<const double> values) {
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return make_non_finite_error();
    return {};
}

Result<void> TableReader::consume_bytes(size_t byte_count) {
    if (byte_count > remaining_byte_count_) return make_error(" overlaps another array");
    remaining_byte_count_ -= byte_count;
    return {};
}

[[gnu::noinline]] Result<void> TableReader::consume_array(std::span<const uint8_t> bytes, size_t element_size,
                                                          size_t alignment) {
    KINEO_RETURN_IF_ERROR(consume_bytes(bytes.size()));
    if (bytes.size() % element_size != 0) {
        return format_error(" has {} bytes; expected a multiple of {}", bytes.size(), element_size);
    }
    if (reinterpret_cast<uintptr_t>(bytes.data()) % alignment != 0) {
        return format_error(" is misaligned; expected an offset that is a multiple of {}", alignment);
    }
    return {};
}

[[gnu::noinline]] Result<void> TableReader::read_fixed_size(std::span<const uint8_t> bytes, size_t value_size,
                                                            void* value) {
    KINEO_RETURN_IF_ERROR(consume_bytes(bytes.size()));
    if (bytes.size() != value_size) return format_error(" has {} bytes; expected {}", bytes.size(), value_size);
    std::memcpy(value, bytes.data(), value_size);
    return {};
}

Result<void> TableReader::read_value(const flatbuffers::String& stored, std::string& text) {
    KINEO_RETURN_IF_ERROR(consume_bytes(stored.size()));
    text.assign(stored.c_str(), stored.size());
    return {};
}

}  // namespace kineo::archive
