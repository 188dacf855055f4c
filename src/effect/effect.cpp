#include "kineo/effect/effect.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/name_lookup.h"
#include "effect/derivative.h"
#include "effect/nodes.h"

namespace kineo {
namespace effect {
namespace {

Result<void> check_count(size_t count, size_t limit, std::string_view item_name) {
    if (count > limit)
        return format_error(ErrorCode::limit_exceeded, "{} {} are more than the limit of {}", count, item_name, limit);
    return {};
}

Result<void> check_textures(std::span<const EffectTexture> textures) {
    for (const EffectTexture& texture : textures) {
        const Image& image = texture.image;
        if (std::ranges::count(textures, texture.name, &EffectTexture::name) > 1) {
            return format_error("texture \"{}\": another texture has that name already", texture.name);
        }
        if (!image.has_valid_size()) {
            return format_error("texture \"{}\": {} pixels do not fill {}x{}", texture.name, image.pixels.size(),
                                image.width, image.height);
        }
    }
    return {};
}

class Compiler {
public:
    Result<CompiledGraph> compile(EffectGraph graph) {
        KINEO_RETURN_IF_ERROR(
            check_count(graph.nodes.size() + graph.parameters.size(), limits::max_node_count, "nodes and parameters"));
        KINEO_RETURN_IF_ERROR(check_count(graph.textures.size(), limits::max_effect_texture_count, "textures"));
        KINEO_RETURN_IF_ERROR(check_textures(graph.textures));
        KINEO_RETURN_IF_ERROR(define_parameters(graph.parameters));
        KINEO_RETURN_IF_ERROR(define_nodes(graph, builder_, scope_));
        KINEO_RETURN_IF_ERROR(connect_outputs(graph));
        KINEO_RETURN_IF_ERROR(builder_.check_size());
        KINEO_RETURN_IF_ERROR(schedule_instructions());
        compiled_.parameters = std::move(graph.parameters);
        compiled_.textures = std::move(graph.textures);
        compiled_.surface = graph.surface;
        return std::move(compiled_);
    }

private:
    Result<void> define_parameters(std::span<const EffectParameter> parameters) {
        for (const auto& [name, defaults] : parameters) {
            const EffectValue numbers(std::vector<double>(defaults.begin(), defaults.end()));
            Result<Value> value = scope_.declare(name).and_then([&] { return scope_.resolve_value(numbers); });
            if (!value) return make_error(value.error().with_context(fmt::format("parameter \"{}\"", name)));
            for (size_t index = 0; index < defaults.size(); ++index) {
                value->components[index] =
                    builder_.add(Op::parameter, static_cast<uint32_t>(compiled_.defaults.size()));
                compiled_.defaults.push_back(defaults[index]);
            }
            scope_.define(name, std::move(*value));
        }
        return {};
    }

    Result<Value> resolve_output(std::string_view name, const EffectValue& source, std::initializer_list<size_t> widths,
                                 std::string_view expected_widths) const {
        Result<Value> value = scope_.resolve_value(source);
        if (value && !std::ranges::contains(widths, value->components.size())) {
            const std::string source_name = source.name.empty() ? "the constant" : fmt::format("\"{}\"", source.name);
            value = format_error("{} has {}; expected {}", source_name, format_number_count(value->components.size()),
                                 expected_widths);
        }
        return value.transform_error(
            [&](const Error& error) { return error.with_context(fmt::format("output \"{}\"", name)); });
    }

