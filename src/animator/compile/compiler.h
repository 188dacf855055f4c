#pragma once

#include "animator/compile/name_table.h"
#include "core/error.h"

namespace kineo::detail {

using spec::max_spec_value;

/// Fails unless `value` is from `min` to `max`. `name` is the field of the spec.
Result<void> check_range(std::string_view name, double value, double min, double max);

/// The state that the stages of compiling a spec share.
struct Compiler {
    /// Writes the index of the parameter `name`, which must not be a trigger, to `index`.
    Result<void> resolve_number(const std::string& name, Index& index) const;
    /// Calls `resolve_number`, unless `name` is empty.
    Result<void> resolve_optional_number(const std::string& name, Index& index) const;
    /// Writes the index of the clip `name` to `index`.
    Result<void> resolve_clip(const std::string& name, Index& index);

    Program program;
    NameTable parameters{"parameter"};
    NameTable clips{"clip"};
    /// Whether an unknown clip name adds a placeholder clip of 1 second, instead of being an error.
    bool adds_placeholder_clips = false;
    Index transition_count = 0;
};

/// Fills `nodes`, `timing_nodes`, `single_clip_rate` and `is_finite` of `state`.
Result<void> compile_motion(const spec::State& state_spec, Compiler& compiler, State& state);

/// Fills the states, machines and transitions of `layer`.
Result<void> compile_machines(const spec::Machine& root, Compiler& compiler, Layer& layer);

}  // namespace kineo::detail
