#pragma once

#include "archive/container.h"
#include "kineo/archive/write.h"

// Serializes each kind of asset to the bytes of its section.
namespace kineo::archive {

/// Omits the textures' pixels, which have sections of their own.
Result<SectionData> write_section(const Character& character);
Result<SectionData> write_section(const Flipbook& flipbook);
Result<SectionData> write_section(const spec::Controller& controller);
Result<SectionData> write_section(const EffectGraph& effect);

}  // namespace kineo::archive
