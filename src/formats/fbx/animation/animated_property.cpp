#include "formats/fbx/animation/animated_property.h"

#include <algorithm>
#include <cmath>

namespace kineo::formats::fbx {
namespace {

/// Keeps the sign, so that a mirroring scale can be weighted.
glm::dvec3 compute_signed_power(const glm::dvec3& scale, double exponent) {
    return exponent <= 0 ? glm::dvec3(1) : glm::sign(scale) * glm::pow(glm::abs(scale), glm::dvec3(exponent));
}

glm::dvec3 blend_components(const AnimationLayer& layer, const glm::dvec3& base_value, const glm::dvec3& layer_value,
                            double weight) {
    return (layer.blend == AnimationLayer::Blend::add ? base_value : base_value * (1 - weight)) + layer_value * weight;
}

glm::dquat compose_rotations(const AnimationLayer& layer, const glm::dquat& base_value, const glm::dquat& layer_value,
                             double weight) {
    return layer.blend == AnimationLayer::Blend::add
               ? base_value * glm::slerp(glm::dquat(1, 0, 0, 0), layer_value, weight)
               : glm::slerp(base_value, layer_value, weight);
}

/// Of all XYZ angles that give `rotation`, those nearest to `reference`. In degrees.
glm::dvec3 find_nearest_xyz_angles(const glm::dquat& rotation, const glm::dvec3& reference) {
    const auto unwrap_angles = [&](const glm::dvec3& angles) {
        return angles + 360.0 * glm::round((reference - angles) / 360.0);
    };
    const glm::dvec3 principal = unwrap_angles(EulerOrder().to_degrees(rotation));
    const glm::dvec3 flipped = unwrap_angles({principal.x + 180, 180 - principal.y, principal.z + 180});
    return glm::distance(principal, reference) <= glm::distance(flipped, reference) ? principal : flipped;
}

/// `evaluate_value(time_offset)` is the value with every curve extrapolated `time_offset` seconds along its tangent.
template <class Function>
auto differentiate(const Function& evaluate_value) {
    constexpr double time_offset = 1e-7;
    const auto center = evaluate_value(0);
    const auto forward = evaluate_value(time_offset);
    const auto backward = evaluate_value(-time_offset);
    const auto difference =
        forward * get_hemisphere_sign(forward, center) - backward * get_hemisphere_sign(backward, center);
    return DualNumber<std::remove_const_t<decltype(center)>>{center, difference / (2 * time_offset)};
}

}  // namespace

/// A time, with each curve extrapolated along its tangent by `time_offset`. Unlike a later time, that never crosses a
/// key.
struct AnimatedProperty::SamplePoint {
    double seconds;
    Side side;
    double time_offset;

    glm::dvec3 evaluate_value(const std::array<Curve, 3>& curves) const {
        const DualNumber<glm::dvec3> center = sample_curves(curves, seconds, side);
        return center.value + center.slope * time_offset;
    }
    double evaluate_weight(const AnimationLayer& layer) const {
        const DualNumber<double> center = layer.percent.evaluate(seconds, side);
        return std::clamp((center.value + center.slope * time_offset) / 100, 0.0, 1.0);
    }
};

void AnimatedProperty::add_layer(const AnimationLayer& layer, std::array<Curve, 3> curves) {
    is_driven_ = true;
    has_keys_ = has_keys_ || layer.percent.has_keys() || std::ranges::any_of(curves, &Curve::has_keys);
    if (layer.blend == AnimationLayer::Blend::replace) {
        base_ = std::move(curves);
        upper_layers_.clear();
    } else {
        upper_layers_.push_back({&layer, std::move(curves)});
    }
}

bool AnimatedProperty::is_cubic() const {
    return upper_layers_.empty() && std::ranges::none_of(base_, &Curve::is_weighted);
}

void AnimatedProperty::list_curves(std::vector<const Curve*>& curves) const {
    const auto append_if_varying = [&](const Curve& curve) {
        if (curve.is_varying()) curves.push_back(&curve);
    };
    std::ranges::for_each(base_, append_if_varying);
    for (const UpperLayer& upper_layer : upper_layers_) {
        std::ranges::for_each(upper_layer.curves, append_if_varying);
        append_if_varying(upper_layer.layer->percent);
    }
}

glm::dvec3 AnimatedProperty::blend_vector_layers(const SamplePoint& sample_point, bool is_scale) const {
    glm::dvec3 result = sample_point.evaluate_value(base_);
    for (const auto& [layer, curves] : upper_layers_) {
        const double weight = sample_point.evaluate_weight(*layer);
        if (is_scale && layer->multiplies_scale) {
            if (layer->blend == AnimationLayer::Blend::mix) result = compute_signed_power(result, 1 - weight);
            result *= compute_signed_power(sample_point.evaluate_value(curves), weight);
        } else {
            result = blend_components(*layer, result, sample_point.evaluate_value(curves), weight);
        }
    }
    return result;
}

glm::dquat AnimatedProperty::blend_rotation_layers(const SamplePoint& sample_point, const EulerOrder& order) const {
    // The Euler angles are kept as long as possible, since a quaternion loses multiples of 360 degrees.
    std::optional<glm::dvec3> angles = sample_point.evaluate_value(base_);
    glm::dquat result = order.to_quaternion(*angles);
    const EulerOrder xyz;
    for (const auto& [layer, curves] : upper_layers_) {
        const double weight = sample_point.evaluate_weight(*layer);
        const glm::dvec3 layer_value = sample_point.evaluate_value(curves);
        if (layer->composes_rotation && (!layer->composes_as_xyz || order.get_axes() == xyz.get_axes())) {
            result = compose_rotations(*layer, result, order.to_quaternion(layer_value), weight);
            angles.reset();
            continue;
        }
        const glm::dvec3 base_value = angles ? *angles : order.to_degrees(result);
        angles = blend_components(*layer, base_value, layer_value, weight);
        if (layer->composes_rotation) {
            const glm::dquat composed =
                compose_rotations(*layer, xyz.to_quaternion(base_value), xyz.to_quaternion(layer_value), weight);
            angles = find_nearest_xyz_angles(composed, *angles);
        }
        result = order.to_quaternion(*angles);
    }
    return result;
}

DualNumber<glm::dvec3> AnimatedProperty::evaluate_layered_vector(double seconds, Side side, bool is_scale) const {
    return differentiate(
        [&](double time_offset) { return blend_vector_layers({seconds, side, time_offset}, is_scale); });
}

DualNumber<glm::dquat> AnimatedProperty::evaluate_rotation(double seconds, Side side, const EulerOrder& order) const {
    if (upper_layers_.empty()) return order.to_quaternion(sample_curves(base_, seconds, side));
    return differentiate(
        [&](double time_offset) { return blend_rotation_layers({seconds, side, time_offset}, order); });
}

}  // namespace kineo::formats::fbx
