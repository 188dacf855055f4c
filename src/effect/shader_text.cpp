#include <fmt/format.h>

#include <algorithm>

#include "effect/program.h"
#include "kineo/effect/effect.h"
#include "kineo_runtime_text.h"

namespace kineo {
namespace effect {
namespace {

constexpr std::string_view component_names = "xyzw";

/// What differs between the languages. {0} is a count or an index, and {1} a texture's slot after the uniforms.
struct Dialect {
    std::string_view version_line, prelude, uniforms, texture, entry_points;
};

const Dialect glsl{
    .version_line = "#version 450\n",
    .uniforms =
        "#ifndef KINEO_BINDING\n#define KINEO_BINDING 0\n#endif\n"
        "layout(std140, binding = KINEO_BINDING) uniform KineoUniforms {{ vec4 kineo_uniforms[{0}]; }};\n",
    .texture =
        "layout(binding = KINEO_BINDING + {1}) uniform sampler2D kineo_texture_{0};\n"
        "vec4 kineo_read_{0}(vec2 uv) {{ return texture(kineo_texture_{0}, uv); }}\n"
        "vec4 kineo_read_top_{0}(vec2 uv) {{ return textureLod(kineo_texture_{0}, uv, 0.0); }}\n",
    .entry_points = text::entry_points_glsl};

const Dialect hlsl{
    .prelude = text::prelude_hlsl,
    .uniforms = "cbuffer KineoUniforms : register(b0) {{ vec4 kineo_uniforms[{0}]; }};\n",
    .texture =
        "Texture2D kineo_texture_{0} : register(t{1});\n"
        "SamplerState kineo_sampler_{0} : register(s{1});\n"
        "vec4 kineo_read_{0}(vec2 uv) {{ return kineo_texture_{0}.Sample(kineo_sampler_{0}, uv); }}\n"
        "vec4 kineo_read_top_{0}(vec2 uv) {{ return kineo_texture_{0}.SampleLevel(kineo_sampler_{0}, uv, 0.0); }}\n",
    .entry_points = text::entry_points_hlsl};

/// Names from the graph appear only in comments, without the characters that could end or continue a comment.
std::string quote_for_comment(std::string_view name) {
    std::string sanitized_name(name.substr(0, 200));
    std::ranges::replace_if(
        sanitized_name, [](unsigned char character) { return character < ' ' || character == '\\'; }, '_');
    return '"' + sanitized_name + '"';
}

std::string format_attribute_name(uint32_t index) {
    constexpr std::array<std::pair<uint32_t, std::string_view>, 5> vectors{
        {{attribute::position_per_v, "position_per_v"},
         {attribute::position_per_u, "position_per_u"},
         {attribute::normal, "normal"},
         {attribute::uv, "uv"},
         {attribute::position, "position"}}};
    const auto& [first, name] =
        *std::ranges::find_if(vectors, [&](const auto& vector) { return vector.first <= index; });
    return fmt::format("{}.{}", name, component_names[index - first]);
}

/// Where an instruction runs.
enum class ExecutionStage : uint8_t { frame, vertex, fragment };

class ShaderWriter {
public:
    ShaderWriter(const CompiledGraph& compiled, const Dialect& dialect) : compiled_(&compiled), dialect_(&dialect) {}

    std::string write(const ShaderOptions& options) {
        if (options.entry_points) text_ = dialect_->version_line;
        describe_inputs();
        describe_uniforms();
        for (const std::string_view file :
             {dialect_->prelude, text::flipbook_glsl, text::scroll_glsl, text::wave_glsl, text::graph_glsl}) {
            if (!file.empty()) write_line("\n{}", file.substr(0, file.size() - 1));
        }
        write_line("");
        text_ += fmt::format(fmt::runtime(dialect_->uniforms), compiled_->get_uniform_vector_count());
        for (size_t index = 0; index < compiled_->textures.size(); ++index) {
            text_ += fmt::format(fmt::runtime(dialect_->texture), index, index + 1);
        }
        write_line("\n#define KINEO_MOVES_VERTICES {:d}", compiled_->moves_vertices());
        write_functions();
        if (options.entry_points) {
            write_line("\n#define KINEO_TEXTURE_COUNT {}", compiled_->textures.size());
            write_line("#define KINEO_TESTS_ALPHA {:d}\n", compiled_->surface.alpha_mode == AlphaMode::test);
            text_ += dialect_->entry_points;
        }
        return std::move(text_);
    }

private:
    template <class... Args>
    void write_line(fmt::format_string<Args...> format, Args&&... args) {
        text_ += fmt::format(format, std::forward<Args>(args)...) + '\n';
    }

    void describe_inputs() {
        constexpr std::array address_mode_names{"repeat", "clamp", "mirror"};
        write_line(
            "// A Kineo effect: kineo_vertex, kineo_colour and kineo_alpha_cutoff, near the end, are its graph.\n//");
        for (size_t index = 0; const EffectTexture& texture : compiled_->textures) {
            write_line("// kineo_texture_{} is {}: {}; {} filter; u {}, v {}.", index++,
                       quote_for_comment(texture.name),
                       texture.is_colour ? "sRGB with premultiplied alpha" : "plain numbers",
                       texture.sampler.filter == Filter::point ? "point" : "linear",
                       address_mode_names[static_cast<size_t>(texture.sampler.u)],
                       address_mode_names[static_cast<size_t>(texture.sampler.v)]);
        }
        for (size_t index = 0; const EffectParameter& parameter : compiled_->parameters) {
            for (size_t component_index = 0; component_index < parameter.defaults.size(); ++component_index) {
                write_line("// parameters[{}] is {}.{}, by default {}.", index++, quote_for_comment(parameter.name),
                           component_names[component_index], parameter.defaults[component_index]);
            }
        }
    }

