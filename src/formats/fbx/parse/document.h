#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "formats/fbx/budget.h"

// The syntax that binary and ASCII files share: a tree of named records, each with a list of values.
namespace kineo::formats::fbx {

struct Value {
    enum class Kind : uint8_t { integer, real, text, raw_array, deflated_array, text_array };

    Kind kind = Kind::text;
    /// The type code of a binary array's elements.
    char element = 0;
    /// A binary array's length.
    uint32_t count = 0;
    /// A number sets both `integer` and `real`.
    int64_t integer = 0;
    double real = 0;
    /// Text, or an array as it lies in the file.
    std::string_view bytes;

    static Value from_integer(int64_t number) {
        return {.kind = Kind::integer, .integer = number, .real = static_cast<double>(number)};
    }
    static Value from_real(double number) {
        const bool fits_integer = number > -9e18 && number < 9e18;
        return {.kind = Kind::real, .integer = fits_integer ? static_cast<int64_t>(number) : 0, .real = number};
    }
    bool is_number() const { return kind == Kind::integer || kind == Kind::real; }
};

/// A missing child or value reads as empty or 0, so lookups chain: `root["Header"]["Version"].get_value().integer`.
struct Record {
    std::string_view name;
    std::span<const Value> values;
    std::span<const Record> children;

    explicit operator bool() const { return !name.empty(); }
    const Record& operator[](std::string_view child) const;
    const Value& get_value(size_t index = 0) const {
        static constexpr Value missing;
        return index < values.size() ? values[index] : missing;
    }
    std::string_view get_text(size_t index = 0) const { return get_value(index).bytes; }
};

/// Borrows the file's bytes.
class Document {
public:
    /// Throws for invalid syntax and for versions before 7.
    Document(std::string_view file, Budget& budget);

    Record root;
    /// 7400 for FBX 7.4.
    int64_t version = 0;
    bool binary = false;
    /// Whether its byte order is not this processor's.
    bool is_byte_swapped = false;

    /// For parsers: moves the end of `items`, from `first` on, to storage that lasts as long as the document.
    template <class T>
    std::span<const T> move_to_arena(std::vector<T>& items, size_t first = 0) {
        const size_t count = items.size() - first;
        if (count == 0) return {};
        budget_->consume_memory<T>(count);
        T* stored = std::pmr::polymorphic_allocator<T>(&arena_).allocate(count);
        std::uninitialized_copy_n(&items[first], count, stored);
        items.resize(first);
        return {stored, count};
    }

private:
    Budget* budget_;
    std::pmr::monotonic_buffer_resource arena_;
};

void require_version_7(int64_t version);

bool has_binary_signature(std::string_view file);
void parse_binary(std::string_view file, Document& document);

bool has_ascii_signature(std::string_view file);
void parse_ascii(std::string_view file, Document& document);
/// Removes the next number from the front of a text array.
std::optional<Value> read_array_number(std::string_view& text);

/// A number of a binary file.
template <class T>
T load_number(const char* data, bool is_byte_swapped) {
    std::array<char, sizeof(T)> bytes;
    std::memcpy(bytes.data(), data, sizeof(T));
    if (is_byte_swapped) [[unlikely]]
        std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

}  // namespace kineo::formats::fbx
