#pragma once

#include "document/schema_builder.h"
#include "kineo/scene/document.h"

// The schemas that several parts of a scene share. Each `make_` function returns a new schema.
namespace kineo::scene {

using document::ObjectBuilder;
using document::Role;
using document::Schema;

/// The limit on a scene's numbers, so that the product of a few is a finite float.
inline constexpr double max_scene_number = 1e8;

Schema& make_real(std::string_view unit = {});
Schema& make_non_negative(std::string_view unit = {});
/// Returns a number that is large enough to divide by.
Schema& make_positive(std::string_view unit = {});
Schema& make_fraction();
Schema& make_uint32();
Schema& make_path();
Schema& make_color();
Schema& make_opaque_color();
/// Returns two or three numbers. A missing third keeps its default.
Schema& make_point(std::string_view unit = "m");
/// Returns two values of `component`, or one for both.
Schema& make_pair(const Schema& component);
Schema& make_positive_pair(std::string_view unit = {});

const Schema& get_box_schema();
/// Returns the schema of `ObjectDesc`.
const Schema& get_object_schema();
const Schema& get_timeline_entry_schema();
/// Returns the schema of `ModelDesc::materials`.
const Schema& build_materials_schema();

/// Adds the fields of `inputs`, which are valid only with the key `effect_key`.
void add_effect_input_fields(const EffectInputsDesc& inputs, std::string_view effect_key, ObjectBuilder& builder);

}  // namespace kineo::scene
