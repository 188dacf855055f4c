#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "kineo/core/result.h"
#include "kineo/document/schema.h"
#include "kineo/document/value.h"

namespace kineo::document {

/// The text of a JSON file, with edits. `to_text` changes only the values that differ from the original: comments, key
/// order, number spelling, indentation, line endings and a byte order mark are preserved.
///
/// Values are addressed by JSON pointer (RFC 6901), such as "/objects/0/position"; "" is the root. A member that is
/// null counts as absent. Copies are independent, and share the original text.
class JsonDocument {
public:
    /// Parses `text`, which may have comments and a byte order mark. Fails on a syntax error or a duplicate key.
    /// Does not check `text` against `schema`: see `validate`.
    static Result<JsonDocument> parse(std::string text, const Schema& schema);

    JsonDocument(const JsonDocument& other);
    JsonDocument(JsonDocument&& other) noexcept;
    JsonDocument& operator=(const JsonDocument& other);
    JsonDocument& operator=(JsonDocument&& other) noexcept;
    ~JsonDocument();

    /// Returns a copy of the value at `pointer`, or a null value if there is none.
    Value get(std::string_view pointer) const;

    /// Replaces or adds the value at `pointer`. A null `value` removes an object's member. A parent that is absent or
    /// is not a container becomes an object, and reverts when its last member is removed. Fails, with no change, if
    /// `pointer` is malformed, an array index is out of range or a number is not finite.
    Result<void> set(std::string_view pointer, const Value& value);

    /// Inserts `value` into an array, before the element at `pointer`. The last token of `pointer` may be the array's
    /// length or "-" to append. An absent array is created, and a bare element becomes an array of one first.
    Result<void> insert(std::string_view pointer, const Value& value);

    /// Removes the member or the array element at `pointer`. Comments outside it stay. Returns whether it existed.
    bool remove(std::string_view pointer);

    /// Replaces each string whose schema has `Role::path` with `transform(string)`, to save to another directory.
    void transform_paths(const std::function<std::string(const std::string&)>& transform);

    /// Returns the schema of the value at `pointer`, which may be absent, or null if the format has no such value.
    /// The result may be a variant: see `Schema::select_alternative`.
    const Schema* find_schema(std::string_view pointer) const;

    /// Checks the edited document against its schema. The error names the path, the value and the valid range.
    Result<void> validate() const;

    /// Returns whether `to_text` differs from the original text.
    bool is_modified() const;
    /// Returns the original text with the edits applied. An added value follows the formatting of its neighbors.
    std::string to_text() const;
    /// Returns the text that was parsed.
    const std::string& get_original_text() const;

private:
    struct State;
    explicit JsonDocument(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace kineo::document
