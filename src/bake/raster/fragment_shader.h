#pragma once

#include "bake/raster/rasterizer.h"
#include "bake/raster/shadow_map.h"

namespace kineo::bake::raster {

struct ShadedFragment {
    /// Linear, with straight alpha.
    Vec4 color{0};
    /// In model space.
    Vec3 normal{0};
};

/// The CPU counterpart of shaders/mesh.frag for one image: it interpolates attributes and samples textures, and passes
/// them to the shared shader code. It borrows its constructor's arguments.
class FragmentShader {
public:
    FragmentShader(const RasterMesh& mesh, const MeshDeformer& deformer, const RasterView& view);

    ShadedFragment shade_fragment(const Fragment& fragment);

private:
    Vec3 sample_normal_map(const Fragment& fragment, Vec3 normal) const;

    const RasterMesh& mesh_;
    const MeshDeformer& deformer_;
    const RasterView& view_;
    Vec3 camera_back_;
    /// Both are set if the view has lighting.
    std::optional<glsl::LightingModel> lighting_;
    std::optional<ShadowMap> shadows_;
};

}  // namespace kineo::bake::raster
