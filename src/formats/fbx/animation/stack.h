#pragma once

#include <array>
#include <map>
#include <vector>

#include "formats/fbx/animation/animated_property.h"

namespace kineo::formats::fbx {

/// An AnimationStack: one clip's span of time, its layers and what they drive.
class AnimationStack {
public:
    AnimationStack(Scene& scene, const Object& stack);

    std::string_view get_name() const { return name_; }
    const Timeline& get_timeline() const { return timeline_; }
    /// Decodes the property's curves.
    AnimatedProperty read_property_curves(const Object& target, std::string_view property,
                                          const glm::dvec3& rest) const;

private:
    struct CurveBinding {
        size_t layer;
        const Object* curve_node;
    };
    void read_time_span(const Object& stack);
    std::pair<int64_t, int64_t> compute_key_span() const;
    std::array<Curve, 3> read_curves(const Object& curve_node, const glm::dvec3& rest) const;

    Scene& scene_;
    std::string_view name_;
    Timeline timeline_;
    std::vector<AnimationLayer> layers_;
    std::map<std::pair<const Object*, std::string_view>, std::vector<CurveBinding>> bindings_;
};

}  // namespace kineo::formats::fbx
