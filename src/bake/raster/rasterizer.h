#pragma once

#include "bake/raster/raster_mesh.h"
#include "kineo/render/scene.h"

// Draws one character on the CPU. Most triangles in a sprite are smaller than a pixel: lavapipe shades 16 pixels for
// each of them, whereas this shades only visible samples. Materials, lighting and shadows use the renderer's code.
namespace kineo::bake::raster {

/// In model space.
struct RasterView {
    render::Camera camera;
    render::Size size;
    bool anti_aliased = true;
    /// Only the direction and the colours are used. If empty, materials are unlit.
    std::optional<render::Lighting> lighting;
    /// The size of a shadow map texel, in metres.
    float shadow_texel_size = 0;
    bool writes_normals = false;
};

struct RasterImages {
    Image colors;
    /// With `writes_normals`: `(normal + 1) / 2` in view space, with the alpha of `colors`.
    Image normals;
};

/// Draws `mesh` in the current pose of `deformer` on a transparent background.
RasterImages rasterize_mesh(const RasterMesh& mesh, const MeshDeformer& deformer, const RasterView& view);

}  // namespace kineo::bake::raster
