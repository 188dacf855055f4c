#pragma once

#include <flatbuffers/flatbuffers.h>

#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "archive/container.h"
#include "archive/table_traits.h"

namespace kineo::archive {

/// Writes any struct that has a Layout, always in the same order.
class TableWriter {
public:
    /// A field whose children are written, and whose table is not.
    struct PendingField {
        /// The bytes of a number, or the offset of a child.
        uint64_t bits = 0;
        /// The size of the number; 0 for an offset. A field with neither a size nor an offset is absent.
        size_t byte_count = 0;
    };

    template <class Value>
    static Result<SectionData> write_section(SectionKind kind, const Value& value) {
        const std::shared_ptr<TableWriter> writer = std::make_shared<TableWriter>();
        return finish_section(writer, kind, Layout<Value>::write(*writer, value));
    }

    /// `Stored` is the type of the field in the schema: a number or a `flatbuffers::Offset`.
    template <class Stored, class Value>
    PendingField write_field(const Value& value) {
        if constexpr (is_optional<Value>) {
            return value ? write_field<Stored>(*value) : PendingField{};
        } else if constexpr (std::is_arithmetic_v<Stored>) {
            static_assert(sizeof(Value) == sizeof(Stored) &&
                          std::is_floating_point_v<Value> == std::is_floating_point_v<Stored>);
            PendingField field{.byte_count = sizeof value};
            std::memcpy(&field.bits, &value, sizeof value);
            return field;
        } else {
            return {.bits = write_child(value, Stored())};
        }
    }

    /// `fields` are in the schema's order. Default values are stored too, or else -0 would be read back as 0.
    flatbuffers::uoffset_t write_table(std::span<const PendingField> fields);

private:
    template <class T>
    using Offset = flatbuffers::Offset<T>;
    template <class T>
    using VectorOffset = Offset<flatbuffers::Vector<T>>;

    static Result<SectionData> finish_section(const std::shared_ptr<TableWriter>& writer, SectionKind kind,
                                              flatbuffers::uoffset_t root);

    /// Returns false, for this call and all later ones, if `byte_count` more bytes would exceed the file size limit.
    bool has_capacity(size_t byte_count);

    flatbuffers::uoffset_t write_numbers(std::span<const std::byte> bytes, size_t number_size, size_t alignment);
    flatbuffers::uoffset_t write_offsets(const std::vector<Offset<void>>& offsets);

    flatbuffers::uoffset_t write_child(const std::string& text, Offset<flatbuffers::String> tag);

    /// Values that consist of numbers, with no padding, are stored with their memory layout.
    template <class Value, class Number>
    flatbuffers::uoffset_t write_child(const Value& value, VectorOffset<Number> /*tag*/) {
        if constexpr (DynamicArray<Value>) {
            return write_numbers(std::as_bytes(std::span(value)), sizeof(Number), alignof(typename Value::value_type));
        } else {
            return write_numbers(std::as_bytes(std::span(&value, 1)), sizeof(Number), alignof(Number));
        }
    }

    template <class Value, class Table>
    [[gnu::noinline]] flatbuffers::uoffset_t write_child(const Value& items, VectorOffset<Offset<Table>> /*tag*/) {
        std::vector<Offset<void>> offsets(items.size());
        for (size_t index = 0; index < items.size() && has_capacity(items.size()); ++index) {
            offsets[index] = Layout<typename Value::value_type>::write(*this, items[index]);
        }
        return write_offsets(offsets);
    }

    template <class Value, class Table>
    flatbuffers::uoffset_t write_child(const Value& value, Offset<Table> /*tag*/) {
        return Layout<Value>::write(*this, value);
    }

    flatbuffers::FlatBufferBuilder builder_;
    bool is_too_large_ = false;
};

}  // namespace kineo::archive
