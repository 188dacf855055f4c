#include <algorithm>

#include "core/precondition.h"
#include "effect/interval.h"
#include "effect/shader_functions.h"
#include "effect/texture.h"
#include "kineo/effect/effect.h"

namespace kineo {

using namespace effect;

namespace {

/// Bounds grow by this fraction of their magnitude, for a shader's rounding.
constexpr double bounds_margin = 1e-4;

/// In the order of `attribute`.
std::array<float, attribute::count> flatten_attributes(const glsl::KineoPoint& point) {
    return {point.position.x,
            point.position.y,
            point.position.z,
            point.uv.x,
            point.uv.y,
            point.normal.x,
            point.normal.y,
            point.normal.z,
            point.position_per_u.x,
            point.position_per_u.y,
            point.position_per_u.z,
            point.position_per_v.x,
            point.position_per_v.y,
            point.position_per_v.z};
}

glsl::KineoPoint to_shader_point(const EffectPoint& point) {
    return glsl::kineo_ensure_tangents(
        {point.position, point.uv, point.normal, point.position_per_u, point.position_per_v});
}

glm::dvec4 compute_time_vector(const EffectTime& time, uint32_t index) {
    return std::array<glm::dvec4, 4>{time.get_time_vector(), time.compute_sin_time(), time.compute_cos_time(),
                                     time.compute_delta_time()}[index];
}

Operands gather_operands(const Instruction& instruction, std::span<const glm::dvec4> values) {
    Operands operands{};
    std::ranges::transform(instruction.get_inputs(), operands.begin(), [&](InstructionId id) { return values[id].x; });
    return operands;
}

/// For `component` and all ops after it.
glm::dvec4 evaluate_instruction(const Instruction& instruction, std::span<const glm::dvec4> values) {
    if (instruction.op != Op::component) return evaluate_op(instruction.op, gather_operands(instruction, values));
    return glm::dvec4(values[instruction.operands[0]][static_cast<int>(instruction.index)]);
}

/// Returns the range of a clock, an attribute or a texture read.
Interval get_source_interval(const Instruction& instruction, const Bounds& rest, const UvBounds& uvs) {
    const auto index = static_cast<int>(instruction.index);
    if (instruction.op == Op::clock) {
        const auto vector = static_cast<TimeVector>(index);
        return vector == TimeVector::sin_time || vector == TimeVector::cos_time ? Interval{-1, 1} : Interval();
    }
    if (instruction.op != Op::attribute) return {0, 1};
    if (instruction.index < attribute::uv) return {rest.min[index], rest.max[index]};
    if (instruction.index >= attribute::normal) return {-1, 1};
    const int axis = index - static_cast<int>(attribute::uv);
    return {uvs.min[axis], uvs.max[axis]};
}

}  // namespace

EffectState::EffectState(Effect effect)
    : effect_(std::move(effect)),
      images_(effect_.get_textures().size()),
      uniforms_(effect_.compiled_->get_uniform_vector_count(), Vec4(0)),
      values_(effect_.compiled_->instructions.size(), glm::dvec4(0)),
      lower_bounds_(values_),
      upper_bounds_(values_) {
    for (size_t index = 0; index < images_.size(); ++index) set_texture(index, nullptr);
    update({});
}

void EffectState::set_texture(size_t index, const Image* image) {
    detail::check_precondition(index < images_.size(), "EffectState::set_texture: index is {}; expected less than {}",
                               index, images_.size());
    images_[index] = image != nullptr ? image : &effect_.get_textures()[index].image;
}

void EffectState::update(const EffectTime& time, std::span<const float> parameters) {
    const CompiledGraph& compiled = *effect_.compiled_;
    for (const InstructionId id : compiled.frame_steps) {
        const Instruction& instruction = compiled.instructions[id];
        const uint32_t index = instruction.index;
        switch (instruction.op) {
            case Op::constant:
                values_[id] = glm::dvec4(instruction.number);
                break;
            case Op::clock:
                values_[id] = compute_time_vector(time, index);
                break;
            case Op::parameter:
                values_[id] = glm::dvec4(index < parameters.size() ? parameters[index] : compiled.defaults[index]);
                break;
            case Op::texture_size:
                values_[id] = {get_texture_size(*images_[index]), 0, 0};
                break;
            default:
                values_[id] = evaluate_instruction(instruction, values_);
        }
    }
    for (size_t slot = 0; slot < compiled.uniforms.size(); ++slot) {
        // Points are evaluated from the same floats that the shader gets.
        double& value = values_[compiled.uniforms[slot]].x;
        value = uniforms_[slot / 4][static_cast<int>(slot % 4)] = to_shader_float(value);
    }
}

void EffectState::evaluate_steps(std::span<const InstructionId> steps, const EffectPoint& point) {
    const auto attributes = flatten_attributes(to_shader_point(point));
    for (const InstructionId id : steps) {
        const Instruction& instruction = effect_.compiled_->instructions[id];
        if (instruction.op == Op::attribute) {
            values_[id].x = attributes[instruction.index];
        } else if (instruction.op == Op::read || instruction.op == Op::read_cell) {
            const Operands x = gather_operands(instruction, values_);
            Vec2 uv(x[0], x[1]);
            if (instruction.op == Op::read_cell)
                uv = glsl::kineo_inside_cell({x[2], x[3], x[4], x[5]}, uv, {x[6], x[7]});
            values_[id] = read_texture(*images_[instruction.index], effect_.get_textures()[instruction.index], uv);
        } else {
            values_[id] = evaluate_instruction(instruction, values_);
        }
    }
}

float EffectState::get_result(InstructionId instruction) const {
    return to_shader_float(values_[instruction].x);
}

EffectVertex EffectState::vertex(const EffectPoint& point) {
    const ShaderStage& stage = effect_.compiled_->vertex;
    evaluate_steps(stage.steps, point);
    const auto get_vector = [&](size_t first) {
        return Vec3(get_result(stage.results[first]), get_result(stage.results[first + 1]),
                    get_result(stage.results[first + 2]));
    };
    return {get_vector(0), glsl::kineo_compute_displaced_normal(to_shader_point(point), get_vector(3), get_vector(6))};
}

Vec4 EffectState::colour(const EffectPoint& point) {
    const ShaderStage& stage = effect_.compiled_->colour;
    evaluate_steps(stage.steps, point);
    return {get_result(stage.results[0]), get_result(stage.results[1]), get_result(stage.results[2]),
            get_result(stage.results[3])};
}

bool EffectState::passes_alpha_test(const EffectPoint& point) {
    const ShaderStage& stage = effect_.compiled_->alpha_cutoff;
    const float alpha = colour(point).a;
    evaluate_steps(stage.steps, point);
    return alpha >= get_result(stage.results[0]);
}

Bounds EffectState::bounds(const Bounds& rest, const UvBounds& uvs) {
    return compute_bounds(rest, uvs, false);
}

Bounds EffectState::lasting_bounds(const Bounds& rest, const UvBounds& uvs) {
    return compute_bounds(rest, uvs, true);
}

Bounds EffectState::compute_bounds(const Bounds& rest, const UvBounds& uvs, bool is_for_all_time) {
    if (rest.empty()) return rest;
    const CompiledGraph& compiled = *effect_.compiled_;
    const auto get_interval = [&](InstructionId id, int component_index) {
        return Interval{lower_bounds_[id][component_index], upper_bounds_[id][component_index]};
    };
    const auto compute_component_interval = [&](InstructionId id, int component_index) {
        const Instruction& instruction = compiled.instructions[id];
        if (!instruction.is_varying && !(is_for_all_time && instruction.is_time_dependent))
            return Interval{values_[id][component_index], values_[id][component_index]};
        if (instruction.op < Op::component) return get_source_interval(instruction, rest, uvs);
        if (instruction.op == Op::component)
            return get_interval(instruction.operands[0], static_cast<int>(instruction.index));
        std::array<Interval, max_operand_count> operands;
        operands.fill({0, 0});
        std::ranges::transform(instruction.get_inputs(), operands.begin(),
                               [&](InstructionId input) { return get_interval(input, 0); });
        return compute_interval(instruction, operands, component_index);
    };
    for (const InstructionId id : compiled.bounds_steps) {
        for (int component_index = 0;
             component_index < static_cast<int>(get_op_signature(compiled.instructions[id].op).width);
             ++component_index) {
            const Interval range = compute_component_interval(id, component_index);
            lower_bounds_[id][component_index] = range.low;
            upper_bounds_[id][component_index] = range.high;
        }
    }

    Bounds box;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = get_interval(compiled.vertex.results[axis], 0);
        box.min[axis] = static_cast<float>(low - std::abs(low) * bounds_margin);
        box.max[axis] = static_cast<float>(high + std::abs(high) * bounds_margin);
    }
    return box;
}

}  // namespace kineo
