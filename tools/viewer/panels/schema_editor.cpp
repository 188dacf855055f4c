#include "schema_editor.h"

#include <algorithm>

#include "value_controls.h"
#include "viewer/document/labels.h"
#include "viewer/platform/widgets.h"

namespace kineo::viewer {

using document::Field;
using document::Role;
using document::Schema;
using document::SchemaType;
using document::ValueType;

struct SchemaEditor::Row {
    Row(std::string row_label, std::string value_pointer, const Schema& value_schema, const JsonDocument& json,
        const Value& effective_value, const Value& default_value)
        : label(std::move(row_label)),
          pointer(std::move(value_pointer)),
          schema(&value_schema),
          fallback(effective_value.is_null() ? default_value : effective_value),
          value(json.get(pointer)),
          is_in_document(!value.is_null()),
          has_effective_value(!effective_value.is_null()) {
        // An effective vector also spells out an abbreviation, such as one number or "#ff0000".
        if (!is_in_document || value.get_elements().size() < effective_value.get_elements().size()) value = fallback;
    }

    std::string label;
    std::string pointer;
    /// May be a variant.
    const Schema* schema;
    /// The effective value, or else the default. Null if there is neither.
    Value fallback;
    /// The value to display. Null if it is unknown.
    Value value;
    bool is_in_document;
    bool has_effective_value;
    bool is_required = false;
    std::string_view description;
};

namespace {

bool is_editable(const Schema& schema);

/// Returns the forms of `schema` that have a control: its alternatives, or itself.
std::vector<const Schema*> list_editable_forms(const Schema& schema) {
    std::vector<const Schema*> forms = schema.type == SchemaType::variant ? schema.alternatives : std::vector{&schema};
    // The only other form of a path is `false`, which cannot be undone without the path.
    if (std::ranges::contains(forms, Role::path, &Schema::role)) return {};
    std::erase_if(forms, [](const Schema* form) { return !is_editable(*form); });
    return forms;
}

bool is_editable(const Schema& schema) {
    switch (schema.type) {
        case SchemaType::any:
        case SchemaType::map:
            return false;
        case SchemaType::string:
            return schema.role == Role::joint_name || schema.role == Role::object_name;
        case SchemaType::array:
            return is_vector(schema);
        case SchemaType::variant:
            return !list_editable_forms(schema).empty();
        case SchemaType::object:
            return std::ranges::all_of(
                schema.fields, [](const Field& field) { return !field.is_required || is_editable(*field.schema); });
        default:
            return true;
    }
}

const Schema* find_form(const Schema& schema, SchemaType type) {
    const std::vector<const Schema*> forms = list_editable_forms(schema);
    const auto form = std::ranges::find(forms, type, &Schema::type);
    return form != forms.end() ? *form : nullptr;
}

std::string format_form_name(const Schema& schema) {
    switch (schema.type) {
        case SchemaType::string:
            return schema.role == Role::joint_name ? "joint" : "object";
        case SchemaType::color:
            return "color";
        case SchemaType::choice:
            return std::string(schema.choices[0]);
        case SchemaType::array:
            return "vector";
        case SchemaType::object:
            return "custom";
        default:
            return "number";
    }
}

Value to_vector_value(Vec3 vector) {
    return Value::make_array({vector.x, vector.y, vector.z});
}

}  // namespace

std::vector<std::string> SchemaEditor::list_names(Role role) const {
    std::vector<std::string> names;
    if (role == Role::object_name) {
        for (const scene::SceneObject& object : session_->get_scene().objects) names.push_back(object.name);
    } else if (const scene::ModelObject* model = session_->get_model()) {
        for (const Joint& joint : model->character->skeleton.get_joints()) names.push_back(joint.name);
    }
    std::erase(names, "");
    return names;
}

Value SchemaEditor::make_initial_value(const Schema& schema) const {
    switch (schema.type) {
        case SchemaType::boolean:
            return true;
        case SchemaType::color:
            return "#ffffff";
        case SchemaType::choice:
            return schema.choices[0];
        case SchemaType::string: {
            const std::vector<std::string> names = list_names(schema.role);
            return names.empty() ? Value() : Value(names[0]);
        }
        case SchemaType::array:
            return Value::make_array(std::vector(schema.max_count, make_initial_value(*schema.element)));
        case SchemaType::variant:
            return make_initial_value(*list_editable_forms(schema)[0]);
        case SchemaType::object:
            break;
        default:
            return schema.minimum >= 0 ? std::clamp(1.0, schema.minimum, schema.maximum) : 0.0;
    }
    // A box starts as the selected object's, because an empty box would cull the object.
    if (schema.find_field("min") != nullptr && schema.find_field("max") != nullptr) {
        const scene::ModelObject* model = session_->get_model();
        Bounds box = model != nullptr ? compute_rest_bounds(*model->character) : session_->get_object_bounds();
        if (box.size() == 0) box = {Vec3(-1), Vec3(1)};
        return Value::make_object({{"min", to_vector_value(box.min)}, {"max", to_vector_value(box.max)}});
    }
    std::vector<document::Member> members;
    for (const Field& field : schema.fields) {
        if (field.is_required) members.push_back({std::string(field.key), make_initial_value(*field.schema)});
    }
    return Value::make_object(std::move(members));
}

void SchemaEditor::draw_context_menu(const Row& row) const {
    if (ImGui::MenuItem("Reset to the default", nullptr, false, row.is_in_document && !row.is_required))
        session_->queue_edit({row.pointer});
    // An asset determines the form of its own values, such as the length of a parameter.
    if (row.has_effective_value) return;
    const Schema* current_form = row.schema->select_alternative(row.value);
    for (const Schema* form : list_editable_forms(*row.schema)) {
        if (form == current_form || form->type == SchemaType::boolean) continue;
        if (ImGui::MenuItem(("Change to " + format_form_name(*form)).c_str()))
            session_->queue_edit({row.pointer, make_initial_value(*form)});
    }
}

void SchemaEditor::begin_row(const Row& row) const {
    const bool is_checkbox = find_form(*row.schema, SchemaType::boolean) != nullptr && !row.value.is_null();
    const bool is_label_hovered =
        add_row_label(row.label, row.is_in_document ? palette::text : palette::disabled_text, is_checkbox);
    if (is_label_hovered) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(em_to_pixels(22));
        add_text(row.label);
        if (!row.description.empty()) add_text(row.description, palette::disabled_text);
        add_text("Right-click to reset", palette::accent);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
        if (ImGui::IsMouseReleased(ImGuiMouseButton_Right)) ImGui::OpenPopup("context");
    }
    if (ImGui::BeginPopup("context")) {
        draw_context_menu(row);
        ImGui::EndPopup();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
}

Value SchemaEditor::edit_name(const Schema& schema, const std::string& name) const {
    Value result;
    if (!ImGui::BeginCombo("##name", name.c_str())) return result;
    const std::vector<std::string> names = list_names(schema.role);
    for_each_visible_row(names.size(), [&](size_t index) {
        if (add_list_row(index, names[index], "", names[index] == name)) result = names[index];
    });
    ImGui::EndCombo();
    return result;
}

Value SchemaEditor::edit_leaf(const Schema& schema, const Row& row) const {
    switch (schema.type) {
        case SchemaType::boolean:
            return edit_boolean(row.value);
        case SchemaType::color:
            return edit_srgb_color(schema, row.value);
        case SchemaType::choice:
            return edit_choice(schema, row.value, row.fallback);
        case SchemaType::string:
            return edit_name(schema, row.value.as_string());
        case SchemaType::array: {
            const bool may_be_color = find_form(*row.schema, SchemaType::color) != nullptr;
            return edit_vector(schema, row.value, row.fallback, may_be_color || schema.role == Role::linear_color);
        }
        default:
            return edit_number(schema, row.value);
    }
}

void SchemaEditor::edit_absent_value(const Row& row) const {
    if (!ImGui::BeginCombo("##absent", "automatic")) return;
    const auto add_option = [&](const std::string& label, const Value& value) {
        if (ImGui::Selectable(label.c_str())) session_->queue_edit({row.pointer, value});
    };
    for (const Schema* form : list_editable_forms(*row.schema)) {
        if (form->type == SchemaType::boolean) {
            add_option("yes", true);
            add_option("no", false);
        } else if (form->type == SchemaType::choice) {
            for (const std::string_view choice : form->choices) add_option(std::string(choice), choice);
        } else {
            add_option(format_form_name(*form), make_initial_value(*form));
        }
    }
    ImGui::EndCombo();
}

/// An object is expanded by a checkbox if it may be `false`, and otherwise by a button.
void SchemaEditor::edit_optional_object(const Row& row, const Schema& object_schema) const {
    bool is_expanded = row.value.get_type() == ValueType::object || row.value.as_bool();
    if (find_form(*row.schema, SchemaType::boolean) != nullptr) {
        if (ImGui::Checkbox("##enabled", &is_expanded)) session_->queue_edit({row.pointer, is_expanded});
    } else {
        ImGuiStorage& storage = *ImGui::GetStateStorage();
        is_expanded = storage.GetBool(ImGui::GetID("is_expanded"));
        if (ImGui::ArrowButton("##expand", is_expanded ? ImGuiDir_Down : ImGuiDir_Right))
            storage.SetBool(ImGui::GetID("is_expanded"), !is_expanded);
    }
    if (!is_expanded) return;
    ImGui::Indent(em_to_pixels(0.6f));
    edit_object(object_schema, row.pointer, row.fallback, {});
    ImGui::Unindent(em_to_pixels(0.6f));
}

void SchemaEditor::edit_row(const Row& row) const {
    const Schema* form = row.value.is_null() ? nullptr : row.schema->select_alternative(row.value);
    if (!is_editable(form != nullptr ? *form : *row.schema) || list_editable_forms(*row.schema).empty()) return;
    ImGui::PushID(row.pointer.c_str());
    begin_row(row);
    const Schema* object_schema = find_form(*row.schema, SchemaType::object);
    if (form == nullptr) {
        edit_absent_value(row);
    } else if (object_schema != nullptr && (form == object_schema || form->type == SchemaType::boolean)) {
        edit_optional_object(row, *object_schema);
    } else if (Value new_value = edit_leaf(*form, row); !new_value.is_null()) {
        session_->queue_edit({row.pointer, std::move(new_value)});
    }
    ImGui::PopID();
}

void SchemaEditor::edit_object(const Schema& schema, const std::string& pointer, const Value& effective_values,
                               const FieldFilter& filter) const {
    const JsonDocument& json = session_->get_json();
    const auto has_key = [&](std::string_view key) { return !json.get(append_to_pointer(pointer, key)).is_null(); };
    for (const Field& field : schema.fields) {
        if (field.is_ignored || !is_editable(*field.schema) || (filter && !filter(field))) continue;
        if (!field.required_key.empty() && !has_key(field.required_key)) continue;
        const auto conflicts_with_field = [&](const Field& other) {
            return (other.key == field.conflicting_key || other.conflicting_key == field.key) && has_key(other.key);
        };
        if (std::ranges::any_of(schema.fields, conflicts_with_field)) continue;
        Row row(format_key_label(field.key), append_to_pointer(pointer, field.key), *field.schema, json,
                effective_values[field.key], field.default_value);
        row.description = field.description;
        row.is_required = field.is_required;
        edit_row(row);
    }
}

void SchemaEditor::edit_fields(const std::string& pointer, const Value& effective_values,
                               const FieldFilter& filter) const {
    const JsonDocument& json = session_->get_json();
    const Value value = json.get(pointer);
    const Schema* schema = json.find_schema(pointer);
    if (schema != nullptr) schema = schema->select_alternative(value.is_null() ? Value::make_object() : value);
    // A list that accepts one bare element stands for that element.
    if (schema != nullptr && schema->accepts_single_element) schema = schema->element;
    if (schema != nullptr) edit_object(*schema, pointer, effective_values, filter);
}

void SchemaEditor::edit_entries(const std::string& pointer, const Value& effective_values) const {
    const JsonDocument& json = session_->get_json();
    for (const auto& [key, effective_value] : effective_values.get_members()) {
        const std::string entry_pointer = append_to_pointer(pointer, key);
        // A vector of one component is edited, and written, as a number.
        const std::span<const Value> components = effective_value.get_elements();
        if (const Schema* schema = json.find_schema(entry_pointer))
            edit_row(
                Row(key, entry_pointer, *schema, json, components.size() == 1 ? components[0] : effective_value, {}));
    }
}

}  // namespace kineo::viewer
