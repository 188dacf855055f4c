#include "kineo/animator/animator.h"

#include <algorithm>

#include "animator/runtime/controller_instance.h"
#include "animator/runtime/curves.h"
#include "animator/runtime/pose_evaluator.h"
#include "animator/runtime/sprite_selection.h"
#include "core/name_lookup.h"

namespace kineo {
namespace {

using detail::Index;

/// The last stage of the pose pipeline whose result is up to date.
enum class CacheStage : uint8_t { none, pose, model_pose, matrices };

/// Copies of the character's skeleton and skin, which share its data, and the buffers to pose them in.
struct PoseBuffers {
    PoseBuffers(const Character& character, const detail::BlendOutput& output)
        : skeleton(character.skeleton),
          skin(character.skin),
          queue(output, 1),
          evaluator(skeleton, output.get_program()) {}

    Skeleton skeleton;
    Skin skin;
    detail::SampleQueue queue;
    detail::PoseEvaluator evaluator;
};

/// Returns whether the curve named `curve` drives `component` of the effect parameter named `parameter`.
bool is_curve_for_component(std::string_view curve, std::string_view parameter, size_t component,
                            size_t component_count) {
    if (!curve.starts_with(parameter)) return false;
    const std::string_view suffix = curve.substr(parameter.size());
    return component_count == 1 ? suffix.empty()
                                : suffix.size() == 2 && suffix[0] == '.' && suffix[1] == "xyzw"[component];
}

}  // namespace

struct Animator::State {
    explicit State(std::shared_ptr<const detail::Program> program)
        : instances(std::move(program)), output(instances.get_program()) {
        get_instance().write_blend_output(output);
    }

    detail::ControllerInstanceView get_instance() { return instances[0]; }
    /// Returns the instance, and invalidates the cached pose.
    detail::ControllerInstanceView get_instance_for_update() {
        valid_stage = CacheStage::none;
        return get_instance();
    }

    template <class AnyClip>
    DiscardableResult fade_to_clip(const AnyClip& clip, double seconds, const PlayOptions& options) {
        const Result<Index> index = instances.resolve_clip(clip);
        if (!index) return make_error(index.error());
        output.set_program(instances.get_program());
        get_instance_for_update().fade_to_clip(*index, seconds, options, output);
        return {};
    }

