#include "document/data_binding.h"

#include <algorithm>
#include <numeric>

#include "document/validation.h"
#include "document/value_conversion.h"

namespace kineo::document {
namespace {

template <class T>
T& get_data(DataRef data) {
    return *static_cast<T*>(data.address);
}

size_t get_size(DataRef data) {
    return data.storage->get_size(data.address);
}

/// Returns element `index` of a container, or the value of a variant whose alternative is `index`.
DataRef get_element(DataRef data, size_t index) {
    const size_t child_index = data.storage->type == StorageType::variant ? index : 0;
    return {data.storage->get_element(data.address, index), data.storage->children[child_index]};
}

DataRef get_member(DataRef structure, const Field& field) {
    return {static_cast<char*>(structure.address) + field.offset, field.storage};
}

void decode_value(const Json& json, const Schema& schema, DataRef data);

uint8_t decode_choice(const Json& json, const Schema& schema, uint8_t default_index) {
    if (!json.is_bool()) return static_cast<uint8_t>(json.as_choice(schema.choices));
    return json.as_bool() ? std::max<uint8_t>(default_index, 1) : uint8_t{0};
}

void decode_array(const Json& json, const Schema& schema, DataRef data) {
    const bool is_list = data.storage->type == StorageType::list;
    if (is_list) data.storage->reset(data.address, json.is_array() ? json.size() : 1);
    // A bare number fills a vector. A short array leaves the last components at their defaults.
    const size_t element_count = json.is_array() ? json.size() : get_size(data);
    for (size_t index = 0; index < element_count; ++index) {
        decode_value(json.is_array() ? json.at(index) : json, *schema.element, get_element(data, index));
    }
}

void decode_map(const Json& json, const Schema& schema, DataRef data) {
    const std::vector<Json::Member> members = json.get_members();
    data.storage->reset(data.address, members.size());
    for (size_t index = 0; index < members.size(); ++index) {
        data.storage->get_key(data.address, index) = members[index].first;
        decode_value(members[index].second, *schema.element, get_element(data, index));
    }
}

void decode_structure(const Json& json, const Schema& schema, DataRef data) {
    for (const Field& field : schema.fields) {
        const bool is_shorthand = json.is_string() && field.key == schema.shorthand_key;
        if (field.storage == nullptr) continue;
        decode_value(is_shorthand ? json : json[field.key], *field.schema, get_member(data, field));
    }
}

/// `json` must be valid for `schema`, or absent.
void decode_value(const Json& json, const Schema& schema, DataRef data) {
    if (!json) return;
    switch (data.storage->type) {
        case StorageType::boolean:
            get_data<bool>(data) = json.as_bool();
            break;
        case StorageType::enumeration:
            get_data<uint8_t>(data) = decode_choice(json, schema, get_data<uint8_t>(data));
            break;
        case StorageType::int32:
            get_data<int32_t>(data) = static_cast<int32_t>(json.as_number());
            break;
        case StorageType::uint32:
            get_data<uint32_t>(data) = static_cast<uint32_t>(json.as_number());
            break;
        case StorageType::float32:
            get_data<float>(data) = static_cast<float>(json.as_number());
            break;
        case StorageType::float64:
            get_data<double>(data) = json.as_number();
            break;
        case StorageType::string:
            get_data<std::string>(data) = json.as_string();
            break;
        case StorageType::color:
            get_data<Rgba8>(data) = *parse_color(json.as_string());
            break;
        case StorageType::vector:
        case StorageType::list:
            decode_array(json, schema, data);
            break;
        case StorageType::map:
            decode_map(json, schema, data);
            break;
        case StorageType::structure:
            decode_structure(json, schema, data);
            break;
        case StorageType::optional:
            data.storage->reset(data.address, 1);
            decode_value(json, schema, get_element(data, 0));
            break;
        case StorageType::variant: {
            const size_t index = *find_alternative_index(schema, json);
            data.storage->reset(data.address, index);
            decode_value(json, *schema.alternatives[index], get_element(data, index));
            break;
        }
    }
}

Value encode_color(Rgba8 color) {
    const std::string rgb = fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
    return color.a == 255 ? rgb : fmt::format("{}{:02x}", rgb, color.a);
}

Value encode_array(DataRef data, const Schema& schema) {
    std::vector<Value> elements;
    elements.reserve(get_size(data));
    for (size_t index = 0; index < get_size(data); ++index) {
        elements.push_back(write_data(get_element(data, index), *schema.element));
    }
    const bool is_single = data.storage->type == StorageType::vector
                               ? std::ranges::adjacent_find(elements, std::not_equal_to()) == elements.end()
                               : elements.size() == 1 && elements[0].get_type() != ValueType::array;
    return schema.accepts_single_element && is_single ? std::move(elements[0]) : Value::make_array(std::move(elements));
}

Value encode_map(DataRef data, const Schema& schema) {
    std::vector<Member> members;
    members.reserve(get_size(data));
    for (size_t index = 0; index < get_size(data); ++index) {
        members.push_back(
            {data.storage->get_key(data.address, index), write_data(get_element(data, index), *schema.element)});
    }
    return Value::make_object(std::move(members));
}

Value encode_structure(DataRef data, const Schema& schema) {
    std::vector<Member> members;
    for (const Field& field : schema.fields) {
        if (field.storage == nullptr) continue;
        const DataRef member = get_member(data, field);
        Value value = field.is_required ? write_data(member, *field.schema) : write_member(member, *field.schema);
        // An optional that is set differs from an absent key even if it holds the default.
        const bool is_default = field.storage->type != StorageType::optional && value == field.default_value;
        if (!value.is_null() && !is_default) members.push_back({std::string(field.key), std::move(value)});
    }
    if (members.size() == 1 && members[0].key == schema.shorthand_key) return std::move(members[0].value);
    return Value::make_object(std::move(members));
}

/// A depth-first search for one member of a document's data.
class PathSearch {
public:
    explicit PathSearch(DataRef target) : target_(target) {}

