#pragma once

#include <vector>

#include "kineo/render/probes.h"

namespace kineo::render {

/// A cube map of linear radiance. Alpha is the occluded fraction of the sky, and the colour is premultiplied by it.
struct ProbeCube {
    static constexpr uint32_t face_count = 6;

    /// A small part of the sphere of directions.
    struct Patch {
        Vec3 direction{0};
        float solid_angle = 0;
        Vec4 light{0};
    };

    /// Returns the rotation of the 90-degree camera that draws `face`.
    static Quat get_face_rotation(uint32_t face);

    /// Samples bilinearly within the face that `direction` intersects.
    Vec4 sample_direction(Vec3 direction) const;
    /// The texels, merged so that a face has no more than `max_resolution` a side.
    std::vector<Patch> compute_patches(uint32_t max_resolution) const;
    SphericalHarmonics project_to_harmonics() const;

    uint32_t resolution = 0;
    /// Face after face, in rows from the top.
    std::vector<Vec4> texels;
};

}  // namespace kineo::render
