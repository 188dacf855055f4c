#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include "formats/fbx/parse/scene.h"

namespace kineo::formats::fbx {

/// From a file's units and axes to metres with +Y up, without an extra node. Every length is scaled and, for a
/// left-handed file, every x negated; then only the root nodes are rotated, so joints keep the axes they were given.
struct CoordinateConversion {
    explicit CoordinateConversion(const Properties& settings);

    /// The factor for positions and translations.
    glm::dvec3 position_scale{1};
    /// The rotation that premultiplies each root node's transform.
    glm::dquat root_rotation{1, 0, 0, 0};

    bool is_mirrored() const { return position_scale.x < 0; }
    glm::dquat convert_rotation(const glm::dquat& q) const {
        return is_mirrored() ? glm::dquat(q.w, q.x, -q.y, -q.z) : q;
    }
    glm::vec3 convert_direction(glm::vec3 d) const { return {is_mirrored() ? -d.x : d.x, d.y, d.z}; }
    glm::dmat4 convert_matrix(const glm::dmat4& m) const;
};

}  // namespace kineo::formats::fbx
