#pragma once

#include <array>
#include <vector>

#include "formats/fbx/animation/curve.h"
#include "formats/fbx/euler.h"

namespace kineo::formats::fbx {

/// How an AnimationLayer object blends with the layers below it.
struct AnimationLayer {
    enum class Blend { add, replace, mix };

    Blend blend = Blend::replace;
    /// Whether rotations compose as rotations, and scales as products, rather than per component.
    bool composes_rotation = true;
    bool multiplies_scale = true;
    /// Maya composes a layer's angles as XYZ angles, and only then applies the node's rotation order to the result.
    bool composes_as_xyz = false;
    Curve percent{100};
};

/// A property of up to three components, evaluated through all the layers that animate it. The layers belong to the
/// stack.
class AnimatedProperty {
public:
    explicit AnimatedProperty(const glm::dvec3& rest) : base_{Curve(rest.x), Curve(rest.y), Curve(rest.z)} {}
    void add_layer(const AnimationLayer& layer, std::array<Curve, 3> curves);

    /// Whether any layer gives it a value, and whether any has a key for it.
    bool is_driven() const { return is_driven_; }
    bool has_keys() const { return has_keys_; }
    /// Whether it is a plain cubic between its keys.
    bool is_cubic() const;
    /// The curves of the lowest layer, which are the only curves of a cubic property.
    const std::array<Curve, 3>& get_base_curves() const { return base_; }
    /// Appends the curves on which it depends that vary.
    void list_curves(std::vector<const Curve*>& curves) const;

    DualNumber<glm::dvec3> evaluate_vector(double seconds, Side side) const {
        return upper_layers_.empty() ? sample_curves(base_, seconds, side)
                                     : evaluate_layered_vector(seconds, side, false);
    }
    DualNumber<glm::dvec3> evaluate_scale(double seconds, Side side) const {
        return upper_layers_.empty() ? sample_curves(base_, seconds, side)
                                     : evaluate_layered_vector(seconds, side, true);
    }
    DualNumber<glm::dquat> evaluate_rotation(double seconds, Side side, const EulerOrder& order) const;

private:
    struct SamplePoint;
    struct UpperLayer {
        const AnimationLayer* layer;
        std::array<Curve, 3> curves;
    };
    static DualNumber<glm::dvec3> sample_curves(const std::array<Curve, 3>& curves, double seconds, Side side) {
        const DualNumber<double> x = curves[0].evaluate(seconds, side);
        const DualNumber<double> y = curves[1].evaluate(seconds, side);
        const DualNumber<double> z = curves[2].evaluate(seconds, side);
        return {{x.value, y.value, z.value}, {x.slope, y.slope, z.slope}};
    }
    DualNumber<glm::dvec3> evaluate_layered_vector(double seconds, Side side, bool is_scale) const;
    glm::dvec3 blend_vector_layers(const SamplePoint& sample_point, bool is_scale) const;
    glm::dquat blend_rotation_layers(const SamplePoint& sample_point, const EulerOrder& order) const;

    std::array<Curve, 3> base_;
    std::vector<UpperLayer> upper_layers_;
    bool is_driven_ = false;
    bool has_keys_ = false;
};

}  // namespace kineo::formats::fbx
