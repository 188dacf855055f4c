#pragma once

#include <glm/vec3.hpp>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "formats/fbx/parse/array_decoder.h"
#include "formats/fbx/parse/document.h"

namespace kineo::formats::fbx {

/// An object's named properties, with defaults from its class's template.
class Properties {
public:
    using Template = std::map<std::string_view, const Record*>;

    Properties() = default;
    explicit Properties(const Record& owner, const Template* defaults = nullptr)
        : records_(owner["Properties70"].children), defaults_(defaults) {}

    /// The property's values; empty if it is absent.
    std::span<const Value> find(std::string_view name) const;
    bool has_value(std::string_view name) const { return !find(name).empty(); }
    size_t size() const { return records_.size(); }

    double get_number(std::string_view name, double default_value = 0) const;
    int64_t get_integer(std::string_view name, int64_t default_value = 0) const;
    glm::dvec3 vector(std::string_view name, double default_value = 0) const;
    std::string_view get_text(std::string_view name) const;

private:
    std::span<const Record> records_;
    const Template* defaults_ = nullptr;
};

struct Object;

/// The other end of a connection.
struct Connection {
    const Object* object = nullptr;
    /// The receiving object's property; empty if the connection is to the whole object.
    std::string_view property;
};

struct Object {
    const Record* record = nullptr;
    /// Such as "Model" and "LimbNode".
    std::string_view type;
    std::string_view subtype;
    /// Without the class tag.
    std::string_view name;
    Properties properties;
    /// Children, curves, materials and the like are connected into the object that they belong to.
    std::vector<Connection> inputs;
    std::vector<Connection> outputs;

    const Record& operator[](std::string_view child) const { return (*record)[child]; }
};

/// A file's objects and their connections, with what every part of the reader needs to decode them.
class Scene {
public:
    explicit Scene(std::string_view file);

    Budget budget;
    Document document;
    ArrayDecoder arrays;
    Properties settings;
    bool is_from_blender;
    /// True for a file that Maya saved, or that names no application. Where tools disagree, Maya's meaning applies.
    bool has_maya_semantics;
    /// In file order.
    std::vector<Object> objects;
    std::set<std::string> warnings;

    /// The connections into `object` from objects of a type and, if given, a subtype, in file order.
    std::vector<Connection> list_inputs(const Object& object, std::string_view type, std::string_view subtype = {});
    /// The first of them, or null.
    const Object* find_input(const Object& object, std::string_view type, std::string_view subtype = {});

private:
    void read_templates();
    void read_objects();
    void read_connections();

    std::map<std::string_view, Properties::Template> templates_;
};

}  // namespace kineo::formats::fbx
