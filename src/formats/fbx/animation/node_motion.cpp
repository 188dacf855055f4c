#include "formats/fbx/animation/node_motion.h"

#include "formats/fbx/animation/fit_angles.h"

namespace kineo::formats::fbx {
namespace {

using DualVector = DualNumber<glm::dvec3>;

AnimatedProperty read_property(const RigNode& node, const AnimationStack* stack, std::string_view name,
                               const glm::dvec3& rest) {
    return stack != nullptr ? stack->read_property_curves(*node.object, name, rest) : AnimatedProperty(rest);
}

template <class T>
void add_dependency(const AnimatedProperty& input, Signal<T>& signal) {
    const size_t previous_curve_count = signal.curves.size();
    input.list_curves(signal.curves);
    signal.is_driven = signal.is_driven || input.is_driven();
    signal.is_cubic = signal.is_cubic && signal.curves.size() == previous_curve_count;
}

/// For a signal that is linear in `input`, so long as nothing else that it depends on varies.
template <class T>
void add_linear_dependency(const AnimatedProperty& input, Signal<T>& signal) {
    add_dependency(input, signal);
    signal.is_cubic = input.is_cubic();
}

}  // namespace

AnimatedProperty read_local_scale(const RigNode& node, const AnimationStack* stack) {
    return read_property(node, stack, "Lcl Scaling", node.scale);
}

NodeMotion::NodeMotion(const Rig& rig, const RigNode& node, const AnimationStack* stack, Budget& budget)
    : space_(rig.space),
      node_(node),
      translation_(read_property(node, stack, "Lcl Translation", node.translation)),
      angles_(read_property(node, stack, "Lcl Rotation", node.angles)),
      scale_(read_local_scale(node, stack)) {
    const auto read_factors = [&](std::span<const ScaleFactor> factors, std::vector<AnimatedScaleFactor>& output) {
        for (const auto [node_index, inverse] : factors)
            output.push_back({read_local_scale(rig.nodes[node_index], stack), inverse});
    };
    budget.consume_steps(64 * (1 + node.translation_factors.size() + node.scale_factors.size()));
    read_factors(node.translation_factors, translation_factors_);
    read_factors(node.scale_factors, scale_factors_);
}

bool NodeMotion::has_keys() const {
    return translation_.has_keys() || angles_.has_keys() || scale_.has_keys();
}

DualVector NodeMotion::apply_scale_factors(DualVector value, std::span<const AnimatedScaleFactor> factors,
                                           double seconds, Side side) {
    for (const AnimatedScaleFactor& factor : factors) {
        const DualVector scale = factor.scale.evaluate_scale(seconds, side);
        value = factor.inverse ? value / scale : value * scale;
    }
    return value;
}

glm::dquat NodeMotion::to_parent_space(const glm::dquat& angle_rotation) const {
    const glm::dquat converted = space_.convert_rotation(apply_pre_post_rotation(angle_rotation));
    return node_.parent ? converted : space_.root_rotation * converted;
}

Signal<glm::dvec3> NodeMotion::make_translation_signal() const {
    const bool has_pivots = node_.offset_after_rotation != glm::dvec3(0) || node_.scaling_pivot != glm::dvec3(0);
    const auto evaluate = [this, has_pivots](double seconds, Side side) -> DualVector {
        DualVector origin = translation_.evaluate_vector(seconds, side);
        origin.value += node_.offset_before_rotation;
        if (has_pivots) {
            const DualVector pivot_offset = DualVector{node_.offset_after_rotation} -
                                            scale_.evaluate_scale(seconds, side) * DualVector{node_.scaling_pivot};
            const DualNumber<glm::dquat> angle_rotation = angles_.evaluate_rotation(seconds, side, node_.order);
            origin = origin + rotate_vector({apply_pre_post_rotation(angle_rotation.value),
                                             apply_pre_post_rotation(angle_rotation.slope)},
                                            pivot_offset);
        }
        origin = apply_scale_factors(origin, translation_factors_, seconds, side) * DualVector{space_.position_scale};
        return node_.parent ? origin
                            : DualVector{space_.root_rotation * origin.value, space_.root_rotation * origin.slope};
    };
    Signal<glm::dvec3> signal{evaluate};
    add_linear_dependency(translation_, signal);
    if (has_pivots) {
        add_dependency(angles_, signal);
        add_dependency(scale_, signal);
    }
    for (const AnimatedScaleFactor& factor : translation_factors_) add_dependency(factor.scale, signal);
    return signal;
}

Signal<glm::dquat> NodeMotion::make_rotation_signal() const {
    Signal<glm::dquat> signal{[this](double seconds, Side side) {
        const DualNumber<glm::dquat> angle_rotation = angles_.evaluate_rotation(seconds, side, node_.order);
        return DualNumber<glm::dquat>{to_parent_space(angle_rotation.value), to_parent_space(angle_rotation.slope)};
    }};
    add_dependency(angles_, signal);
    return signal;
}

Signal<glm::dvec3> NodeMotion::make_scale_signal() const {
    Signal<glm::dvec3> signal{[this](double seconds, Side side) {
        return apply_scale_factors(scale_.evaluate_scale(seconds, side), scale_factors_, seconds, side);
    }};
    add_linear_dependency(scale_, signal);
    for (const AnimatedScaleFactor& factor : scale_factors_) add_dependency(factor.scale, signal);
    return signal;
}

source::Transform NodeMotion::evaluate_start_transform() const {
    return {make_translation_signal().evaluate(0, Side::after).value,
            make_rotation_signal().evaluate(0, Side::after).value, make_scale_signal().evaluate(0, Side::after).value};
}

source::NodeTrack NodeMotion::fit_track(double duration, double translation_tolerance, Budget& budget) const {
    const auto fit_if_driven = [&]<class T>(const Signal<T>& signal, double max_error) {
        return signal.is_driven ? fit_curve(signal, duration, max_error, budget) : source::Curve<T>();
    };
    const auto to_parent_rotation = [this](const glm::dquat& angle_rotation) {
        return to_parent_space(angle_rotation);
    };
    const Signal<glm::dquat> rotation_signal = make_rotation_signal();
    return {.translation = fit_if_driven(make_translation_signal(), translation_tolerance),
            .rotation = angles_.is_cubic() && !rotation_signal.curves.empty()
                            ? fit_angles(angles_, node_.order, to_parent_rotation, duration, budget)
                            : fit_if_driven(rotation_signal, tolerance::radians),
            .scale = fit_if_driven(make_scale_signal(), tolerance::scale)};
}

}  // namespace kineo::formats::fbx
