#include "kineo/document/json_document.h"

#include <algorithm>

#include "document/text_patch.h"
#include "document/validation.h"
#include "document/value_conversion.h"
#include "kineo/support/text.h"

namespace kineo::document {
namespace {

using Tokens = std::span<const std::string>;

/// Returns the unescaped reference tokens of `pointer`, or nothing if it is malformed.
std::optional<std::vector<std::string>> parse_pointer(std::string_view pointer) {
    if (!pointer.empty() && pointer[0] != '/') return std::nullopt;
    std::vector<std::string> tokens;
    for (size_t offset = 0; offset < pointer.size(); ++offset) {
        const std::string_view escape = pointer.substr(offset, 2);
        if (pointer[offset] == '/') {
            tokens.emplace_back();
        } else if (pointer[offset] != '~') {
            tokens.back() += pointer[offset];
        } else if (escape == "~0" || escape == "~1") {
            tokens.back() += pointer[++offset] == '0' ? '~' : '/';
        } else {
            return std::nullopt;
        }
    }
    return tokens;
}

/// Returns the index in `node.children` that `token` names.
std::optional<size_t> find_child_index(const EditNode& node, const std::string& token) {
    const size_t index =
        node.is_array()
            ? parse_number<size_t>(token).value_or(node.children.size())
            : static_cast<size_t>(std::ranges::find(node.children, token, &EditNode::key) - node.children.begin());
    return index < node.children.size() ? std::optional(index) : std::nullopt;
}

/// Returns the child of `node` that `token` names, or null. `node` may be null.
const EditNode* find_child(const EditNode* node, const std::string& token) {
    const std::optional<size_t> index = node != nullptr ? find_child_index(*node, token) : std::nullopt;
    return index ? &node->children[*index] : nullptr;
}

/// Returns the schema of the child `token` of a value with `schema`, or null. `schema` and `node` may be null.
const Schema* find_child_schema(const Schema* schema, const EditNode* node, const std::string& token) {
    if (schema == nullptr) return nullptr;
    const bool is_object = node != nullptr && node->is_object();
    const bool is_array = node != nullptr && node->is_array();
    if (schema->type == SchemaType::variant && (is_object || is_array)) {
        return find_child_schema(schema->select_alternative(node->to_value()), node, token);
    }
    for (const Schema* alternative : schema->alternatives) {
        if (const Schema* child_schema = find_child_schema(alternative, node, token)) return child_schema;
    }
    if (schema->type == SchemaType::array && !is_array && (is_object || !parse_number<size_t>(token))) {
        return schema->accepts_single_element ? find_child_schema(schema->element, node, token) : nullptr;
    }
    const Field* field = schema->find_field(token);
    return field != nullptr ? field->schema : schema->element;
}

/// Returns a form of `schema` that is a JSON object, or null. Prefers the one that `value` is a shorthand for.
const Schema* find_object_form(const Schema& schema, const Value& value) {
    if (schema.type == SchemaType::map || schema.type == SchemaType::any) return &schema;
    const Schema* selected_form = schema.select_alternative(value);
    if (selected_form != nullptr && selected_form->type == SchemaType::object) return selected_form;
    for (const Schema* alternative : schema.alternatives) {
        if (const Schema* form = find_object_form(*alternative, value)) return form;
    }
    return schema.accepts_single_element ? find_object_form(*schema.element, value) : nullptr;
}

/// Turns a scalar or null `node` into an object, expanding a shorthand string. `schema` may be null.
void convert_to_object(EditNode& node, const Schema* schema) {
    const Schema* form = schema != nullptr ? find_object_form(*schema, node.value) : nullptr;
    if (schema != nullptr && form == nullptr) {
        throw_error(ErrorCode::invalid_argument, "a parent is {}; expected an array or an object",
                    format_inline(node.value, {}));
    }
    if (form != nullptr && !form->shorthand_key.empty() && node.value.get_type() == ValueType::string) {
        node.children.push_back({.value = node.value, .key = std::string(form->shorthand_key)});
    }
    node.replaced_value = std::exchange(node.value, Value::make_object());
}

/// Turns `node` into an array with its value, unless that is null, as the only element.
void convert_to_array(EditNode& node) {
    EditNode array{.value = Value::make_array(), .replaced_value = node.to_value()};
    if (!node.value.is_null()) array.children.push_back({std::move(node.value), std::move(node.children), {}, 0});
    array.key = std::move(node.key);
    array.original_index = node.original_index;
    node = std::move(array);
}

/// Undoes `convert_to_object` or `convert_to_array` if `node` no longer holds an edit.
void revert_conversion(EditNode& node) {
    if (!node.replaced_value) return;
    const Value& replaced_value = *node.replaced_value;
    const bool is_bare_element = node.is_array() && !replaced_value.is_null();
    if (node.children.empty() && !is_bare_element) {
        node.assign_value(Value(replaced_value));
    } else if (node.children.size() == 1 && !replaced_value.is_null() &&
               node.children[0].to_value() == replaced_value) {
        EditNode child = std::move(node.children[0]);
        node = {std::move(child.value), std::move(child.children), std::move(node.key), node.original_index};
    }
}

[[noreturn]] void throw_invalid_index(const std::string& token, size_t index_count) {
    throw_error(ErrorCode::invalid_argument, "array index is \"{:.64}\"; expected an integer less than {}", token,
                index_count);
}

/// Returns the node at `tokens` below `root`, and creates it as null, with its parents, if it is absent.
EditNode& find_or_create_node(EditNode& root, const Schema& root_schema, Tokens tokens) {
    EditNode* node = &root;
    const Schema* schema = &root_schema;
    for (const std::string& token : tokens) {
        if (!node->is_array() && !node->is_object()) convert_to_object(*node, schema);
        schema = find_child_schema(schema, node, token);
        const std::optional<size_t> index = find_child_index(*node, token);
        if (!index && node->is_array()) throw_invalid_index(token, node->children.size());
        node = index ? &node->children[*index] : &node->children.emplace_back(EditNode{.key = token});
    }
    return *node;
}

/// Removes the descendant of `node` at `tokens`, and the parents that were created only to hold it.
bool remove_node(EditNode& node, Tokens tokens) {
    const std::optional<size_t> index = find_child_index(node, tokens.front());
    if (!index) return false;
    if (tokens.size() > 1 && !remove_node(node.children[*index], tokens.subspan(1))) return false;
    if (tokens.size() == 1 || (node.is_object() && node.children[*index].value.is_null())) {
        node.children.erase(node.children.begin() + static_cast<ptrdiff_t>(*index));
    }
    revert_conversion(node);
    return true;
}

void transform_node_paths(EditNode& node, const Schema* schema,
                          const std::function<std::string(const std::string&)>& transform) {
    if (schema != nullptr && schema->type == SchemaType::variant) schema = schema->select_alternative(node.to_value());
    if (schema == nullptr) return;
    const bool is_string = node.value.get_type() == ValueType::string;
    if (schema->accepts_single_element && !node.is_array())
        return transform_node_paths(node, schema->element, transform);
    if (is_string && !schema->shorthand_key.empty()) schema = schema->find_field(schema->shorthand_key)->schema;
    if (is_string && schema->role == Role::path) node.value = transform(node.value.as_string());
    for (EditNode& child : node.children) {
        transform_node_paths(child, find_child_schema(schema, &node, child.key), transform);
    }
}

}  // namespace

struct JsonDocument::State {
    const Schema* schema = nullptr;
    std::shared_ptr<const std::string> original_text;
    std::shared_ptr<const formats::JsonTree> original_tree;
    EditNode root;

