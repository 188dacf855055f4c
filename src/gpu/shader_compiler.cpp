#include "gpu/shader_compiler.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <array>
#include <list>

#include "support/error.h"

namespace kineo::gpu {
namespace {

class Includer : public glslang::TShader::Includer {
public:
    explicit Includer(IncludeResolver resolve_include) : resolve_include_(std::move(resolve_include)) {}

    IncludeResult* includeLocal(const char* name, const char* /*includer*/, size_t /*depth*/) override {
        if (!resolve_include_) return nullptr;
        const std::string_view text = resolve_include_(name);
        return &results_.emplace_back(name, text.data(), text.size(), nullptr);
    }
    void releaseInclude(IncludeResult* /*result*/) override {}

private:
    IncludeResolver resolve_include_;
    std::list<IncludeResult> results_;
};

}  // namespace

std::vector<uint32_t> compile_glsl(const std::string& text, ShaderStage stage, const std::string& defines,
                                   const IncludeResolver& resolve_include) {
    [[maybe_unused]] static const bool is_initialized = glslang::InitializeProcess();
    const EShLanguage glslang_stage =
        std::array{EShLangVertex, EShLangFragment, EShLangCompute}[static_cast<size_t>(stage)];
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    const char* const source = text.c_str();
    const std::string preamble = "#extension GL_GOOGLE_include_directive : require\n" + defines;
    glslang::TShader shader(glslang_stage);
    shader.setStrings(&source, 1);
    shader.setPreamble(preamble.c_str());
    shader.setEntryPoint("main");
    shader.setEnvInput(glslang::EShSourceGlsl, glslang_stage, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    glslang::TProgram program;
    program.addShader(&shader);
    Includer includer(resolve_include);
    if (!shader.parse(GetDefaultResources(), 100, false, rules, includer) || !program.link(rules)) {
        throw_error("shader compilation failed: {}{}", shader.getInfoLog(), program.getInfoLog());
    }
    std::vector<uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(glslang_stage), words);
    return words;
}

}  // namespace kineo::gpu