    Result<void> connect_outputs(const EffectGraph& graph) {
        const Result<Value> colour = resolve_output("colour", graph.colour, {1, 3, 4}, "1, 3 or 4 numbers");
        const Result<Value> alpha = resolve_output("alpha", graph.alpha, {1}, "1 number");
        const Result<Value> cutoff = resolve_output("alpha_cutoff", graph.alpha_cutoff, {1}, "1 number");
        const Result<Value> position = resolve_output("position", graph.position, {3}, "3 numbers");
        for (const Result<Value>* value : {&colour, &alpha, &cutoff, &position}) {
            if (!*value) return make_error(value->error());
        }
        const Value& rgba = *colour;
        append_results({rgba[0], rgba[1], rgba[2], (*alpha)[0] * (rgba.components.size() == 4 ? rgba[3] : 1)},
                       compiled_.colour);
        append_results(cutoff->components, compiled_.alpha_cutoff);
        append_results(position->components, compiled_.vertex);

        const std::vector<InstructionId> position_ids = compiled_.vertex.results;
        compiled_.bounds_steps = find_dependencies(builder_.get_instructions(), position_ids);
        for (const uint32_t axis : {0, 1})
            append_results(compute_derivatives(builder_, position_ids, axis), compiled_.vertex);
        return {};
    }

    void append_results(const Scalars& results, ShaderStage& stage) {
        for (const Scalar result : results) stage.results.push_back(builder_.get_id(result));
    }

    /// Divides the instructions that are needed between the CPU's frame and the shader's stages.
    Result<void> schedule_instructions() {
        const std::vector<Instruction>& instructions = compiled_.instructions = builder_.get_instructions();
        std::vector<InstructionId> shader_inputs;
        size_t shader_step_count = 0;
        for (ShaderStage* stage : {&compiled_.vertex, &compiled_.colour, &compiled_.alpha_cutoff}) {
            std::ranges::copy(stage->results, std::back_inserter(shader_inputs));
            for (const InstructionId id : find_dependencies(instructions, stage->results)) {
                if (!instructions[id].is_varying) continue;
                stage->steps.push_back(id);
                std::ranges::copy(instructions[id].get_inputs(), std::back_inserter(shader_inputs));
            }
            shader_step_count += stage->steps.size();
        }
        std::erase_if(shader_inputs, [&](InstructionId id) { return instructions[id].is_varying; });
        compiled_.frame_steps = find_dependencies(instructions, shader_inputs);

        std::ranges::sort(shader_inputs);
        std::ranges::unique_copy(shader_inputs, std::back_inserter(compiled_.uniforms));
        std::erase_if(compiled_.uniforms, [&](InstructionId id) { return instructions[id].op == Op::constant; });
        return check_count(shader_step_count, limits::max_effect_shader_operation_count, "operations in the shader")
            .and_then([&] {
                return check_count(compiled_.uniforms.size(), limits::max_effect_uniform_count, "uniform floats");
            });
    }

    Builder builder_;
    Scope scope_{builder_};
    CompiledGraph compiled_;
};

}  // namespace
}  // namespace effect

Result<Effect> Effect::create(EffectGraph graph) {
    Result<effect::CompiledGraph> compiled = effect::Compiler().compile(std::move(graph));
    if (!compiled) return make_error(compiled.error());
    return Effect(std::make_shared<const effect::CompiledGraph>(std::move(*compiled)));
}

std::span<const EffectParameter> Effect::get_parameters() const {
    return compiled_->parameters;
}

Result<ParameterRange> Effect::parameter(std::string_view name) const {
    return find_index_by_name(get_parameters(), name, "parameter", &EffectParameter::name).transform([&](size_t index) {
        ParameterRange range{.count = get_parameters()[index].defaults.size()};
        for (const EffectParameter& preceding_parameter : get_parameters().first(index))
            range.first += preceding_parameter.defaults.size();
        return range;
    });
}

std::span<const float> Effect::defaults() const {
    return compiled_->defaults;
}

std::span<const EffectTexture> Effect::get_textures() const {
    return compiled_->textures;
}

Result<size_t> Effect::find_texture(std::string_view name) const {
    return find_index_by_name(get_textures(), name, "texture", &EffectTexture::name);
}

const EffectSurface& Effect::get_surface() const {
    return compiled_->surface;
}

bool Effect::moves_vertices() const {
    return compiled_->moves_vertices();
}

bool Effect::is_animated() const {
    return std::ranges::any_of(compiled_->uniforms,
                               [&](effect::InstructionId id) { return compiled_->instructions[id].is_time_dependent; });
}

}  // namespace kineo
