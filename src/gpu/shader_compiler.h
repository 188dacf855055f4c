#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace kineo::gpu {

enum class ShaderStage : uint8_t { vertex, fragment, compute };

/// Returns the text of the file that an `#include` names. The text must outlive the compilation.
using IncludeResolver = std::function<std::string_view(std::string_view name)>;

/// Compiles GLSL to SPIR-V at run time. `defines` holds preprocessor lines that precede `text`. On failure, throws an
/// error with the log of glslang.
std::vector<uint32_t> compile_glsl(const std::string& text, ShaderStage stage, const std::string& defines = {},
                                   const IncludeResolver& resolve_include = {});

}  // namespace kineo::gpu
