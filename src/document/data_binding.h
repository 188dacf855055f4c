#pragma once

#include "document/json/json.h"
#include "document/storage.h"
#include "kineo/document/schema.h"

// Converts between JSON and the structs that a schema is bound to.
namespace kineo::document {

/// Returns the indices of `names` in ascending order of name.
std::vector<size_t> compute_sorted_order(std::span<const std::string* const> names);

/// Validates `json` against `schema`, and reads it into `data`, which must be mutable and default-constructed.
void read_data(const formats::Json& json, const Schema& schema, DataRef data);

/// Returns `data` as JSON in its shortest form. Keys that have their default values are omitted.
Value write_data(DataRef data, const Schema& schema);

/// Returns the JSON of a struct's `member`, or null if its key can be omitted whatever its default is.
Value write_member(DataRef member, const Schema& schema);

/// Returns `data` as the text of a file. Throws `ErrorCode::invalid_argument` unless the text is valid for `schema`.
std::string write_file_text(DataRef data, const Schema& schema);

/// Returns pointers to `entries`, sorted by name, for results that must not depend on the order of a file's keys.
template <class T>
std::vector<const Named<T>*> sort_by_name(const std::vector<Named<T>>& entries) {
    std::vector<const std::string*> names;
    names.reserve(entries.size());
    for (const Named<T>& entry : entries) names.push_back(&entry.name);
    std::vector<const Named<T>*> sorted_entries;
    sorted_entries.reserve(entries.size());
    for (const size_t index : compute_sorted_order(names)) sorted_entries.push_back(&entries[index]);
    return sorted_entries;
}

/// Throws errors that name the JSON path of any member of a document's data, so that no key is spelled out twice. It
/// searches the entire document, but only when there is an error.
class ErrorLocator {
public:
    /// Borrows `root`. `json`, if `root` was read from it, tells which arrays of one element are written bare.
    ErrorLocator(DataRef root, const Schema& schema, const formats::Json& json = {})
        : root_(root), schema_(&schema), json_(json) {}

    /// Returns the path of `member`, such as `objects[2].clip`. `member` must be the value of a key or an element.
    std::string find_path(DataRef member) const;

    /// Throws "PATH: MESSAGE" with the code of `error`.
    [[noreturn]] void throw_error(DataRef member, const Error& error) const;
    /// Throws "PATH is VALUE; expected EXPECTED".
    [[noreturn]] void throw_unexpected(DataRef member, std::string_view expected) const;

    /// Returns the value of `result`, or throws its error with the path of `member`.
    template <class T>
    T value_or_throw(DataRef member, Result<T> result) const {
        if (!result) throw_error(member, result.error());
        if constexpr (!std::is_void_v<T>) return std::move(*result);
    }

private:
    DataRef root_;
    const Schema* schema_;
    formats::Json json_;
};

}  // namespace kineo::document