    /// Returns whether `data` is or contains the target. `json` is the value that `data` was read from, or absent.
    bool search_value(DataRef data, const Schema& schema, const Json& json) {
        if (data == target_) {
            target_schema_ = &schema;
            return true;
        }
        switch (data.storage->type) {
            case StorageType::optional:
                return get_size(data) == 1 && search_value(get_element(data, 0), schema, json);
            case StorageType::variant:
                return search_value(get_element(data, get_size(data)), *schema.alternatives[get_size(data)], json);
            case StorageType::list:
                return search_list(data, schema, json);
            case StorageType::map:
                return search_map(data, schema, json);
            case StorageType::structure:
                return search_structure(data, schema, json);
            default:
                return false;
        }
    }

    std::string get_path() const {
        return path_.empty() ? std::string(formats::json_root_name) : path_.substr(path_.starts_with('.') ? 1 : 0);
    }
    const Schema* get_target_schema() const { return target_schema_; }

private:
    bool search_list(DataRef data, const Schema& schema, const Json& json) {
        const bool is_bare = schema.accepts_single_element && get_size(data) == 1 && !json.is_array();
        for (size_t index = 0; index < get_size(data); ++index) {
            if (!search_value(get_element(data, index), *schema.element, json.is_array() ? json.at(index) : json))
                continue;
            if (!is_bare) path_.insert(0, fmt::format("[{}]", index));
            return true;
        }
        return false;
    }

    bool search_map(DataRef data, const Schema& schema, const Json& json) {
        for (size_t index = 0; index < get_size(data); ++index) {
            if (search_member(get_element(data, index), *schema.element, json,
                              data.storage->get_key(data.address, index))) {
                return true;
            }
        }
        return false;
    }

    bool search_structure(DataRef data, const Schema& schema, const Json& json) {
        return std::ranges::any_of(schema.fields, [&](const Field& field) {
            return field.storage != nullptr && search_member(get_member(data, field), *field.schema, json, field.key);
        });
    }

    bool search_member(DataRef member, const Schema& schema, const Json& object, std::string_view key) {
        if (!search_value(member, schema, object[key])) return false;
        if (!object.is_string()) path_.insert(0, fmt::format(".{:.64}", key));
        return true;
    }

    DataRef target_;
    const Schema* target_schema_ = nullptr;
    std::string path_;
};

}  // namespace

std::vector<size_t> compute_sorted_order(std::span<const std::string* const> names) {
    std::vector<size_t> order(names.size());
    std::iota(order.begin(), order.end(), size_t{0});
    std::ranges::sort(order, {}, [&](size_t index) -> const std::string& { return *names[index]; });
    return order;
}

void read_data(const Json& json, const Schema& schema, DataRef data) {
    validate_json(json, schema);
    decode_value(json, schema, data);
}

Value write_data(DataRef data, const Schema& schema) {
    switch (data.storage->type) {
        case StorageType::boolean:
            return get_data<bool>(data);
        case StorageType::enumeration: {
            // A value without a name is written as its number, which validation reports.
            const uint8_t index = get_data<uint8_t>(data);
            return index < schema.choices.size() ? Value(schema.choices[index]) : Value(index);
        }
        case StorageType::int32:
            return get_data<int32_t>(data);
        case StorageType::uint32:
            return get_data<uint32_t>(data);
        case StorageType::float32:
            return get_data<float>(data);
        case StorageType::float64:
            return get_data<double>(data);
        case StorageType::string:
            return get_data<std::string>(data);
        case StorageType::color:
            return encode_color(get_data<Rgba8>(data));
        case StorageType::vector:
        case StorageType::list:
            return encode_array(data, schema);
        case StorageType::map:
            return encode_map(data, schema);
        case StorageType::structure:
            return encode_structure(data, schema);
        case StorageType::optional:
            return get_size(data) == 1 ? write_data(get_element(data, 0), schema) : Value();
        case StorageType::variant:
            return write_data(get_element(data, get_size(data)), *schema.alternatives[get_size(data)]);
    }
    return {};
}

Value write_member(DataRef member, const Schema& schema) {
    const StorageType type = member.storage->type;
    if ((type == StorageType::list || type == StorageType::map) && get_size(member) == 0) return {};
    Value value = write_data(member, schema);
    return type == StorageType::structure && value == Value::make_object() ? Value() : std::move(value);
}

std::string write_file_text(DataRef data, const Schema& schema) {
    const Value value = write_data(data, schema);
    check_finite(value, "");
    std::string text = value.to_text();
    const Result<void> validation =
        catch_to_result([&] { validate_json(Json(*formats::parse_strict_json(text)), schema); });
    if (!validation) throw ErrorException({validation.error().message, ErrorCode::invalid_argument});
    return text;
}

std::string ErrorLocator::find_path(DataRef member) const {
    PathSearch search(member);
    search.search_value(root_, *schema_, json_);
    return search.get_path();
}

void ErrorLocator::throw_error(DataRef member, const Error& error) const {
    throw ErrorException(error.with_context(find_path(member)));
}

void ErrorLocator::throw_unexpected(DataRef member, std::string_view expected) const {
    PathSearch search(member);
    const bool is_found = search.search_value(root_, *schema_, json_);
    const Value value = is_found ? write_member(member, *search.get_target_schema()) : Value();
    kineo::throw_error("{} is {:.100}; expected {}", search.get_path(),
                       value.is_null() ? "missing" : format_inline(value, {}), expected);
}

}  // namespace kineo::document