    /// Calls `edit` on a copy of the root with the tokens of `pointer`, and keeps the copy if that succeeds.
    Result<void> apply_edit(std::string_view pointer, const Value& value,
                            const std::function<void(EditNode&, Tokens)>& edit) {
        return catch_to_result([&] {
            const std::optional<std::vector<std::string>> tokens = parse_pointer(pointer);
            if (!tokens) {
                throw_error(ErrorCode::invalid_argument, R"(pointer is "{}"; expected a JSON pointer such as "/a/0")",
                            pointer);
            }
            check_finite(value, pointer);
            EditNode edited_root = root;
            with_context([&] { edit(edited_root, *tokens); }, "{}", pointer);
            root = std::move(edited_root);
        });
    }
};

JsonDocument::JsonDocument(std::unique_ptr<State> state) : state_(std::move(state)) {}
JsonDocument::JsonDocument(const JsonDocument& other) : state_(std::make_unique<State>(*other.state_)) {}
JsonDocument::JsonDocument(JsonDocument&& other) noexcept = default;
JsonDocument& JsonDocument::operator=(JsonDocument&& other) noexcept = default;
JsonDocument::~JsonDocument() = default;

JsonDocument& JsonDocument::operator=(const JsonDocument& other) {
    if (this != &other) state_ = std::make_unique<State>(*other.state_);
    return *this;
}

Result<JsonDocument> JsonDocument::parse(std::string text, const Schema& schema) {
    return catch_to_result([&] {
        auto state = std::make_unique<State>(&schema, std::make_shared<const std::string>(std::move(text)));
        state->original_tree = formats::parse_strict_json(*state->original_text);
        state->root = make_edit_tree(Json(*state->original_tree));
        return JsonDocument(std::move(state));
    });
}

Value JsonDocument::get(std::string_view pointer) const {
    const std::optional<std::vector<std::string>> tokens = parse_pointer(pointer);
    if (!tokens) return {};
    const EditNode* node = &state_->root;
    for (const std::string& token : *tokens) node = find_child(node, token);
    return node != nullptr ? node->to_value() : Value();
}

Result<void> JsonDocument::set(std::string_view pointer, const Value& value) {
    return state_->apply_edit(pointer, value, [&](EditNode& root, Tokens tokens) {
        if (value.is_null() && !tokens.empty()) {
            const EditNode* parent = &root;
            for (const std::string& token : tokens.first(tokens.size() - 1)) parent = find_child(parent, token);
            if (parent == nullptr || !parent->is_array()) {
                remove_node(root, tokens);
                return;
            }
        }
        find_or_create_node(root, *state_->schema, tokens).assign_value(value);
    });
}

Result<void> JsonDocument::insert(std::string_view pointer, const Value& value) {
    return state_->apply_edit(pointer, value, [&](EditNode& root, Tokens tokens) {
        if (tokens.empty()) throw_invalid_index("", 0);
        EditNode& array = find_or_create_node(root, *state_->schema, tokens.first(tokens.size() - 1));
        if (!array.is_array()) convert_to_array(array);
        const size_t length = array.children.size();
        const size_t index = tokens.back() == "-" ? length : parse_number<size_t>(tokens.back()).value_or(length + 1);
        if (index > length) throw_invalid_index(tokens.back(), length + 1);
        array.children.emplace(array.children.begin() + static_cast<ptrdiff_t>(index))->assign_value(value);
    });
}

bool JsonDocument::remove(std::string_view pointer) {
    const std::optional<std::vector<std::string>> tokens = parse_pointer(pointer);
    return tokens && !tokens->empty() && remove_node(state_->root, *tokens);
}

void JsonDocument::transform_paths(const std::function<std::string(const std::string&)>& transform) {
    transform_node_paths(state_->root, state_->schema, transform);
}

const Schema* JsonDocument::find_schema(std::string_view pointer) const {
    const std::optional<std::vector<std::string>> tokens = parse_pointer(pointer);
    if (!tokens) return nullptr;
    const EditNode* node = &state_->root;
    const Schema* schema = state_->schema;
    for (const std::string& token : *tokens) {
        schema = find_child_schema(schema, node, token);
        node = find_child(node, token);
    }
    return schema;
}

Result<void> JsonDocument::validate() const {
    return catch_to_result([&] { validate_json(Json(*formats::parse_strict_json(to_text())), *state_->schema); });
}

bool JsonDocument::is_modified() const {
    return to_text() != get_original_text();
}

std::string JsonDocument::to_text() const {
    return patch_text(get_original_text(), Json(*state_->original_tree), state_->root);
}

const std::string& JsonDocument::get_original_text() const {
    return *state_->original_text;
}

}  // namespace kineo::document
