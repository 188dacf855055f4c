#pragma once

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <gtest/gtest.h>

#include <array>

#include "gpu/shader_compiler.h"

namespace kineo::test {

/// Compiles HLSL without includes to SPIR-V. On failure, fails the test with the log and returns no words.
inline std::vector<uint32_t> compile_hlsl(const std::string& text, gpu::ShaderStage stage,
                                          const std::string& entry_point) {
    [[maybe_unused]] static const bool is_initialized = glslang::InitializeProcess();
    const EShLanguage glslang_stage =
        std::array{EShLangVertex, EShLangFragment, EShLangCompute}[static_cast<size_t>(stage)];
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgReadHlsl);
    const char* const source = text.c_str();
    glslang::TShader shader(glslang_stage);
    shader.setStrings(&source, 1);
    shader.setEntryPoint(entry_point.c_str());
    shader.setEnvInput(glslang::EShSourceHlsl, glslang_stage, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    glslang::TProgram program;
    program.addShader(&shader);
    std::vector<uint32_t> words;
    if (shader.parse(GetDefaultResources(), 100, false, rules) && program.link(rules)) {
        glslang::GlslangToSpv(*program.getIntermediate(glslang_stage), words);
    } else {
        ADD_FAILURE() << shader.getInfoLog() << program.getInfoLog();
    }
    return words;
}

}  // namespace kineo::test
