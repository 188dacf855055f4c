#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "kineo/animator/controller.h"
#include "kineo/core/function_ref.h"
#include "kineo/effect/effect.h"
#include "kineo/flipbook/flipbook.h"
#include "kineo/skeletal/character.h"

namespace kineo {

/// One clip's contribution to a layer.
struct WeightedClip {
    /// An index for `Controller::get_clip_name`. Clips from outside the asset are numbered after those, in order of
    /// first use.
    uint32_t clip = 0;
    /// The clip's weight within its layer.
    float weight = 0;
    /// The time at which to sample the clip.
    double seconds = 0;
};

/// An event that a step passed. Every clip in a blend reports its own events, so use `weight` to select the dominant
/// one.
struct PassedEvent {
    const Event& event;
    uint32_t layer;
    /// The index of the clip, as in `WeightedClip::clip`. A result of `SpriteClip::with` reports the clip from which it
    /// was made.
    uint32_t clip;
    /// The clip's weight in its layer, times the layer's weight. An event of weight 0 is not reported.
    float weight;
};
/// Receives each event that a step passes.
using EventCallback = FunctionRef<void(const PassedEvent&)>;

/// The result of testing one transition in a step, for debugging.
struct TransitionTrace {
    uint32_t layer = 0;
    /// The path of the source state, or "Any State".
    std::string_view from;
    /// The path of the destination state or sub-machine, or "Exit".
    std::string_view to;
    bool fired = false;
    /// Why the transition did not fire, such as `speed is 0.05, not greater than 0.1`. Empty if it fired.
    std::string reason;
};
/// Receives the result of each transition that a step tests.
using TransitionTraceCallback = FunctionRef<void(const TransitionTrace&)>;

/// The active states of one layer and their progress.
struct LayerStatus {
    /// The state's path, or the name of a clip that was played directly. Empty before anything plays.
    std::string_view state;
    /// The destination, during a cross-fade.
    std::optional<std::string_view> next;
    /// The progress of the cross-fade, from 0 to 1.
    float fade = 0;
    /// The number of cycles that `next` has played, or that `state` has played outside a cross-fade.
    double cycles = 0;
    /// Whether the state that `cycles` describes plays once and has reached its end.
    bool finished = false;
};

/// A `Result<void>` that the compiler lets the caller ignore, for calls that fail only when they are misused.
struct DiscardableResult : Result<void> {
    DiscardableResult() = default;
    DiscardableResult(std::unexpected<Error> error) : Result<void>(std::move(error)) {}
};

/// Plays a character's or a flipbook's clips, under a controller or directly. It shares the asset's immutable data, so
/// the asset may be moved, changed or destroyed. Use an animator from one thread at a time.
///
/// It allocates when made or copied, on an error, and the first time that it plays a clip which the asset did not have.
/// A call that fails changes nothing, and a query with an index out of range gives an empty result.
class Animator {
public:
    /// Makes an animator for `character`. Without a `controller`, it holds the rest pose until a clip is played. Aborts
    /// if `controller` fails `Controller::check_compatible`.
    explicit Animator(const Character& character, const std::optional<Controller>& controller = {});
    /// Makes an animator for `flipbook`. Without a `controller`, it outputs an empty frame until a clip is played.
    /// Aborts if `controller` fails `Controller::check_compatible`.
    explicit Animator(const Flipbook& flipbook, const std::optional<Controller>& controller = {});
    /// Makes an animator that runs `controller` for its states, events, curves and root motion, and computes no pose.
    explicit Animator(const Controller& controller);
    Animator(const Animator& other);
    Animator(Animator&& other) noexcept;
    Animator& operator=(Animator other) noexcept;
    ~Animator();

    /// Switches the first layer to `clip` immediately. `clip` may be any clip of the same skeleton, such as one from
    /// another load. A clip of another skeleton is `ErrorCode::invalid_argument`.
    DiscardableResult play(const Clip& clip, const PlayOptions& options = {}) { return cross_fade(clip, 0, options); }
    /// Switches the first layer to `clip` immediately. `clip` may be any clip of the same flipbook, such as a result of
    /// `SpriteClip::with`. A clip of another flipbook is `ErrorCode::invalid_argument`.
    DiscardableResult play(const SpriteClip& clip, const PlayOptions& options = {}) {
        return cross_fade(clip, 0, options);
    }
    /// Fades the first layer from its current output to `clip` over `seconds`. The clips of an unfinished fade keep
    /// playing as they fade out. A clip of another skeleton is `ErrorCode::invalid_argument`.
    DiscardableResult cross_fade(const Clip& clip, double seconds, const PlayOptions& options = {});
    /// Fades the first layer from its current output to `clip` over `seconds`. A clip of another flipbook is
    /// `ErrorCode::invalid_argument`.
    DiscardableResult cross_fade(const SpriteClip& clip, double seconds, const PlayOptions& options = {});
    /// Fades the layer of `state` to that state over `seconds`. An out-of-range `state` is
    /// `ErrorCode::invalid_argument`.
    DiscardableResult cross_fade(StateId state, double seconds);

