#pragma once

#include <kineo_generated.h>

#include <array>

#include "archive/table_reader.h"
#include "archive/table_writer.h"
#include "kineo/core/events.h"
#include "kineo/core/image.h"
#include "kineo/core/material.h"
#include "kineo/core/wrap.h"

// Binds structs to the tables of kineo.fbs, once for both reading and writing. Each field becomes one call of a
// function that is not inlined, because the generated builders take minutes to compile when they are inlined at every
// field.
namespace kineo::archive {

/// Returns the number of fields in a table, given its generated `Create` function.
template <class Return, class... Fields>
consteval size_t count_schema_fields(Return (* /*create*/)(flatbuffers::FlatBufferBuilder&, Fields...)) {
    return sizeof...(Fields);
}

/// For `decltype`: the type in which a field is written, given its generated `add_` function.
template <class Builder, class Stored>
Stored deduce_stored_type(void (Builder::*add)(Stored));

// KINEO_FOR_EACH applies `macro` to each argument. It is recursive, so KINEO_RESCAN makes the preprocessor expand it
// repeatedly.
#define KINEO_FOR_EACH(macro, ...) KINEO_RESCAN(KINEO_APPLY(macro, __VA_ARGS__))
#define KINEO_APPLY(macro, first, ...) macro(first) __VA_OPT__(KINEO_APPLY_NEXT KINEO_PARENTHESES(macro, __VA_ARGS__))
#define KINEO_APPLY_NEXT() KINEO_APPLY
#define KINEO_PARENTHESES ()
#define KINEO_RESCAN(...) KINEO_EXPAND_4(KINEO_EXPAND_4(KINEO_EXPAND_4(KINEO_EXPAND_4(KINEO_EXPAND_4(__VA_ARGS__)))))
#define KINEO_EXPAND_4(...) KINEO_EXPAND(KINEO_EXPAND(KINEO_EXPAND(__VA_ARGS__)))
#define KINEO_EXPAND(...) __VA_ARGS__

#define KINEO_READ_FIELD(field) \
    if (Result<void> result = reader.read_field(#field, table.field(), value.field); !result) return result;
#define KINEO_WRITE_FIELD(field) \
    writer.write_field<decltype(deduce_stored_type(&Table::Builder::add_##field))>(value.field),

/// Stores the listed members of `Struct` in the table `TableName`. The list has every field, in the schema's order.
#define KINEO_TABLE(Struct, TableName, ...)                                                  \
    template <>                                                                              \
    struct Layout<Struct> {                                                                  \
        using Value = Struct;                                                                \
        using Table = stored::TableName;                                                     \
        static Result<void> read(TableReader& reader, const Table& table, Value& value) {    \
            KINEO_FOR_EACH(KINEO_READ_FIELD, __VA_ARGS__)                                    \
            return {};                                                                       \
        }                                                                                    \
        static flatbuffers::uoffset_t write(TableWriter& writer, const Value& value) {       \
            /* A table's children are written before the table. Braces fix their order. */   \
            const std::array fields{KINEO_FOR_EACH(KINEO_WRITE_FIELD, __VA_ARGS__)};         \
            static_assert(fields.size() == count_schema_fields(&stored::Create##TableName)); \
            return writer.write_table(fields);                                               \
        }                                                                                    \
    }

#define KINEO_MAX_ENUMERATOR(value) \
    template <>                     \
    inline constexpr auto max_enumerator<decltype(value)> = value

KINEO_MAX_ENUMERATOR(AddressMode::mirror);
KINEO_MAX_ENUMERATOR(AlphaMode::blend);
KINEO_MAX_ENUMERATOR(Filter::point);
KINEO_MAX_ENUMERATOR(Wrap::ping_pong);

/// An element of a list of strings.
template <>
struct Layout<std::string> {
    using Table = stored::Name;
    static Result<void> read(TableReader& reader, const Table& table, std::string& text) {
        return reader.read_field("text", table.text(), text);
    }
    static flatbuffers::uoffset_t write(TableWriter& writer, const std::string& text) {
        const std::array fields{writer.write_field<flatbuffers::Offset<flatbuffers::String>>(text)};
        return writer.write_table(fields);
    }
};

KINEO_TABLE(Event, Event, name, seconds);
KINEO_TABLE(Image, Image, width, height, pixels);
KINEO_TABLE(Sampler, Sampler, u, v, filter);

}  // namespace kineo::archive
