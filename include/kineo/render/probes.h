#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "kineo/core/bounds.h"
#include "kineo/core/result.h"
#include "kineo/render/properties.h"

/// Light probes and reflection probes that are baked from a scene. See docs/rendering.md.
namespace kineo::render {

/// Identifies the result of `Renderer::bake`. Ids are never reused.
enum class ProbesId : uint64_t {};

/// A regular grid of light probes that spans `box`, in world space. Along an axis with one probe, that probe is at the
/// centre.
struct ProbeGrid {
    Bounds box;
    /// The number of probes along x, y and z; at least 1 each.
    glm::uvec3 counts{2};
};

/// A point from which reflections are captured, and the region where they apply. All values are in world space.
struct ReflectionProbe {
    /// The capture position.
    Vec3 position{0};
    /// An object whose anchor is inside this box gives the probe full weight.
    Bounds box;
    /// The distance outside `box` at which the weight reaches 0, in metres; at least 0.
    float blend_distance = 1;
    /// A probe takes precedence over less important probes, and over equally important ones whose box contains its box.
    int importance = 1;
    /// If true, reflections are projected onto `box`, like the walls of a room. Otherwise they are infinitely distant.
    bool box_projection = false;
};

/// The positions of a scene's probes, in world space.
struct ProbeLayout {
    static constexpr uint32_t max_light_probe_count = 4096;
    static constexpr uint32_t max_reflection_probe_count = 16;

    /// A list or a grid of up to `max_light_probe_count` light probes.
    std::variant<std::vector<Vec3>, ProbeGrid> light;
    /// Up to `max_reflection_probe_count` reflection probes.
    std::vector<ReflectionProbe> reflection;

    /// Returns the position of each light probe. In a grid, x varies fastest, then y.
    std::vector<Vec3> compute_light_positions() const;
};

/// The quality settings of `Renderer::bake`, which correspond to Unity's Lightmap Parameters.
struct BakeSettings {
    static constexpr uint32_t max_resolution = 256;
    static constexpr uint32_t max_bounce_count = 8;

    /// The size in pixels of each cube face of a light probe, from 1 to `max_resolution`.
    uint32_t resolution = 16;
    /// The size in pixels of each cube face of a reflection probe, from 1 to `max_resolution`.
    uint32_t reflection_resolution = 128;
    /// The number of light bounces, from 1 to `max_bounce_count`. Each bounce draws every light probe once more.
    uint32_t bounces = 2;
};

/// Returns the error that `Renderer::bake` would give for `layout` and `settings`, if any. Needs no GPU.
Result<void> validate_probe_layout(const ProbeLayout& layout, const BakeSettings& settings);

/// The irradiance around a point, as second-order spherical harmonics that are convolved with the cosine lobe.
struct SphericalHarmonics {
    /// The coefficients of 1, x, y, z, xy, yz, zx, xx - yy and 3zz - 1.
    std::array<Vec4, 9> coefficients{};

    /// Returns the scene's diffuse light for the unit `normal`, in the units of `Lighting`. Alpha is the fraction of
    /// the sky that the scene occludes; the unoccluded sky is added when drawing.
    Vec4 evaluate(Vec3 normal) const;
};

/// The CPU copy of a bake, from `Renderer::baked`.
struct BakedProbes {
    ProbeLayout layout;
    /// One entry for each of `layout.compute_light_positions()`.
    std::vector<SphericalHarmonics> light;

    /// Interpolates the light probes at the world-space `point`, which is first clamped to their bounding box.
    SphericalHarmonics light_at(Vec3 point) const;
};

/// The contribution of one reflection probe.
struct ReflectionWeight {
    /// An index into `ProbeLayout::reflection`.
    uint32_t probe_index = 0;
    /// From 0 to 1.
    float weight = 0;
};

/// Returns the two entries of `probes` that an object with its anchor at `point` reflects in `mode`, with the higher
/// weight first. The sky has the remaining weight.
std::array<ReflectionWeight, 2> reflection_shares(std::span<const ReflectionProbe> probes, Vec3 point,
                                                  ReflectionProbes mode);

}  // namespace kineo::render
