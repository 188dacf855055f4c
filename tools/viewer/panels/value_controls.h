#pragma once

#include "viewer/document/document.h"

// A control for each type of schema. Each takes the width that the caller has set, and returns the new value if the
// user has changed `value`, and otherwise null.
namespace kineo::viewer {

/// Returns whether `schema` is an array of at most four numbers.
bool is_vector(const document::Schema& schema);

Value edit_boolean(const Value& value);
/// For a number or an integer: a slider if the range is small, and otherwise a drag field.
Value edit_number(const document::Schema& schema, const Value& value);
/// `default_value` is the choice that `true` stands for, unless it is the first.
Value edit_choice(const document::Schema& schema, const Value& value, const Value& default_value);
Value edit_srgb_color(const document::Schema& schema, const Value& value);
/// Components that `value` omits come from `default_value`. If `may_be_color`, three or four components from 0 to 1
/// get a color picker too.
Value edit_vector(const document::Schema& schema, const Value& value, const Value& default_value, bool may_be_color);

}  // namespace kineo::viewer
