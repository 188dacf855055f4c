#pragma once

#include <array>
#include <span>

#include "animator/compile/program.h"
#include "kineo/animator/animator.h"

// The mutable state of a layer. It has no pointers and no padding, so saved states store its bytes directly.
namespace kineo::detail {

/// The maximum magnitude of a parameter, speed or cycle count, which keeps all their products finite.
inline constexpr double max_state_value = 0x1p31;

/// The playback time of an active state, or of a clip that is played directly.
struct StateInstance {
    /// In cycles. It decreases at a negative speed.
    double position = 0;
    /// The cycles that it has played in either direction, which exit times count.
    double elapsed = 0;
    /// Used only if `is_clip` is set.
    double speed = 1;
    Index index = invalid_index;
    uint8_t is_clip = 0;
    Wrap wrap = Wrap::loop;
    /// Set until the first advance, which also reports events at the start position.
    uint16_t is_unstarted = 1;
};

/// A state or clip of an interrupted fade. It keeps playing while the next fade reduces its weight to 0.
struct FadeSource {
    StateInstance instance;
    /// At the start of the running fade.
    float weight = 0;
    /// If set, the index of the source that takes over this one's weight during the fade, which frees its slot.
    Index merge_target = invalid_index;
};

inline constexpr size_t max_fade_source_count = 12;
/// Fade sources are rarely used, so they are stored apart from the rest of a layer's state.
using FadeSources = std::array<FadeSource, max_fade_source_count>;
using FadeSourceWeights = std::array<float, max_fade_source_count>;

struct LayerState {
    StateInstance current;
    /// Plays during a fade.
    StateInstance next;
    double fade_elapsed = 0;
    /// 0 outside a fade.
    double fade_duration = 0;
    /// The id of the running transition, followed by its interruption settings.
    Index transition = invalid_index;
    spec::Interruption interruption = spec::Interruption::none;
    uint8_t is_ordered = 0;
    /// Whether the fade is from the layer's `FadeSources`. `current` then has no weight, and only offers its
    /// transitions.
    uint8_t is_interrupted = 0;
    uint8_t source_count = 0;

    bool is_fading() const { return fade_duration > 0; }
    float get_fade_fraction() const { return is_fading() ? static_cast<float>(fade_elapsed / fade_duration) : 0; }
    StateInstance& get_latest() { return is_fading() ? next : current; }
    const StateInstance& get_latest() const { return is_fading() ? next : current; }

    /// The weight of `current` when the fade has come as far as `fade_fraction`.
    float get_current_weight(float fade_fraction) const { return is_interrupted != 0 ? 0 : 1 - fade_fraction; }
    /// The weights of the first `source_count` sources at that point.
    FadeSourceWeights get_source_weights(const FadeSources& sources, float fade_fraction) const;

    /// Converts every instance of the running fade to a source of the next fade.
    void interrupt_fade(FadeSources& sources);
    /// Returns whether all indices and values are in range for `layer`.
    bool is_valid(const FadeSources& sources, const Layer& layer, const Program& program) const;
};

static_assert(sizeof(LayerState) == 2 * 32 + 24 && sizeof(FadeSource) == 32 + 8, "saved states must have no padding");

}  // namespace kineo::detail
