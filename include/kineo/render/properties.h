#pragma once

#include <cstdint>
#include <optional>

#include "kineo/core/bounds.h"
#include "kineo/skeletal/skinning.h"

namespace kineo::render {

/// Whether an object casts shadows, and from which faces.
enum class CastShadows : uint8_t {
    off,
    /// Faces that point towards the light cast shadows. If the material is two-sided, all faces do.
    on,
    /// All faces cast shadows.
    two_sided,
    /// The object casts shadows as with `on`, but is invisible to the camera.
    shadows_only,
};

/// The source of an object's diffuse ambient light.
enum class LightProbes : uint8_t {
    /// Only the sky lights the object.
    off,
    /// The scene's light probes are interpolated at the object's anchor.
    blend,
};

/// The source of an object's reflections.
enum class ReflectionProbes : uint8_t {
    /// The object reflects only the sky.
    off,
    /// The object reflects the one probe with the highest weight.
    simple,
    /// The two probes with the highest weights are blended. The sky is used only where no probe has weight.
    blend,
    /// The two probes with the highest weights are blended, and the sky takes the remaining weight.
    blend_and_sky,
};

using kineo::Blending;
using kineo::Quality;

/// How an object is drawn: the properties of Unity's Skinned Mesh Renderer, except the mesh and the materials.
struct MeshProperties {
    CastShadows cast_shadows = CastShadows::on;
    bool receive_shadows = true;

    LightProbes light_probes = LightProbes::blend;
    ReflectionProbes reflection_probes = ReflectionProbes::blend;
    /// The world-space position at which light and reflection probes are sampled. The default is the centre of the
    /// object's bounds.
    std::optional<Vec3> anchor;
    /// Whether the object is drawn into probes when they are baked. By default an object with a deforming mesh is
    /// excluded, and any other object contributes the meshes that no clip animates.
    std::optional<bool> contributes;

    Quality quality = Quality::all;
    Blending skinning = Blending::linear;

    /// A culling box in the space of `root_bone`. By default the box is computed from the pose and contains every
    /// vertex.
    std::optional<Bounds> bounds;
    /// The index of the joint that `bounds` moves with. If empty, `bounds` is in model space. It does not affect the
    /// vertices.
    std::optional<uint32_t> root_bone;
    /// If true, the object is skinned even when it and its shadow are outside the view, and `bounds` is ignored.
    bool update_when_offscreen = false;
};

}  // namespace kineo::render
