#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "kineo/document/value.h"

/// Descriptions of JSON file formats, and an editor for their text. One `Schema` for each format drives validation,
/// reading, writing, inspectors and the generated JSON Schema.
namespace kineo::document {

enum class SchemaType : uint8_t {
    any,      ///< Any JSON value.
    boolean,  ///< `true` or `false`. A number is accepted too, and 0 is false.
    integer,  ///< An integer from `minimum` to `maximum`.
    number,   ///< A number from `minimum` to `maximum`.
    string,   ///< A string. `Schema::role` tells what it refers to.
    color,    ///< An sRGB color as "#rrggbb" or "#rrggbbaa".
    choice,   ///< One of `choices`, in any letter case.
    array,    ///< From `min_count` to `max_count` values of `element`.
    map,      ///< An object with keys of the author's choice, and values of `element`.
    object,   ///< An object with `fields`.
    variant,  ///< One of `alternatives`.
};

/// What a string, the keys of a map or the numbers of an array mean, so that an editor can offer a suitable control.
enum class Role : uint8_t {
    none,
    path,  ///< A file path, relative to the directory of the document.
    clip_name,
    joint_name,
    mesh_name,
    morph_name,
    material_name,
    object_name,
    parameter_name,
    texture_name,
    linear_color,  ///< Linear RGB or RGBA components.
};

struct Schema;
/// How a value is stored in its C++ struct. Internal to the library.
struct Storage;

/// One key of an object.
struct Field {
    std::string_view key;
    /// Complete sentences, which also tell the default if `default_value` is null.
    std::string_view description;
    /// Never null.
    const Schema* schema = nullptr;
    /// The value that an absent key stands for. Null if there is none, or if it depends on other data.
    Value default_value;
    bool is_required = false;
    /// Whether the key is accepted but has no effect on the result, like `about`. An inspector omits it.
    bool is_ignored = false;
    /// If not empty, this key is valid only if the object has `required_key` too.
    std::string_view required_key;
    /// If not empty, this key is valid only if the object lacks `conflicting_key`.
    std::string_view conflicting_key;

    /// The location of the field's member in its C++ struct, for the library's readers and writers.
    const Storage* storage = nullptr;
    size_t offset = 0;
};

/// The type and the constraints of a JSON value. Schemas are immutable, may be recursive, and live as long as the
/// program.
struct Schema {
    SchemaType type = SchemaType::any;
    Role role = Role::none;
    /// If not empty, the unique name of this schema within its format, such as "sprite".
    std::string_view name;
    /// The unit of a number, such as "m", "s", "degrees" or "pixels". Empty if it has none.
    std::string_view unit;
    /// If not empty, advice that follows the error message for a value of the wrong type or length.
    std::string_view hint;

    /// The range of a number or an integer.
    double minimum = -std::numeric_limits<double>::infinity();
    double maximum = std::numeric_limits<double>::infinity();
    bool excludes_minimum = false;
    bool excludes_maximum = false;

    /// Whether a color must have an alpha of 255.
    bool is_opaque = false;

    /// The values of a choice.
    std::vector<std::string_view> choices;
    /// Whether a choice accepts `false` for its first value, and `true` for its default or else its second value.
    bool accepts_boolean = false;

    /// The schema of each value of an array or a map.
    const Schema* element = nullptr;
    /// The range of the length of an array or a map.
    size_t min_count = 0;
    size_t max_count = std::numeric_limits<size_t>::max();
    /// Whether an array accepts one bare element. In a vector, that number is every component.
    bool accepts_single_element = false;
    /// Whether an element of an array or a map may be null, which stands for its default.
    bool accepts_null_elements = false;

    /// The keys of an object, in the order in which they are written.
    std::vector<Field> fields;
    /// If not empty, an object accepts a bare string, which stands for an object with only this key.
    std::string_view shorthand_key;
    /// If not empty, a variant selects this object only for a value that has this key.
    std::string_view discriminator_key;

    /// The forms of a variant. The first that matches a value's JSON type and `discriminator_key` applies.
    std::vector<const Schema*> alternatives;

    /// Returns the field with `key`, or null.
    const Field* find_field(std::string_view key) const;
    /// Returns the alternative of a variant that applies to `value`, or null if none does. The result is not a variant.
    /// Any other schema returns itself.
    const Schema* select_alternative(const Value& value) const;
};

/// Returns `schema` as the text of a JSON Schema (draft 7), for completion and validation in text editors.
std::string format_json_schema(const Schema& schema);

}  // namespace kineo::document
