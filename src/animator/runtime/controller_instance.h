#pragma once

#include <algorithm>
#include <cmath>
#include <memory>

#include "animator/compile/clip_lookup.h"
#include "animator/runtime/blend_output.h"
#include "core/prefetch.h"

namespace kineo::detail {

/// The callbacks of one step. Either may be null.
struct StepCallbacks {
    const EventCallback* on_event = nullptr;
    const TransitionTraceCallback* on_trace = nullptr;
};

/// The part of an instance's state that is neither a parameter nor a layer.
struct InstanceState {
    RootMotion root_motion;
    /// False until the first step, so that entry conditions see parameters that are set after construction.
    bool has_started = false;
    bool has_consumed_triggers = false;
};

/// Clamps `value` to plus or minus `max_state_value`. NaN gives 0.
inline double sanitize_value(double value) {
    if (std::abs(value) <= max_state_value) [[likely]]
        return value;
    return std::isnan(value) ? 0 : std::clamp(value, -max_state_value, max_state_value);
}

/// Converts `value` to the parameter type `type`. Numbers are rounded to float, as thresholds are.
inline double coerce_parameter(spec::Type type, double value) {
    if (type == spec::Type::number) return static_cast<float>(sanitize_value(value));
    if (type == spec::Type::integer) return std::round(sanitize_value(value));
    return sanitize_value(value) != 0 ? 1 : 0;
}

/// One running controller, as a view into a `ControllerInstancePool`. It turns parameters and time into weighted clips,
/// events and root motion, and reads only the timing of clips. Each function that changes the state also updates
/// `output`.
class ControllerInstanceView {
public:
    /// 0 if `index` is out of range.
    double get_parameter(Index index) const { return index < program_.parameters.size() ? parameters_[index] : 0; }
    /// Returns false if `index` is out of range.
    bool set_parameter(Index index, double value) {
        if (index >= program_.parameters.size()) return false;
        parameters_[index] = coerce_parameter(program_.parameters[index].type, value);
        return true;
    }

    /// If `writes_output` is false, skips writing the weighted clips and leaves `output` unspecified.
    void advance(double seconds, const StepCallbacks& callbacks, BlendOutput& output, bool writes_output = true);
    void fade_to_clip(Index clip, double seconds, const PlayOptions& options, BlendOutput& output);
    DiscardableResult fade_to_state(StateId state, double seconds, BlendOutput& output);
    DiscardableResult seek(size_t layer, double cycles, const StepCallbacks& callbacks, BlendOutput& output);
    /// Fills `output` from the current state and parameters.
    void write_blend_output(BlendOutput& output);

    LayerStatus get_status(size_t layer) const;
    const RootMotion& get_root_motion() const { return instance_state_.root_motion; }

    /// Copies the state of another instance of the same program.
    void assign(const ControllerInstanceView& other);
    size_t get_state_size() const;
    DiscardableResult save(std::span<std::byte> out) const;

private:
    friend class LayerStep;
    friend class ControllerInstancePool;

    ControllerInstanceView(const Program& program, InstanceState& state, double* parameters, LayerState* layers,
                           FadeSources* fade_sources)
        : program_(program),
          instance_state_(state),
          parameters_(parameters),
          layers_(layers),
          fade_sources_(fade_sources) {}

    void start_if_needed(BlendOutput& output);
    void enter_layers(BlendOutput& output);
    void clear_consumed_triggers();
    void advance_in_substeps(Index layer, double seconds, const StepCallbacks& callbacks, BlendOutput& output,
                             bool writes_output);

    const Program& program_;
    InstanceState& instance_state_;
    double* parameters_;
    LayerState* layers_;
    FadeSources* fade_sources_;
};

/// The state of any number of instances of one program, as a structure of arrays.
class ControllerInstancePool {
public:
    /// Makes a pool of one instance in its initial state.
    explicit ControllerInstancePool(std::shared_ptr<const Program> program);

    const Program& get_program() const { return *program_; }
    /// Adopts the program of `other`, which differs only by added clips.
    void share_program(const ControllerInstancePool& other) { program_ = other.program_; }

    // `resolve_clip` and `restore` may replace the program with one that has added clips. That invalidates every
    // `ControllerInstanceView` and `BlendOutput::get_program`.

    /// Returns the index of `clip`, a `Clip` or a `SpriteClip`, for `ControllerInstanceView::fade_to_clip`.
    template <class AnyClip>
    Result<Index> resolve_clip(const AnyClip& clip) {
        return find_or_add_clip(clip, program_);
    }
    /// Replaces the state at `index` with a saved one, or leaves it unchanged on an error.
    Result<void> restore(size_t index, std::span<const std::byte> bytes);

    /// New instances must be assigned before they play.
    void resize(size_t count);
    ControllerInstanceView operator[](size_t index) {
        return {*program_, instance_state_[index], parameters_.data() + index * parameter_count_,
                &layers_[index * layer_count_], &fade_sources_[index * layer_count_]};
    }

    [[gnu::always_inline]] void prefetch(size_t index) const {
        prefetch_bytes(&instance_state_[index], sizeof(InstanceState));
        prefetch_bytes(&layers_[index * layer_count_], layer_count_ * sizeof(LayerState));
    }

    /// Returns the memory of all arrays except the fade sources.
    size_t get_state_bytes() const;
    size_t get_fade_source_bytes() const { return std::span(fade_sources_).size_bytes(); }

private:
    std::shared_ptr<const Program> program_;
    size_t parameter_count_;
    size_t layer_count_;
    CacheAlignedVector<InstanceState> instance_state_;
    CacheAlignedVector<double> parameters_;
    CacheAlignedVector<LayerState> layers_;
    CacheAlignedVector<FadeSources> fade_sources_;
};

}  // namespace kineo::detail
