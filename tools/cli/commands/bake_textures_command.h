#pragma once

#include <optional>

#include "bake_input.h"
#include "kineo/bake/textures.h"

namespace kineo::cli {

struct BakeBonesOptions {
    BakeOptions common{.plan = {.bones_only = true}};
    bake::BoneOptions bones;
};
Result<void> run_bake_bones(const BakeBonesOptions& options);

struct BakeVatOptions {
    BakeOptions common;
    bake::VatOptions vat;
    /// A graph that moves the character's vertices; empty for none.
    std::filesystem::path effect;
    /// The size, in metres, and the subdivisions of the plane that is baked when the input file is an effect.
    std::optional<Vec2> size;
    std::optional<glm::uvec2> divisions;
};
Result<void> run_bake_vat(const BakeVatOptions& options);

}  // namespace kineo::cli