    detail::ControllerInstancePool instances;
    detail::BlendOutput output;
    std::optional<PoseBuffers> pose_buffers;
    // These are empty without a character.
    Pose pose;
    ModelPose model;
    std::vector<Mat3x4> matrices;
    CacheStage valid_stage = CacheStage::none;
};

Animator::Animator(const Controller& controller) : state_(std::make_unique<State>(controller.program_)) {}

Animator::Animator(const Character& character, const std::optional<Controller>& controller)
    : Animator(Controller(detail::get_asset_program(character, controller ? controller->program_ : nullptr))) {
    state_->pose_buffers.emplace(character, state_->output);
    state_->pose = Pose(character.skeleton);
    state_->model = ModelPose(character.skeleton);
    state_->matrices.resize(character.skin.size());
}

Animator::Animator(const Flipbook& flipbook, const std::optional<Controller>& controller)
    : Animator(Controller(detail::get_asset_program(flipbook, controller ? controller->program_ : nullptr))) {}

Animator::Animator(const Animator& other) : state_(std::make_unique<State>(*other.state_)) {}
Animator::Animator(Animator&& other) noexcept = default;
Animator::~Animator() = default;

Animator& Animator::operator=(Animator other) noexcept {
    state_ = std::move(other.state_);
    return *this;
}

DiscardableResult Animator::cross_fade(const Clip& clip, double seconds, const PlayOptions& options) {
    return state_->fade_to_clip(clip, seconds, options);
}

DiscardableResult Animator::cross_fade(const SpriteClip& clip, double seconds, const PlayOptions& options) {
    return state_->fade_to_clip(clip, seconds, options);
}

DiscardableResult Animator::cross_fade(StateId state, double seconds) {
    return state_->get_instance_for_update().fade_to_state(state, seconds, state_->output);
}

bool Animator::set(ParameterId parameter, double value) {
    return state_->get_instance().set_parameter(static_cast<Index>(parameter), value);
}

Result<void> Animator::set(std::string_view parameter, double value) {
    const Result<size_t> match =
        find_index_by_name(state_->output.get_program().parameters, parameter, "parameter", &spec::Parameter::name);
    if (!match) return make_error(match.error());
    set(static_cast<ParameterId>(*match), value);
    return {};
}

double Animator::get(ParameterId parameter) const {
    return state_->get_instance().get_parameter(static_cast<Index>(parameter));
}

void Animator::advance(double seconds) {
    state_->get_instance_for_update().advance(seconds, {}, state_->output);
}

void Animator::advance(double seconds, EventCallback on_event) {
    state_->get_instance_for_update().advance(seconds, {&on_event}, state_->output);
}

void Animator::advance(double seconds, EventCallback on_event, TransitionTraceCallback on_trace) {
    state_->get_instance_for_update().advance(seconds, {&on_event, &on_trace}, state_->output);
}

DiscardableResult Animator::seek(double cycles, size_t layer) {
    return state_->get_instance_for_update().seek(layer, cycles, {}, state_->output);
}

DiscardableResult Animator::seek(double cycles, size_t layer, EventCallback on_event) {
    return state_->get_instance_for_update().seek(layer, cycles, {&on_event}, state_->output);
}

const RootMotion& Animator::root_motion() const {
    return state_->get_instance().get_root_motion();
}

LayerStatus Animator::status(size_t layer) const {
    return state_->get_instance().get_status(layer);
}

std::span<const WeightedClip> Animator::clips(size_t layer) const {
    if (layer >= state_->output.get_program().layers.size()) return {};
    return state_->output.get_clips(layer);
}

float Animator::curve(CurveId curve, float default_value) const {
    return detail::evaluate_curve(state_->output, static_cast<Index>(curve), default_value);
}

void Animator::drive(const Effect& effect, std::span<float> parameters) const {
    const std::vector<std::string>& curves = state_->output.get_program().curves;
    for (const EffectParameter& parameter : effect.get_parameters()) {
        const auto [first, count] = *effect.parameter(parameter.name);
        for (size_t component = 0; component < count && first + component < parameters.size(); ++component) {
            const auto match = std::ranges::find_if(curves, [&, component_count = count](const std::string& name) {
                return is_curve_for_component(name, parameter.name, component, component_count);
            });
            if (match == curves.end()) continue;
            parameters[first + component] =
                curve(static_cast<CurveId>(match - curves.begin()), effect.defaults()[first + component]);
        }
    }
}

const SpriteFrame& Animator::sprite() const {
    return detail::select_sprite_frame(state_->output);
}

const Pose& Animator::pose() {
    if (state_->valid_stage < CacheStage::pose && state_->pose_buffers) {
        state_->pose_buffers->evaluator.evaluate_single(state_->output, state_->pose_buffers->queue, state_->pose);
        state_->valid_stage = CacheStage::pose;
    }
    return state_->pose;
}

Pose& Animator::edit_pose() {
    pose();
    state_->valid_stage = CacheStage::pose;
    return state_->pose;
}

const ModelPose& Animator::model_pose() {
    if (state_->valid_stage < CacheStage::model_pose && state_->pose_buffers) {
        to_model_space(state_->pose_buffers->skeleton, pose(), state_->model);
        state_->valid_stage = CacheStage::model_pose;
    }
    return state_->model;
}

std::span<const Mat3x4> Animator::skinning_matrices() {
    if (state_->valid_stage < CacheStage::matrices && state_->pose_buffers) {
        to_skinning(state_->pose_buffers->skin, model_pose(), state_->matrices);
        state_->valid_stage = CacheStage::matrices;
    }
    return state_->matrices;
}

size_t Animator::state_size() const {
    return state_->get_instance().get_state_size();
}

DiscardableResult Animator::save(std::span<std::byte> out) const {
    return state_->get_instance().save(out);
}

Result<void> Animator::restore(std::span<const std::byte> bytes) {
    return state_->instances.restore(0, bytes).transform([&] {
        state_->output.set_program(state_->instances.get_program());
        state_->get_instance_for_update().write_blend_output(state_->output);
    });
}

}  // namespace kineo
