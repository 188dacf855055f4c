#pragma once

#include <flatbuffers/flatbuffers.h>

#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "archive/container.h"
#include "archive/table_traits.h"
#include "core/error.h"

namespace kineo::archive {

/// Reads any struct that has a Layout. It checks what needs no knowledge of the struct: that offsets stay in the
/// section, arrays are complete and aligned, numbers finite and enumerations in range.
///
/// An error message starts as " is 7; expected 0 to 2", and each caller prepends its part of the field's path.
class TableReader {
public:
    template <class Value>
    static Result<Value> read_section(const ArchiveBytes& file, SectionKind kind) {
        using Table = typename Layout<Value>::Table;
        const Result<SharedArray<std::byte>> bytes = read_verified_section(
            file, kind, [](flatbuffers::Verifier& verifier) { return verifier.VerifyBuffer<Table>(nullptr); });
        if (!bytes) return make_error(bytes.error());

        TableReader reader(*bytes);
        Value value = make_default_value<Value>();
        const Result<void> result = Layout<Value>::read(reader, *flatbuffers::GetRoot<Table>(bytes->data()), value);
        if (!result) return format_error(result.error().code, "{}{}", get_section_name(kind), result.error().message);
        return value;
    }

    /// `stored` is what the generated accessor returns: a number, an optional number, or a pointer that may be null.
    template <class Stored, class Value>
    [[gnu::noinline]] Result<void> read_field(const char* name, Stored stored, Value& value) {
        Result<void> result = read_nullable(stored, value);
        if (!result) prepend_field_name(name, result.error());
        return result;
    }

private:
    explicit TableReader(const SharedArray<std::byte>& bytes)
        : owner_(bytes.get_owner()), remaining_byte_count_(bytes.size()) {}

    static Result<SharedArray<std::byte>> read_verified_section(const ArchiveBytes& file, SectionKind kind,
                                                                bool (*verify)(flatbuffers::Verifier&));
    [[gnu::cold]] static void prepend_field_name(const char* name, Error& error);
    [[gnu::cold]] static void prepend_element_index(size_t index, Error& error);
    static Result<void> check_enumerator(unsigned value, unsigned max_value);
    static Result<void> check_finite(std::span<const float> values);
    static Result<void> check_finite(std::span<const double> values);

    /// Many offsets could point at one array, which would make a small file take any amount of time and memory.
    Result<void> consume_bytes(size_t byte_count);
    /// Checks that `bytes` can be used in place as an array of elements of this size and alignment.
    Result<void> consume_array(std::span<const uint8_t> bytes, size_t element_size, size_t alignment);
    /// Copies `bytes` to `value`, which has `value_size` bytes.
    Result<void> read_fixed_size(std::span<const uint8_t> bytes, size_t value_size, void* value);

    template <class Stored, class Value>
    Result<void> read_nullable(Stored stored, Value& value) {
        if constexpr (std::is_arithmetic_v<Stored>) {
            return read_value(stored, value);
        } else if constexpr (is_optional<Value>) {
            return stored ? read_value(*stored, value.emplace()) : Result<void>();
        } else {
            return stored ? read_value(*stored, value) : Result<void>();
        }
    }

    Result<void> read_value(const flatbuffers::String& stored, std::string& text);

    template <class Number, class Value>
    Result<void> read_value(const flatbuffers::Vector<Number>& stored, Value& value) {
        Result<void> result = read_bytes({stored.Data(), stored.size() * sizeof(Number)}, value);
        if constexpr (std::is_floating_point_v<Number>) {
            if (result) return check_finite(std::span<const Number>(stored.data(), stored.size()));
        }
        return result;
    }

    template <class Table, class Item>
    Result<void> read_value(const flatbuffers::Vector<flatbuffers::Offset<Table>>& tables, std::vector<Item>& items) {
        items.reserve(tables.size());
        for (const Table* table : tables) {
            Result<void> result = Layout<Item>::read(*this, *table, items.emplace_back(make_default_value<Item>()));
            if (result) continue;
            prepend_element_index(items.size() - 1, result.error());
            return result;
        }
        return {};
    }

    /// Reads a number or a table.
    template <class Stored, class Value>
    Result<void> read_value(const Stored& stored, Value& value) {
        if constexpr (std::is_arithmetic_v<Stored>) {
            value = static_cast<Value>(stored);
            if constexpr (std::is_enum_v<Value>) return check_enumerator(stored, unsigned(max_enumerator<Value>));
            if constexpr (std::is_floating_point_v<Stored>) return check_finite(std::span(&stored, 1));
            return {};
        } else {
            return Layout<Value>::read(*this, stored, value);
        }
    }

    template <class Value>
    Result<void> read_bytes(std::span<const uint8_t> bytes, Value& value) {
        if constexpr (DynamicArray<Value>) {
            using Item = typename Value::value_type;
            if (bytes.empty()) {
                value = {};
                return {};
            }
            Result<void> result = consume_array(bytes, sizeof(Item), alignof(Item));
            if (result) assign_items({reinterpret_cast<const Item*>(bytes.data()), bytes.size() / sizeof(Item)}, value);
            return result;
        } else {
            return read_fixed_size(bytes, sizeof value, &value);
        }
    }

    template <class Item>
    void assign_items(std::span<const Item> items, std::vector<Item>& array) {
        array = std::vector<Item>(items.begin(), items.end());
    }
    template <class Item>
    void assign_items(std::span<const Item> items, SharedArray<Item>& array) {
        array = {items, owner_};
    }

    std::shared_ptr<const void> owner_;
    size_t remaining_byte_count_;
};

}  // namespace kineo::archive
