#include "document/edit_node.h"

#include <map>

#include "document/value_conversion.h"

namespace kineo::document {

Value EditNode::to_value() const {
    if (is_array()) {
        std::vector<Value> elements;
        elements.reserve(children.size());
        for (const EditNode& child : children) elements.push_back(child.to_value());
        return Value::make_array(std::move(elements));
    }
    std::vector<Member> members;
    members.reserve(children.size());
    for (const EditNode& child : children) members.push_back({child.key, child.to_value()});
    return is_object() ? Value::make_object(std::move(members)) : value;
}

void EditNode::assign_value(const Value& new_value) {
    if (new_value.get_type() != value.get_type()) children.clear();
    replaced_value.reset();
    if (new_value.get_type() == ValueType::array) {
        value = Value::make_array();
        children.resize(new_value.get_elements().size());
        for (size_t index = 0; EditNode& child : children) child.assign_value(new_value.get_elements()[index++]);
    } else if (new_value.get_type() == ValueType::object) {
        value = Value::make_object();
        std::vector<EditNode> old_children = std::exchange(children, {});
        std::map<std::string, EditNode*> old_children_by_key;
        for (EditNode& child : old_children) old_children_by_key.emplace(child.key, &child);
        for (const Member& member : new_value.get_members()) {
            if (member.value.is_null()) continue;
            const auto old_child = old_children_by_key.extract(member.key);
            children.push_back(old_child ? std::move(*old_child.mapped()) : EditNode{.key = member.key});
            children.back().assign_value(member.value);
        }
    } else {
        value = new_value;
    }
}

EditNode make_edit_tree(const formats::Json& json) {
    if (!json.is_array() && !json.is_object()) return {to_value(json)};
    EditNode node{json.is_array() ? Value::make_array() : Value::make_object()};
    for (const auto& [key, member] : json.get_members()) {
        if (member) node.children.emplace_back(make_edit_tree(member)).key = key;
    }
    for (size_t index = 0; json.is_array() && index < json.size(); ++index) {
        node.children.emplace_back(make_edit_tree(json.at(index))).original_index = index;
    }
    return node;
}

}  // namespace kineo::document
