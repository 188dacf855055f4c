#include "effect/program.h"

#include <algorithm>
#include <limits>

#include "effect/periodic_math.h"
#include "effect/shader_functions.h"
#include "kineo/effect/wave.h"

namespace kineo::effect {
namespace {

/// In the order of `Op`.
constexpr std::array<OpSignature, static_cast<size_t>(Op::wave_slope) + 1> op_signatures{{
    {0, 1},
    {0, 4, "{8}"},
    {0, 1, "parameters[{8}]"},
    {0, 2, "size of kineo_texture_{8} in texels"},
    {0, 1},
    {2, 4, "{8}(vec2({0}, {1}))"},
    {8, 4, "{8}(kineo_inside_cell(vec4({2}, {3}, {4}, {5}), vec2({0}, {1}), vec2({6}, {7})))"},
    {1, 1, "{0}.{8}"},

    {2, 1, "{0} + {1}"},
    {2, 1, "{0} - {1}"},
    {2, 1, "{0} * {1}"},
    {2, 1, "{0} / {1}"},
    {2, 1, "kineo_modulo({0}, {1})"},
    {2, 1, "min({0}, {1})"},
    {2, 1, "max({0}, {1})"},
    {2, 1, "pow({0}, {1})"},
    {2, 1, "step({0}, {1})"},
    {1, 1, "abs({0})"},
    {1, 1, "log({0})"},
    {1, 1, "sin({0})"},
    {1, 1, "cos({0})"},
    {1, 1, "floor({0})"},

    {3, 1, "float(kineo_flipbook_frame(int({0}), uint({1}), uint({2})))"},
    {3, 4, "kineo_grid_cell(uint({0}), uint({1}), uint({2}))"},
    {6, 2, "kineo_cell_uv(vec4({0}, {1}, {2}, {3}), vec2({4}, {5}))"},
    {8, 2, "kineo_scroll_uv(vec4({0}, {1}, {2}, {3}), vec2({4}, {5}), vec2({6}, {7}))"},
    {6, 2, "kineo_mirror_in_cell(vec4({0}, {1}, {2}, {3}), vec2({4}, {5}))"},
    {8, 2, "kineo_compute_seam_weight(vec4({0}, {1}, {2}, {3}), vec2({4}, {5}), vec2({6}, {7}))"},
    {6, 4, "Wave(wavelength {0}, direction ({1}, {2}), speed {3}, phase {4}).at({5})"},
    {6, 1, "kineo_wave_height(vec4({0}, {1}, {2}, {3}), vec2({4}, {5}))"},
    {6, 2, "kineo_wave_slope(vec4({0}, {1}, {2}, {3}), vec2({4}, {5}))"},
}};

/// Defined for every double, as a cast is not.
int to_int(double value, int min_value) {
    return value > min_value ? static_cast<int>(std::min(value, 0x1p30)) : min_value;
}

Vec4 call_shader_function(Op op, const Operands& x) {
    const Vec4 operands_0_to_3(x[0], x[1], x[2], x[3]);
    const Vec2 operands_4_and_5(x[4], x[5]);
    const Vec2 operands_6_and_7(x[6], x[7]);
    switch (op) {
        case Op::flipbook_frame:
            return {glsl::kineo_flipbook_frame(to_int(x[0], -(1 << 30)), to_int(x[1], 1), to_int(x[2], 0)), 0, 0, 0};
        case Op::grid_cell:
            return glsl::kineo_grid_cell(to_int(x[0], 0), to_int(x[1], 1), to_int(x[2], 1));
        case Op::cell_uv:
            return {glsl::kineo_cell_uv(operands_0_to_3, operands_4_and_5), 0, 0};
        case Op::scroll_uv:
            return {glsl::kineo_scroll_uv(operands_0_to_3, operands_4_and_5, operands_6_and_7), 0, 0};
        case Op::mirror_in_cell:
            return {glsl::kineo_mirror_in_cell(operands_0_to_3, operands_4_and_5), 0, 0};
        case Op::seam_weight:
            return {glsl::kineo_compute_seam_weight(operands_0_to_3, operands_4_and_5, operands_6_and_7), 0, 0};
        case Op::wave_state:
            return Wave{1, x[0], {x[1], x[2]}, x[3], x[4]}.at(x[5]);
        case Op::wave_height:
            return {glsl::kineo_wave_height(operands_0_to_3, operands_4_and_5), 0, 0, 0};
        default:
            return {glsl::kineo_wave_slope(operands_0_to_3, operands_4_and_5), 0, 0};
    }
}

double compute_arithmetic(Op op, double a, double b) {
    switch (op) {
        case Op::add:
            return a + b;
        case Op::subtract:
            return a - b;
        case Op::multiply:
            return a * b;
        case Op::divide:
            return a / b;
        case Op::modulo:
            return wrap_to_period(a, b);
        case Op::minimum:
            return std::fmin(a, b);
        case Op::maximum:
            return std::fmax(a, b);
        case Op::power:
            return std::pow(a, b);
        case Op::step:
            return b < a ? 0 : 1;
        case Op::absolute:
            return std::abs(a);
        case Op::logarithm:
            return std::log(a);
        case Op::sine:
            return std::sin(a);
        case Op::cosine:
            return std::cos(a);
        default:
            return std::floor(a);
    }
}

}  // namespace

OpSignature get_op_signature(Op op) {
    return op_signatures[static_cast<size_t>(op)];
}

glm::dvec4 evaluate_op(Op op, const Operands& x) {
    return op <= Op::floor ? glm::dvec4(compute_arithmetic(op, x[0], x[1])) : glm::dvec4(call_shader_function(op, x));
}

float to_shader_float(double value) {
    constexpr double max_magnitude = std::numeric_limits<float>::max() / 2;
    return std::isnan(value) ? 0 : static_cast<float>(std::clamp(value, -max_magnitude, max_magnitude));
}

std::vector<InstructionId> find_dependencies(std::span<const Instruction> instructions,
                                             std::span<const InstructionId> results) {
    std::vector<bool> is_required(instructions.size());
    for (const InstructionId result : results) is_required[result] = true;
    std::vector<InstructionId> ids;
    for (auto id = static_cast<InstructionId>(instructions.size()); id-- > 0;) {
        if (!is_required[id]) continue;
        ids.push_back(id);
        for (const InstructionId input : instructions[id].get_inputs()) is_required[input] = true;
    }
    std::ranges::reverse(ids);
    return ids;
}

bool CompiledGraph::moves_vertices() const {
    return std::ranges::any_of(std::array{0u, 1u, 2u}, [&](uint32_t axis) {
        const Instruction& result = instructions[vertex.results[axis]];
        return result.op != Op::attribute || result.index != attribute::position + axis;
    });
}

}  // namespace kineo::effect
