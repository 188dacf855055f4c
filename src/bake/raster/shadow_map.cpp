#include "bake/raster/shadow_map.h"

#include <algorithm>
#include <cmath>

#include "render/alpha_thresholds.h"

namespace kineo::bake::raster {
namespace {

constexpr float max_shadow_resolution = 4096;
/// Gives a filter that is 2 texels wide, and so reads 3 x 3 texels. A sprite's texels are about as large as its pixels.
constexpr float shadow_softness = 0.5f;
/// In texels: the width of that filter, so that a lookup that crosses the map's edge touches no caster.
constexpr float shadow_margin = 2;

render::Cascade fit_pose(std::span<const Vec3> positions, Vec3 to_key, float min_texel_size) {
    const Mat3x4 world_to_light = render::compute_world_to_light(to_key);
    const glm::mat3 rotation(world_to_light.to_mat4());
    Bounds box;
    for (const Vec3& position : positions) box.add(rotation * position);
    if (!std::isfinite(box.size()) || box.empty()) box = {Vec3(0), Vec3(0)};
    const float texel_size = std::max(min_texel_size, box.size() / max_shadow_resolution);
    const Vec3 margin(Vec2(shadow_margin * texel_size), 0);
    return render::fit_cascade(world_to_light, {box.min - margin, box.max + margin}, texel_size, 1);
}

}  // namespace

ShadowMap::ShadowMap(const RasterMesh& mesh, const MeshDeformer& deformer, Vec3 to_key, float min_texel_size)
    : to_key_(to_key),
      cascade_(fit_pose(deformer.get_positions(), to_key, min_texel_size)),
      world_to_map_(cascade_.world_to_tile.rows[0], cascade_.world_to_tile.rows[1], cascade_.world_to_tile.rows[2]),
      texel_depth_(cascade_.texel_size / cascade_.depth_range),
      depths_(mesh, deformer, cascade_.get_view_projection_matrix(), SampleGrid(cascade_.size, false),
              render::shadow_alpha_threshold) {}

float ShadowMap::compute_visibility(Vec3 position, Vec3 normal) const {
    glsl::ShadowModel<ShadowMap> model{*this};
    const auto lookup =
        model.compute_shadow_lookup(world_to_map_, cascade_.texel_size, texel_depth_, position, normal, to_key_);
    const Vec2 min_corner = lookup.position - 1.0f;
    const Vec2 limit = Vec2(cascade_.size) - 2.0f;
    const bool is_inside = min_corner.x >= 0 && min_corner.y >= 0 && min_corner.x < limit.x && min_corner.y < limit.y;
    if (!is_inside) return 1;

    // No tap is deeper than the lookup, so most samples are found to be fully lit without filtering.
    const glm::ivec2 first_texel(min_corner);
    float min_depth = 1;
    for (int y = 0; y < 3; ++y) {
        for (int x = 0; x < 3; ++x) min_depth = std::min(min_depth, get_depth(first_texel.x + x, first_texel.y + y));
    }
    return lookup.depth <= min_depth ? 1 : model.filter_shadow(lookup, shadow_softness);
}

float ShadowMap::compare_depth(Vec2 position, float depth) const {
    const Vec2 min_corner = position - 0.5f;
    const glm::ivec2 first_texel = glm::min(glm::ivec2(min_corner), glm::ivec2(cascade_.size) - 2);
    const Vec2 fraction = min_corner - Vec2(first_texel);
    const auto compare_row = [&](int y) {
        return glm::mix(static_cast<float>(depth <= get_depth(first_texel.x, y)),
                        static_cast<float>(depth <= get_depth(first_texel.x + 1, y)), fraction.x);
    };
    return glm::mix(compare_row(first_texel.y), compare_row(first_texel.y + 1), fraction.y);
}

}  // namespace kineo::bake::raster
