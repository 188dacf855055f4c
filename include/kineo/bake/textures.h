#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kineo/bake/output.h"
#include "kineo/bake/plan.h"
#include "kineo/formats/file_resolver.h"

// Bakes that a vertex shader plays; docs/baking.md has their layouts. They need no GPU, use every core, and give
// the same bytes on every run on one machine. Each `plan` must have been made for the same character.
namespace kineo::bake {

/// The limit on the texel count of one texture. Each side is also limited to `limits::max_image_dimension`.
inline constexpr size_t max_texel_count = size_t{1} << 26;

/// The result of `bake_bones` or `bake_vat`.
struct TextureBake {
    /// The output files. The last is the sidecar, which names the others.
    std::vector<OutputFile> files;
    /// The size in texels of the textures that store the frames.
    glm::uvec2 size{0};
    /// One message for each feature of the character that the bake does not reproduce.
    std::vector<std::string> warnings;
};

/// The options of `bake_bones`.
struct BoneOptions {
    static constexpr uint32_t max_influence_count = 8;

    /// The number of strongest joints that a vertex keeps, from 1 to `max_influence_count`.
    uint32_t influences = max_influence_count;
};

/// Bakes `plan` to a bone texture: `STEM.bones.exr`, with a row of matrices for each frame; `STEM.bones.glb`, a static
/// mesh with its weights in UV sets; `STEM.bones.morphs.exr` if the clips animate morphs; decoders; and
/// `STEM.bones.json`. Fails if the plan has an effect, or the texture would exceed the size limits.
Result<TextureBake> bake_bones(const Character& character, const Plan& plan, std::string_view stem,
                               const BoneOptions& options = {}, const ProgressCallback& on_progress = {});

/// The options of `bake_vat`.
struct VatOptions {
    /// Whether offsets are 16-bit floats, as normals always are.
    bool half = false;
    /// Whether to compress the EXR files, without loss.
    bool compress = false;
};

/// Bakes `plan` to vertex animation textures: `STEM.vat.offsets.exr` and `STEM.vat.normals.exr`, with a texel for each
/// vertex in each frame; `STEM.vat.glb`, whose second UV set addresses them; decoders; and `STEM.vat.json`. Fails if
/// the textures would exceed the size limits.
Result<TextureBake> bake_vat(const Character& character, const Plan& plan, std::string_view stem,
                             const VatOptions& options = {}, const ProgressCallback& on_progress = {});

/// Returns a horizontal grid centered on the origin, for baking an effect on its own. `size` is in metres along X and
/// Z, above 0, and `divisions` is the number of cells along each.
Result<Character> make_horizontal_plane(Vec2 size, glm::uvec2 divisions);

/// The maximum position error and normal error over all vertices.
struct MaxError {
    float metres = 0;
    float normal_radians = 0;
};

/// The difference between a decoded texture bake and the runtime.
struct BakeError {
    /// The error at the times of the frames.
    MaxError at_frames;
    /// The error halfway between frames, where decoders interpolate. A higher frame rate lowers it.
    MaxError between_frames;
};

/// Reads the files of a texture bake through `read`, starting from `sidecar_name`, decodes them with the shader
/// decoders compiled as C++, and compares the result with the runtime. Checks every frame of a plan with a fixed rate.
/// Under an error bound, checks about 30 frames per second, and the step with the largest error in each clip.
Result<BakeError> measure_bake(const Character& character, const Plan& plan, std::string_view sidecar_name,
                               const formats::Neighbours& read, const ProgressCallback& on_progress = {});

}  // namespace kineo::bake
