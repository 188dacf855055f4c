#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kineo/animator/controller.h"
#include "kineo/flipbook/clip.h"
#include "kineo/skeletal/blend.h"
#include "kineo/skeletal/clip.h"

// A compiled controller: names are resolved to indices, and trees and sub-machines are flattened to arrays.
namespace kineo::detail {

using Index = uint32_t;
inline constexpr Index invalid_index = UINT32_MAX;

/// A clip shorter than this is a single pose.
inline constexpr double min_cycle_seconds = 1e-6;

struct Condition {
    Index parameter = 0;
    spec::Test test = spec::Test::is_true;
    bool is_trigger = false;
    /// The test as the closed range from `low` to `high`, which the parameter must be inside, or else outside.
    bool passes_inside_range = true;
    double low = 0;
    double high = 0;
    double value = 0;
};

struct Transition {
    std::vector<Condition> conditions;
    std::optional<double> exit_time;
    TransitionTarget to;
    double duration = 0;
    double offset = 0;
    /// Unique in the controller.
    Index id = invalid_index;
    spec::Interruption interruption = spec::Interruption::none;
    bool duration_is_fraction = false;
    bool ordered = true;
    bool to_self = false;
};

/// A clip as a state plays it.
struct Leaf {
    Index clip = invalid_index;
    Wrap wrap = Wrap::loop;
    bool reversed = false;
    float weight = 1;
    /// The duration of one cycle at the speed of the leaf.
    double seconds = 0;
    double cycle_offset = 0;
};

/// A blend tree or a leaf. A state's nodes are in breadth-first order, so the children of each node are contiguous.
struct Node {
    spec::Blend blend = spec::Blend::none;
    bool normalize = false;
    Index first_child = 0;
    Index child_count = 0;
    Index x = invalid_index;
    Index y = invalid_index;

    /// The node's position in its parent's blend space, also in polar form, or the parameter that is its weight.
    Vec2 position{0};
    float length = 0;
    float angle = 0;
    Index weight = invalid_index;
    Leaf leaf;
};

struct State {
    std::vector<Node> nodes;
    std::vector<Transition> transitions;
    /// For a state that is one clip with no timing motion, cycles per second at a speed of 1. Otherwise 0.
    double single_clip_rate = 0;
    double speed = 1;
    double cycle_offset = 0;
    Index speed_parameter = invalid_index;
    Index time_parameter = invalid_index;
    /// Whether all clips of the state play once.
    bool is_finite = false;
    std::string path;
    /// If not empty, the tree that gives the length of a cycle in place of `nodes`.
    std::vector<Node> timing_nodes;
};

struct Machine {
    std::string path;
    Index parent = 0;
    std::vector<Transition> entries;
    TransitionTarget initial;
    std::vector<Transition> exits;
};

struct Layer {
    std::vector<State> states;
    /// The first is the root machine.
    std::vector<Machine> machines;
    std::vector<Transition> any_state;
    float weight = 1;
    Index weight_parameter = invalid_index;
    bool additive = false;
    bool is_masked = false;
    bool animated_only = false;
    /// The maximum node count of the layer's states; at least 1.
    size_t max_node_count = 1;
    /// With a character, for a masked layer.
    std::optional<Mask> mask;
    std::string name;
};

struct BoundCurve {
    Index curve = 0;
    std::vector<spec::Curve::Key> keys;
};

struct BoundClip {
    /// At most one of `skeletal` and `sprite` is set. A clip that does not match its asset has neither.
    std::optional<Clip> skeletal;
    ClipTiming timing;
    std::optional<SpriteClip> sprite;
    std::vector<BoundCurve> curves;
    /// With a character, for a clip of an additive layer.
    std::shared_ptr<const Pose> reference;
    double reference_seconds = 0;
    std::string name;

    /// For a clip that was added after compiling, a nonzero value that identifies it in a saved state.
    uint64_t saved_key = 0;
    /// For an added clip that plays the keys of another with a different playback mode, the index of that clip.
    Index base_clip_index = invalid_index;
};

struct Program {
    std::vector<spec::Parameter> parameters;
    std::vector<Layer> layers;
    /// The asset's own, then those that only the spec has, then those that were added after compiling.
    std::vector<BoundClip> clips;
    size_t asset_clip_count = 0;
    std::vector<std::string> curves;
    /// Pairs of a morph and the curve that drives it.
    std::vector<std::pair<Index, Index>> morph_curves;

    /// The maximum node count of any state; at least 1.
    size_t max_node_count = 1;
    /// Distinguishes saved states of this controller from those of others.
    uint64_t fingerprint = 0;

    /// With a character, its rest pose, which identifies the skeleton.
    std::shared_ptr<const Pose> rest_pose;
    /// With a flipbook, its frames, of which the last is the empty one.
    SharedArray<SpriteFrame> frames;
    /// The spec from which it was compiled; null without a controller.
    std::shared_ptr<const spec::Controller> source_spec;
    /// In a copy that has added clips, the original. Names that were returned to the caller point into it.
    std::shared_ptr<const Program> original;
};

/// The clips of an asset, for `compile`.
std::vector<BoundClip> bind_clips(const Character& character);
std::vector<BoundClip> bind_clips(const Flipbook& flipbook);

BoundClip bind_sprite_clip(const SpriteClip& clip);
/// Binds sprite clip `index` with another playback, keeping the events and curves that the controller gives it.
BoundClip bind_sprite_variant(const Program& program, Index index, const SpritePlayback& playback);

/// A clip that is neither in `asset_clips` nor described by `spec` is an error, or lasts 1 second if there is no asset.
Result<Program> compile(const spec::Controller& spec, std::optional<std::vector<BoundClip>> asset_clips);

/// Compiles against the character's clips, and adds what only a character has: masks, reference poses and morphs'
/// curves.
Result<Program> compile(const spec::Controller& spec, const Character& character);

/// Returns a program of one layer with no states, on which `clips` can be played directly.
Program make_stateless_program(std::vector<BoundClip> clips);

}  // namespace kineo::detail
