#pragma once

#include <initializer_list>
#include <limits>

#include "document/storage.h"
#include "kineo/document/schema.h"

// Declares schemas. Each `make_` function returns a new schema that lives as long as the program, which the caller may
// adjust until it publishes the root. Every string must be a literal.
namespace kineo::document {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();
inline constexpr size_t unbounded_count = std::numeric_limits<size_t>::max();

Schema& make_schema(Schema schema);
Schema& make_boolean();
Schema& make_number(double minimum = -unbounded, double maximum = unbounded, std::string_view unit = {});
Schema& make_integer(double minimum, double maximum, std::string_view unit = {});
Schema& make_string(Role role = Role::none);
Schema& make_choice(std::span<const std::string_view> choices);
Schema& make_choice(std::initializer_list<std::string_view> choices);
Schema& make_array(const Schema& element, size_t min_count = 0, size_t max_count = unbounded_count);
/// Returns an array that also accepts one bare element.
Schema& make_one_or_many(const Schema& element, size_t min_count = 0, size_t max_count = unbounded_count);
/// Returns a map whose keys have the meaning `key_role`.
Schema& make_map(const Schema& element, Role key_role = Role::none);
Schema& make_variant(std::initializer_list<const Schema*> alternatives);

/// These return the choices for the enums of kineo/core, in the order of their values.
Schema& make_wrap_choice();
Schema& make_alpha_mode_choice();
Schema& make_address_mode_choice();
Schema& make_filter_choice();

/// Declares the schema of a struct. Each key is bound to a member of a default-constructed prototype, which supplies
/// the member's offset, its type and its default value.
class ObjectBuilder {
public:
    /// `prototype` must outlive the builder. `name` is unique within the format.
    ObjectBuilder(DataRef prototype, std::string_view name);

    /// Binds `key` to `member` of the prototype. The result is valid until the next field is added.
    Field& add_field(std::string_view key, DataRef member, const Schema& schema, std::string_view description);
    /// Binds `key`, which every file must have, to `member` of the prototype.
    Field& add_required_field(std::string_view key, DataRef member, const Schema& schema, std::string_view description);
    /// Accepts the key "about", for a note by the author.
    void add_note_field();
    /// Accepts "about" and "$schema", for the root of a file.
    void add_root_fields();

    /// Returns the schema so far, which a field may refer to recursively.
    Schema& get_schema() const { return *schema_; }

private:
    void add_ignored_field(std::string_view key, const Schema& schema, std::string_view description);

    const void* prototype_;
    Schema* schema_;
};

}  // namespace kineo::document
