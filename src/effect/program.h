#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "kineo/effect/graph.h"

/// A graph compiles to a list of scalar instructions, each of which reads only earlier ones. Evaluation,
/// bounds, normals and shader text are then one loop each.
namespace kineo::effect {

/// The index of an instruction in the list.
using InstructionId = uint32_t;

/// `get_op_signature` gives the operand count of each. A cell takes four operands, and so does a wave.
enum class Op : uint8_t {
    // What these read is chosen by the instruction's index.
    constant,
    clock,
    parameter,
    texture_size,
    attribute,
    read,
    read_cell,
    component,

    add,
    subtract,
    multiply,
    divide,
    modulo,
    minimum,
    maximum,
    power,
    step,
    absolute,
    logarithm,
    sine,
    cosine,
    floor,

    // The functions of shaders/kineo, and Wave::at.
    flipbook_frame,
    grid_cell,
    cell_uv,
    scroll_uv,
    mirror_in_cell,
    seam_weight,
    wave_state,
    wave_height,
    wave_slope,
};

inline constexpr size_t max_operand_count = 8;

struct OpSignature {
    size_t operand_count = 0;
    /// Only `component` reads a result of more than one number.
    size_t width = 1;
    /// As shader text. {0} to {7} are the operands, and {8} is what the index names.
    std::string_view text;
};

OpSignature get_op_signature(Op op);

/// The indices of `Op::clock`.
enum class TimeVector : uint8_t { time, sin_time, cos_time, delta_time };

/// The first index of each of `Op::attribute`'s vectors.
namespace attribute {
inline constexpr uint32_t position = 0, uv = 3, normal = 5, position_per_u = 8, position_per_v = 11, count = 14;
}

struct Instruction {
    Op op = Op::constant;
    uint32_t index = 0;
    std::array<InstructionId, max_operand_count> operands{};
    double number = 0;
    /// Whether it differs from point to point. Other instructions are computed once per frame, in double.
    bool is_varying = false;
    bool is_time_dependent = false;

    std::span<const InstructionId> get_inputs() const {
        return std::span(operands).first(get_op_signature(op).operand_count);
    }
    auto operator<=>(const Instruction&) const = default;
};

using Operands = std::array<double, max_operand_count>;

/// The result of any op from `add` on.
glm::dvec4 evaluate_op(Op op, const Operands& x);

/// The nearest float that is finite; 0 for NaN.
float to_shader_float(double value);

/// Which instructions `results` depend on, themselves included, in order.
std::vector<InstructionId> find_dependencies(std::span<const Instruction> instructions,
                                             std::span<const InstructionId> results);

/// One function of the shader.
struct ShaderStage {
    std::vector<InstructionId> results;
    /// The varying instructions on which `results` depend.
    std::vector<InstructionId> steps;
};

struct CompiledGraph {
    std::vector<EffectParameter> parameters;
    std::vector<float> defaults;
    std::vector<EffectTexture> textures;
    EffectSurface surface;

    std::vector<Instruction> instructions;
    /// The instructions that do not vary, and those among them that the shader reads, packed four to a vector.
    std::vector<InstructionId> frame_steps, uniforms;
    /// The position, then its derivatives with respect to u and v.
    ShaderStage vertex;
    ShaderStage colour, alpha_cutoff;
    /// The instructions on which the position depends.
    std::vector<InstructionId> bounds_steps;

    bool moves_vertices() const;
    size_t get_uniform_vector_count() const { return uniforms.empty() ? 1 : (uniforms.size() + 3) / 4; }
};

}  // namespace kineo::effect