    /// Sets `parameter` to `value`. An integer is rounded, any nonzero value sets a bool or a trigger, and NaN counts
    /// as 0. Returns false if `parameter` is out of range.
    bool set(ParameterId parameter, double value = 1);
    /// Sets the parameter called `parameter` to `value`, or fails with `ErrorCode::not_found`. This is slower than
    /// setting by `ParameterId`, and allocates if it fails.
    Result<void> set(std::string_view parameter, double value = 1);
    /// Returns the value of `parameter`, or 0 if it is out of range.
    double get(ParameterId parameter) const;

    /// Advances by `seconds`, firing transitions. A negative step plays the current clips backwards and fires no
    /// transition. NaN counts as 0.
    void advance(double seconds);
    /// Advances by `seconds`, and calls `on_event` each time that an event is passed. `on_event` must not modify this
    /// animator.
    void advance(double seconds, EventCallback on_event);
    /// Advances by `seconds`, calls `on_event` for each event that is passed, and calls `on_trace` for each transition
    /// that could have fired. Allocates.
    void advance(double seconds, EventCallback on_event, TransitionTraceCallback on_trace);
    /// Sets the position of the state that `layer` is playing or fading to, in cycles, without events or root motion.
    /// An out-of-range `layer` is `ErrorCode::invalid_argument`.
    DiscardableResult seek(double cycles, size_t layer = 0);
    /// Sets the position of the state that `layer` is playing or fading to, in cycles, and calls `on_event` for each
    /// event between the old and new positions. An out-of-range `layer` is `ErrorCode::invalid_argument`.
    DiscardableResult seek(double cycles, size_t layer, EventCallback on_event);

    /// Returns the character's displacement in the last step, in its own space, blended over the first layer's clips.
    const RootMotion& root_motion() const;
    /// Returns the active states of `layer` and their progress.
    LayerStatus status(size_t layer = 0) const;
    /// Returns the clips that `layer` is playing. Their weights sum to 1, unless an empty state or a direct tree
    /// contributes.
    std::span<const WeightedClip> clips(size_t layer = 0) const;

    /// Returns the value of `curve`, blended with the weights of its clips. Clips without the curve contribute
    /// `default_value`.
    float curve(CurveId curve, float default_value = 0) const;
    /// Writes each curve to the parameter of `effect` with the same name, where `name.x` to `name.w` address the
    /// components of a vector. `parameters` has the layout of `Effect::defaults`. Parameters without a curve are
    /// unchanged.
    void drive(const Effect& effect, std::span<float> parameters) const;

    /// Returns the frame of the clip with the highest weight, in the last layer that has at least half the weight.
    /// Returns an empty frame if there is no flipbook.
    const SpriteFrame& sprite() const;

    /// Returns the local pose, which is computed on demand and valid until the animator next changes. Empty without a
    /// character.
    const Pose& pose();
    /// Returns the local pose for modification, such as by IK, before the matrices are requested. Edits last until the
    /// next step.
    Pose& edit_pose();
    /// Returns the joints in model space, computed on demand and valid until the animator next changes. Empty without a
    /// character.
    const ModelPose& model_pose();
    /// Returns one matrix per entry of the character's skin, computed on demand and valid until the animator next
    /// changes. Empty without a character.
    std::span<const Mat3x4> skinning_matrices();

    /// Returns the number of bytes that `save` writes, which is constant for an animator.
    size_t state_size() const;
    /// Writes the complete playback state to `out`, for rollback and save games. Fails with
    /// `ErrorCode::invalid_argument` if `out` is shorter than `state_size()`.
    DiscardableResult save(std::span<std::byte> out) const;
    /// Replaces the playback state with `bytes` from `save`. Fails, changing nothing, if `bytes` is damaged
    /// (`ErrorCode::invalid_data`), is from another controller (`invalid_argument`), or plays a clip from outside the
    /// asset that this animator has not played (`not_found`).
    Result<void> restore(std::span<const std::byte> bytes);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace kineo
