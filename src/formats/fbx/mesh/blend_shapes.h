#pragma once

#include <vector>

#include "formats/fbx/animation/stack.h"
#include "formats/fbx/mesh/geometry.h"

namespace kineo::formats::fbx {

/// A BlendShapeChannel object: one percentage that interpolates through one or more shapes, each of which becomes a
/// morph.
struct BlendShapeChannel {
    /// A percentage, and the morph that has full weight there. The target at 0 has no morph.
    struct InBetweenTarget {
        double percent = 0;
        std::optional<uint32_t> morph;
    };

    /// The object and property that a clip animates.
    const Object* object = nullptr;
    std::string_view property;
    double rest_percent = 0;
    /// At least two, in increasing order. Outside their range, the nearest two are extrapolated.
    std::vector<InBetweenTarget> targets;
};

/// Adds the geometry's shapes to the mesh as morphs.
std::vector<BlendShapeChannel> add_morphs(Scene& scene, const Object& geometry, const CoordinateConversion& space,
                                          Geometry& target);

/// Sets the weights of the channel's morphs at rest.
void set_rest_weights(const BlendShapeChannel& channel, std::vector<double>& weights);

/// Adds a track for each of the channel's morphs, if the stack drives it. Returns whether it has keys.
bool add_tracks(const BlendShapeChannel& channel, uint32_t instance, const AnimationStack& stack, Budget& budget,
                source::Clip& clip);

}  // namespace kineo::formats::fbx
