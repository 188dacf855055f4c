#pragma once

#include "bake/raster/visibility_buffer.h"
#include "render/shadows/cascades.h"

namespace kineo::bake::raster {

/// The self-shadows of a posed mesh: one cascade that is fitted, biased and filtered by the renderer's code. Its texel
/// grid is fixed in model space, so static parts do not shimmer.
class ShadowMap {
public:
    /// `to_key` is the unit vector towards the light, and `min_texel_size` is in metres.
    ShadowMap(const RasterMesh& mesh, const MeshDeformer& deformer, Vec3 to_key, float min_texel_size);

    /// Returns the fraction of the light, from 0 to 1, that reaches `position` on a surface with the unit `normal`.
    float compute_visibility(Vec3 position, Vec3 normal) const;
    /// Emulates a bilinear comparison sampler. `position` is in texels, at least half a texel inside the map.
    float compare_depth(Vec2 position, float depth) const;

private:
    float get_depth(int x, int y) const { return depths_.get_hit(size_t{cascade_.size.x} * y + x).depth; }

    Vec3 to_key_;
    render::Cascade cascade_;
    glm::mat3x4 world_to_map_;
    float texel_depth_;
    VisibilityBuffer depths_;
};

}  // namespace kineo::bake::raster
