#pragma once

#include <functional>

#include "viewer/document/session.h"

namespace kineo::viewer {

/// Draws controls for the values of a scene's JSON, and queues their edits in the session. The type, range, choices,
/// default and description of each control come from the scene schema.
///
/// A control displays the document's value, or else its part of `effective_values`, which come from the assets, or else
/// the schema's default. File paths, clip names, maps and lists get no control.
class SchemaEditor {
public:
    using FieldFilter = std::function<bool(const document::Field&)>;

    /// Borrows `session`, whose document must have a source.
    explicit SchemaEditor(Session& session) : session_(&session) {}

    /// Draws a row for each field of the object at `pointer` that `filter`, if any, accepts.
    void edit_fields(const std::string& pointer, const Value& effective_values, const FieldFilter& filter = {}) const;
    /// Draws a row for each member of `effective_values`, as an entry of the map at `pointer`.
    void edit_entries(const std::string& pointer, const Value& effective_values) const;

private:
    struct Row;

    void edit_object(const document::Schema& schema, const std::string& pointer, const Value& effective_values,
                     const FieldFilter& filter) const;
    void edit_row(const Row& row) const;
    void begin_row(const Row& row) const;
    void draw_context_menu(const Row& row) const;
    void edit_absent_value(const Row& row) const;
    void edit_optional_object(const Row& row, const document::Schema& object_schema) const;
    /// These return the new value if the user has changed it, and otherwise null.
    Value edit_leaf(const document::Schema& schema, const Row& row) const;
    Value edit_name(const document::Schema& schema, const std::string& name) const;

    /// Returns the names that a string with `role` may have.
    std::vector<std::string> list_names(document::Role role) const;
    /// Returns a valid value of `schema`, for a key that the user is adding.
    Value make_initial_value(const document::Schema& schema) const;

    Session* session_;
};

}  // namespace kineo::viewer
