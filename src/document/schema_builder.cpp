#include "document/schema_builder.h"

#include <forward_list>
#include <mutex>

#include "document/data_binding.h"
#include "kineo/core/wrap_names.h"

namespace kineo::document {

Schema& make_schema(Schema schema) {
    static std::mutex mutex;
    static std::forward_list<Schema> schemas;
    const std::scoped_lock lock(mutex);
    return schemas.emplace_front(std::move(schema));
}

Schema& make_boolean() {
    return make_schema({.type = SchemaType::boolean});
}

Schema& make_number(double minimum, double maximum, std::string_view unit) {
    return make_schema({.type = SchemaType::number, .unit = unit, .minimum = minimum, .maximum = maximum});
}

Schema& make_integer(double minimum, double maximum, std::string_view unit) {
    return make_schema({.type = SchemaType::integer, .unit = unit, .minimum = minimum, .maximum = maximum});
}

Schema& make_string(Role role) {
    return make_schema({.type = SchemaType::string, .role = role});
}

Schema& make_choice(std::span<const std::string_view> choices) {
    return make_schema({.type = SchemaType::choice, .choices = {choices.begin(), choices.end()}});
}

Schema& make_choice(std::initializer_list<std::string_view> choices) {
    return make_choice(std::span(choices));
}

Schema& make_array(const Schema& element, size_t min_count, size_t max_count) {
    return make_schema(
        {.type = SchemaType::array, .element = &element, .min_count = min_count, .max_count = max_count});
}

Schema& make_one_or_many(const Schema& element, size_t min_count, size_t max_count) {
    Schema& array = make_array(element, min_count, max_count);
    array.accepts_single_element = true;
    return array;
}

Schema& make_map(const Schema& element, Role key_role) {
    return make_schema({.type = SchemaType::map, .role = key_role, .element = &element});
}

Schema& make_variant(std::initializer_list<const Schema*> alternatives) {
    return make_schema({.type = SchemaType::variant, .alternatives = alternatives});
}

Schema& make_wrap_choice() {
    return make_choice(wrap_names);
}

Schema& make_alpha_mode_choice() {
    return make_choice({"opaque", "test", "blend"});
}

Schema& make_address_mode_choice() {
    return make_choice({"repeat", "clamp", "mirror"});
}

Schema& make_filter_choice() {
    return make_choice({"linear", "point"});
}

ObjectBuilder::ObjectBuilder(DataRef prototype, std::string_view name)
    : prototype_(prototype.address), schema_(&make_schema({.type = SchemaType::object, .name = name})) {}

Field& ObjectBuilder::add_field(std::string_view key, DataRef member, const Schema& schema,
                                std::string_view description) {
    const ptrdiff_t offset = static_cast<const char*>(member.address) - static_cast<const char*>(prototype_);
    schema_->fields.push_back({.key = key,
                               .description = description,
                               .schema = &schema,
                               .default_value = write_member(member, schema),
                               .storage = member.storage,
                               .offset = static_cast<size_t>(offset)});
    return schema_->fields.back();
}

Field& ObjectBuilder::add_required_field(std::string_view key, DataRef member, const Schema& schema,
                                         std::string_view description) {
    Field& field = add_field(key, member, schema, description);
    field.is_required = true;
    field.default_value = {};
    return field;
}

void ObjectBuilder::add_note_field() {
    add_ignored_field("about", make_schema({}), "A note by the author.");
}

void ObjectBuilder::add_root_fields() {
    add_ignored_field("$schema", make_string(), "The location of this JSON Schema, for text editors.");
    add_note_field();
}

void ObjectBuilder::add_ignored_field(std::string_view key, const Schema& schema, std::string_view description) {
    schema_->fields.push_back({.key = key, .description = description, .schema = &schema, .is_ignored = true});
}

}  // namespace kineo::document
