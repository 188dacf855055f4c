#pragma once

#include "core/shader_language.h"

namespace kineo::glsl {
#include "kineo/flipbook.glsl"
#include "kineo/graph.glsl"
#include "kineo/scroll.glsl"
#include "kineo/wave.glsl"
}  // namespace kineo::glsl
