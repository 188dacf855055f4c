#pragma once

#include <optional>

#include "document/json/json.h"
#include "kineo/document/value.h"

namespace kineo::document {

/// A value of an edited document. An object's members correspond to the original's by key, and an array's elements by
/// `original_index`. An object has no null members.
struct EditNode {
    /// A scalar, or an empty array or object whose contents are `children`.
    Value value;
    std::vector<EditNode> children;
    /// The node's key in an object.
    std::string key;
    /// The node's index in the original array, unless it was added.
    std::optional<size_t> original_index;
    /// For a container that was created only to hold an edit: the value, possibly null, that it replaced.
    std::optional<Value> replaced_value;

    bool is_array() const { return value.get_type() == ValueType::array; }
    bool is_object() const { return value.get_type() == ValueType::object; }

    /// Returns the node with its descendants as one value.
    Value to_value() const;
    /// Replaces the node's contents. Array elements keep their `original_index`, by position.
    void assign_value(const Value& new_value);
};

/// Returns the unedited tree of `json`.
EditNode make_edit_tree(const formats::Json& json);

}  // namespace kineo::document
