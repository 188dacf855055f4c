#include "scene/document/value_schemas.h"

namespace kineo::scene {

using document::make_array;
using document::make_number;
using document::SchemaType;

Schema& make_real(std::string_view unit) {
    return make_number(-max_scene_number, max_scene_number, unit);
}

Schema& make_non_negative(std::string_view unit) {
    return make_number(0, max_scene_number, unit);
}

Schema& make_positive(std::string_view unit) {
    return make_number(1e-6, max_scene_number, unit);
}

Schema& make_fraction() {
    return make_number(0, 1);
}

Schema& make_uint32() {
    return document::make_integer(0, UINT32_MAX);
}

Schema& make_path() {
    return document::make_string(Role::path);
}

Schema& make_color() {
    return document::make_schema({.type = SchemaType::color});
}

Schema& make_opaque_color() {
    return document::make_schema({.type = SchemaType::color, .is_opaque = true});
}

Schema& make_point(std::string_view unit) {
    return make_array(make_real(unit), 2, 3);
}

Schema& make_pair(const Schema& component) {
    return document::make_one_or_many(component, 2, 2);
}

Schema& make_positive_pair(std::string_view unit) {
    Schema& component = make_non_negative(unit);
    component.excludes_minimum = true;
    return make_pair(component);
}

const Schema& get_box_schema() {
    static const Schema& schema = []() -> const Schema& {
        const BoxDesc box;
        ObjectBuilder builder(box, "box");
        builder.add_required_field("min", box.min, make_point(), "The corner with the least coordinates.");
        builder.add_required_field("max", box.max, make_point(), "The corner with the greatest coordinates.");
        return builder.get_schema();
    }();
    return schema;
}

}  // namespace kineo::scene
