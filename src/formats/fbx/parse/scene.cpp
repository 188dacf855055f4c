#include "formats/fbx/parse/scene.h"

#include <algorithm>

namespace kineo::formats::fbx {
namespace {

/// A property's record starts with its name, type, label and flags.
constexpr size_t first_property_value = 4;

/// Binary files have "name\0\1Class" where ASCII files have "Class::name".
std::string_view strip_class_tag(std::string_view name, bool binary) {
    if (binary) return name.substr(0, name.find(std::string_view("\0\1", 2)));
    const size_t separator = name.find("::");
    return separator == std::string_view::npos ? name : name.substr(separator + 2);
}

bool is_maya_or_unnamed(const Record& header) {
    const Properties info(header["SceneInfo"]);
    std::string_view application = info.get_text("LastSaved|ApplicationName");
    if (application.empty()) application = info.get_text("Original|ApplicationName");
    return application.empty() || application.contains("Maya");
}

}  // namespace

std::span<const Value> Properties::find(std::string_view name) const {
    const auto get_values = [](const Record& record) {
        return record.values.subspan(std::min(first_property_value, record.values.size()));
    };
    // Of two with one name, the later counts.
    for (size_t index = records_.size(); index-- > 0;) {
        if (records_[index].get_text() == name) return get_values(records_[index]);
    }
    if (defaults_ == nullptr) return {};
    const auto found = defaults_->find(name);
    return found != defaults_->end() ? get_values(*found->second) : std::span<const Value>();
}

double Properties::get_number(std::string_view name, double default_value) const {
    const auto values = find(name);
    return !values.empty() && values[0].is_number() ? values[0].real : default_value;
}

int64_t Properties::get_integer(std::string_view name, int64_t default_value) const {
    const auto values = find(name);
    return !values.empty() && values[0].is_number() ? values[0].integer : default_value;
}

glm::dvec3 Properties::vector(std::string_view name, double default_value) const {
    const auto values = find(name);
    return values.size() >= 3 ? glm::dvec3(values[0].real, values[1].real, values[2].real) : glm::dvec3(default_value);
}

std::string_view Properties::get_text(std::string_view name) const {
    const auto values = find(name);
    return values.empty() ? std::string_view() : values[0].bytes;
}

Scene::Scene(std::string_view file)
    : budget(file.size()),
      document(file, budget),
      arrays(document, budget),
      settings(document.root["GlobalSettings"]),
      is_from_blender(document.root["FBXHeaderExtension"]["Creator"].get_text().starts_with("Blender")),
      has_maya_semantics(!is_from_blender && is_maya_or_unnamed(document.root["FBXHeaderExtension"])) {
    for (const char* section : {"Objects", "Connections"}) {
        if (!document.root[section]) throw_error("there is no {} section: the file may be truncated", section);
    }
    read_templates();
    read_objects();
    read_connections();
}

void Scene::read_templates() {
    for (const Record& type : document.root["Definitions"].children) {
        for (const Record& property : type["PropertyTemplate"]["Properties70"].children) {
            templates_[type.get_text()][property.get_text()] = &property;
        }
    }
}

void Scene::read_objects() {
    const auto records = document.root["Objects"].children;
    budget.consume_memory<Object>(records.size());
    objects.reserve(records.size());
    for (const Record& record : records) {
        const auto defaults = templates_.find(record.name);
        objects.push_back(
            {.record = &record,
             .type = record.name,
             .subtype = record.get_text(2),
             .name = strip_class_tag(record.get_text(1), document.binary),
             .properties = Properties(record, defaults != templates_.end() ? &defaults->second : nullptr)});
    }
}

void Scene::read_connections() {
    using Entry = std::pair<int64_t, Object*>;
    std::vector<Entry> objects_by_id;
    objects_by_id.reserve(objects.size());
    for (Object& object : objects) objects_by_id.emplace_back(object.record->get_value().integer, &object);
    std::ranges::sort(objects_by_id);
    const auto find = [&](const Value& id) -> Object* {
        const auto found = std::ranges::lower_bound(objects_by_id, id.integer, {}, &Entry::first);
        // 0 is the scene's root, which is not an object.
        return id.integer != 0 && found != objects_by_id.end() && found->first == id.integer ? found->second : nullptr;
    };

    for (const Record& connection : document.root["Connections"].children) {
        if (connection.get_text() != "OO" && connection.get_text() != "OP") continue;
        Object* from = find(connection.get_value(1));
        Object* to = find(connection.get_value(2));
        if (from == nullptr || to == nullptr) continue;
        to->inputs.push_back({from, connection.get_text(3)});
        from->outputs.push_back({to, connection.get_text(3)});
    }
}

std::vector<Connection> Scene::list_inputs(const Object& object, std::string_view type, std::string_view subtype) {
    std::vector<Connection> links;
    budget.consume_steps(object.inputs.size());
    for (const Connection& link : object.inputs) {
        const Object& from = *link.object;
        if (from.type != type || (!subtype.empty() && from.subtype != subtype)) continue;
        // The caller will search it, and any number of others may share it.
        budget.consume_steps(16 * (1 + from.record->children.size() + from.properties.size()) + from.name.size());
        links.push_back(link);
    }
    return links;
}

const Object* Scene::find_input(const Object& object, std::string_view type, std::string_view subtype) {
    const std::vector<Connection> links = list_inputs(object, type, subtype);
    return links.empty() ? nullptr : links.front().object;
}

}  // namespace kineo::formats::fbx
