#include <algorithm>
#include <cmath>

#include "kineo/document/schema.h"
#include "kineo/support/text.h"

namespace kineo::document {
namespace {

/// Converts schemas to JSON Schema. It describes the canonical forms: readers also accept null for an absent key, a
/// number for a boolean, and any letter case in a choice.
class JsonSchemaWriter {
public:
    Value write_root(const Schema& root) {
        std::vector<Member> keywords{{"$schema", "http://json-schema.org/draft-07/schema#"},
                                     {"title", "Kineo " + std::string(root.name)}};
        add_keywords(root, keywords);
        std::vector<Member> definitions;
        // Writing a definition may append to `referenced_schemas_`.
        while (definitions.size() < referenced_schemas_.size()) {
            const Schema& schema = *referenced_schemas_[definitions.size()];
            std::vector<Member> definition;
            add_keywords(schema, definition);
            definitions.push_back({std::string(schema.name), Value::make_object(std::move(definition))});
        }
        keywords.push_back({"definitions", Value::make_object(std::move(definitions))});
        return Value::make_object(std::move(keywords));
    }

private:
    /// Returns `annotations` followed by the keywords of `schema`, or by a reference to it if it has a name.
    Value write_schema(const Schema& schema, std::vector<Member> annotations = {}) {
        if (schema.name.empty()) {
            add_keywords(schema, annotations);
            return Value::make_object(std::move(annotations));
        }
        if (!std::ranges::contains(referenced_schemas_, &schema)) referenced_schemas_.push_back(&schema);
        Value reference = Value::make_object({{"$ref", "#/definitions/" + std::string(schema.name)}});
        if (annotations.empty()) return reference;
        // Draft 7 ignores the siblings of "$ref".
        annotations.push_back({"allOf", Value::make_array({reference})});
        return Value::make_object(std::move(annotations));
    }

    void add_keywords(const Schema& schema, std::vector<Member>& keywords) {
        std::vector<Value> forms;
        if (schema.accepts_single_element) forms.push_back(write_schema(*schema.element));
        if (!schema.shorthand_key.empty())
            forms.push_back(write_schema(*schema.find_field(schema.shorthand_key)->schema));
        for (const Schema* alternative : schema.alternatives) forms.push_back(write_schema(*alternative));
        if (forms.empty()) return add_main_form(schema, keywords);

        std::vector<Member> main_form;
        add_main_form(schema, main_form);
        if (!main_form.empty()) forms.push_back(Value::make_object(std::move(main_form)));
        keywords.push_back({"anyOf", Value::make_array(std::move(forms))});
    }

    void add_main_form(const Schema& schema, std::vector<Member>& keywords) {
        switch (schema.type) {
            case SchemaType::any:
            case SchemaType::variant:
                break;
            case SchemaType::boolean:
                keywords.push_back({"type", "boolean"});
                break;
            case SchemaType::string:
                keywords.push_back({"type", "string"});
                break;
            case SchemaType::integer:
            case SchemaType::number:
                add_number_keywords(schema, keywords);
                break;
            case SchemaType::color:
                keywords.push_back({"type", "string"});
                keywords.push_back({"pattern", schema.is_opaque ? "^#[0-9a-fA-F]{6}([fF]{2})?$"
                                                                : "^#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?$"});
                break;
            case SchemaType::choice:
                keywords.push_back({"enum", list_choices(schema)});
                break;
            case SchemaType::array:
            case SchemaType::map:
                add_container_keywords(schema, keywords);
                break;
            case SchemaType::object:
                add_object_keywords(schema, keywords);
                break;
        }
    }

    static void add_number_keywords(const Schema& schema, std::vector<Member>& keywords) {
        keywords.push_back({"type", schema.type == SchemaType::integer ? "integer" : "number"});
        if (std::isfinite(schema.minimum)) {
            keywords.push_back({schema.excludes_minimum ? "exclusiveMinimum" : "minimum", schema.minimum});
        }
        if (std::isfinite(schema.maximum)) {
            keywords.push_back({schema.excludes_maximum ? "exclusiveMaximum" : "maximum", schema.maximum});
        }
    }

    static Value list_choices(const Schema& schema) {
        std::vector<Value> values(schema.choices.begin(), schema.choices.end());
        for (const std::string_view choice : schema.choices) {
            if (const std::optional<int> number = parse_number<int>(choice)) values.emplace_back(*number);
        }
        if (schema.accepts_boolean) values.insert(values.end(), {true, false});
        return Value::make_array(std::move(values));
    }

    void add_container_keywords(const Schema& schema, std::vector<Member>& keywords) {
        const bool is_array = schema.type == SchemaType::array;
        keywords.push_back({"type", is_array ? "array" : "object"});
        keywords.push_back({is_array ? "items" : "additionalProperties", write_schema(*schema.element)});
        if (schema.min_count > 0) keywords.push_back({is_array ? "minItems" : "minProperties", schema.min_count});
        if (schema.max_count != Schema().max_count) {
            keywords.push_back({is_array ? "maxItems" : "maxProperties", schema.max_count});
        }
    }

    void add_object_keywords(const Schema& schema, std::vector<Member>& keywords) {
        std::vector<Member> properties;
        std::vector<Value> required_keys;
        std::vector<Member> dependencies;
        for (const Field& field : schema.fields) {
            std::vector<Member> annotations{{"description", describe_field(field)}};
            if (!field.default_value.is_null()) annotations.push_back({"default", field.default_value});
            properties.push_back({std::string(field.key), write_schema(*field.schema, std::move(annotations))});
            if (field.is_required) required_keys.emplace_back(field.key);

            std::vector<Member> rules;
            if (!field.required_key.empty()) rules.push_back(make_required_keyword(field.required_key));
            if (!field.conflicting_key.empty()) {
                rules.push_back({"not", Value::make_object({make_required_keyword(field.conflicting_key)})});
            }
            if (!rules.empty()) dependencies.push_back({std::string(field.key), Value::make_object(std::move(rules))});
        }
        keywords.push_back({"type", "object"});
        keywords.push_back({"properties", Value::make_object(std::move(properties))});
        keywords.push_back({"additionalProperties", false});
        if (!required_keys.empty()) keywords.push_back({"required", Value::make_array(std::move(required_keys))});
        if (!dependencies.empty()) keywords.push_back({"dependencies", Value::make_object(std::move(dependencies))});
    }

    static Member make_required_keyword(std::string_view key) { return {"required", Value::make_array({key})}; }

    static std::string describe_field(const Field& field) {
        const Schema& schema = field.schema->type == SchemaType::array ? *field.schema->element : *field.schema;
        std::string description(field.description);
        if (!schema.unit.empty()) description += " Unit: " + std::string(schema.unit) + ".";
        return description;
    }

    std::vector<const Schema*> referenced_schemas_;
};

}  // namespace

std::string format_json_schema(const Schema& schema) {
    return JsonSchemaWriter().write_root(schema).to_text();
}

}  // namespace kineo::document