    void describe_uniforms() {
        write_line(
            "//\n// Each frame, upload kineo::EffectState::uniforms() to kineo_uniforms, or compute these in double:");
        for (const InstructionId id : compiled_->frame_steps) {
            if (compiled_->instructions[id].op != Op::constant)
                write_line("//   v{} = {}", id, format_expression(id, ExecutionStage::frame));
        }
        for (const InstructionId id : compiled_->uniforms)
            write_line("//   {} = v{}", format_operand(id, ExecutionStage::vertex), id);
    }

    void write_functions() {
        write_line(
            "\nKineoVertex kineo_vertex(KineoPoint rest_point) {{\n    rest_point = "
            "kineo_ensure_tangents(rest_point);");
        const ShaderStage& vertex = compiled_->vertex;
        write_steps(vertex, ExecutionStage::vertex);
        write_line("    KineoVertex vertex;\n    vertex.position = vec3({});", format_results(vertex, 0, 3));
        write_line("    vertex.normal = kineo_compute_displaced_normal(rest_point, vec3({}), vec3({}));",
                   format_results(vertex, 3, 3), format_results(vertex, 6, 3));
        write_line(
            "    return vertex;\n}}\n\n/// Linear, with straight alpha.\nvec4 kineo_colour(KineoPoint rest_point) {{");
        write_steps(compiled_->colour, ExecutionStage::fragment);
        write_line("    return vec4({});\n}}\n\nfloat kineo_alpha_cutoff(KineoPoint rest_point) {{",
                   format_results(compiled_->colour, 0, 4));
        write_steps(compiled_->alpha_cutoff, ExecutionStage::fragment);
        write_line("    return {};\n}}", format_results(compiled_->alpha_cutoff, 0, 1));
    }

    void write_steps(const ShaderStage& stage, ExecutionStage execution_stage) {
        for (const InstructionId id : stage.steps) {
            const Op op = compiled_->instructions[id].op;
            if (op == Op::attribute) continue;
            const size_t width = get_op_signature(op).width;
            write_line("    {} v{} = {};", width == 1 ? "float" : fmt::format("vec{}", width), id,
                       format_expression(id, execution_stage));
        }
    }

    std::string format_results(const ShaderStage& stage, size_t first, size_t count) const {
        std::string text;
        for (const InstructionId id : std::span(stage.results).subspan(first, count)) {
            text += (text.empty() ? "" : ", ") + format_operand(id, ExecutionStage::vertex);
        }
        return text;
    }

    std::string format_operand(InstructionId id, ExecutionStage execution_stage) const {
        const Instruction& instruction = compiled_->instructions[id];
        if (instruction.op == Op::constant) {
            if (execution_stage == ExecutionStage::frame) return fmt::format("{}", instruction.number);
            return fmt::format("{:#}", to_shader_float(instruction.number));
        }
        if (instruction.op == Op::attribute) return "rest_point." + format_attribute_name(instruction.index);
        if (instruction.is_varying || execution_stage == ExecutionStage::frame) return fmt::format("v{}", id);
        const size_t slot = std::ranges::lower_bound(compiled_->uniforms, id) - compiled_->uniforms.begin();
        return fmt::format("kineo_uniforms[{}].{}", slot / 4, component_names[slot % 4]);
    }

    std::string format_index(const Instruction& instruction, ExecutionStage execution_stage) const {
        const uint32_t index = instruction.index;
        if (instruction.op == Op::clock) return std::array{"times", "sin_time", "cos_time", "delta_time"}[index];
        if (instruction.op == Op::component) return {component_names[index]};
        if (instruction.op != Op::read && instruction.op != Op::read_cell) return std::to_string(index);
        // Mipmaps would mix a cell with its neighbours, and blur pixel art.
        const bool has_mipmaps = instruction.op == Op::read && execution_stage == ExecutionStage::fragment &&
                                 compiled_->textures[index].sampler.filter == Filter::linear;
        return fmt::format("kineo_read_{}{}", has_mipmaps ? "" : "top_", index);
    }

    std::string format_expression(InstructionId id, ExecutionStage execution_stage) const {
        const Instruction& instruction = compiled_->instructions[id];
        std::array<std::string, max_operand_count> x;
        std::ranges::transform(instruction.get_inputs(), x.begin(),
                               [&](InstructionId input) { return format_operand(input, execution_stage); });
        return fmt::format(fmt::runtime(get_op_signature(instruction.op).text), x[0], x[1], x[2], x[3], x[4], x[5],
                           x[6], x[7], format_index(instruction, execution_stage));
    }

    const CompiledGraph* compiled_;
    const Dialect* dialect_;
    std::string text_;
};

}  // namespace
}  // namespace effect

std::string Effect::shader_text(ShaderLanguage language, const ShaderOptions& options) const {
    return effect::ShaderWriter(*compiled_, language == ShaderLanguage::glsl ? effect::glsl : effect::hlsl)
        .write(options);
}

}  // namespace kineo
