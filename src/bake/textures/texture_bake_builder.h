#pragma once

#include "bake/sidecar.h"
#include "bake/textures/static_model.h"
#include "kineo/bake/textures.h"
#include "kineo/formats/exr.h"

namespace kineo::bake {

/// Gathers a texture bake's files, and names them in its sidecar.
class TextureBakeBuilder {
public:
    /// `kind` is "bones" or "vat", and `decoder_source` is the text of its shader functions.
    TextureBakeBuilder(std::string_view stem, std::string_view kind, std::string_view decoder_source,
                       glm::uvec2 texture_size);

    /// A role that is the bake's kind is left out of the file's name.
    void add_texture(const std::string& role, const formats::FloatImage& image, const formats::ExrOptions& options);
    void add_model(const StaticModel& model);
    void set_field(const std::string& key, Sidecar value) { sidecar_[key] = std::move(value); }
    void add_warning(std::string warning) { bake_.warnings.push_back(std::move(warning)); }

    /// `bounds` has a box for each of the plan's frames.
    TextureBake finish_bake(const Skeleton& skeleton, const Plan& plan, std::span<const Bounds> bounds) &&;

private:
    const std::string& add_file(OutputFile file) { return bake_.files.emplace_back(std::move(file)).name; }

    std::string prefix_;
    Sidecar sidecar_;
    TextureBake bake_;
};

/// Returns the bounding box of the deformed vertices. Throws if any is not finite.
Bounds compute_finite_bounds(const MeshDeformer& deformer, const PlannedClip& clip, uint32_t frame);

}  // namespace kineo::bake
