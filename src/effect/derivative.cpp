#include "effect/derivative.h"

#include <algorithm>

#include "effect/algebra.h"

namespace kineo::effect {
namespace {

class Differentiator {
public:
    Differentiator(Builder& builder, uint32_t axis)
        : builder_(&builder), axis_(axis), derivatives_(builder.get_instructions().size()) {}

    Scalar get_derivative(InstructionId id) const { return derivatives_[id]; }

    /// Its operands must have been visited.
    void visit(InstructionId id) {
        const Scalar value = builder_->get_scalar(id);
        const Instruction instruction = value.get_instruction();
        if (!instruction.is_varying || get_op_signature(instruction.op).width > 1) return;
        if (instruction.op == Op::attribute) {
            derivatives_[id] = differentiate_attribute(instruction.index);
        } else if (instruction.op == Op::component) {
            derivatives_[id] = differentiate_component(value.get_operand(0), instruction.index);
        } else if (instruction.op == Op::wave_height) {
            const Scalar slope = builder_->add(Op::wave_slope, 0, get_operands(value));
            derivatives_[id] = extract_component(slope, 0) * get_operand_derivative(value, 4) +
                               extract_component(slope, 1) * get_operand_derivative(value, 5);
        } else {
            derivatives_[id] = differentiate_arithmetic(value);
        }
    }

private:
    Scalar get_operand_derivative(Scalar value, size_t operand_index) const {
        return derivatives_[value.get_instruction().operands[operand_index]];
    }

    static std::vector<Scalar> get_operands(Scalar value) {
        std::vector<Scalar> operands(get_op_signature(value.get_instruction().op).operand_count);
        for (size_t operand_index = 0; operand_index < operands.size(); ++operand_index)
            operands[operand_index] = value.get_operand(operand_index);
        return operands;
    }

    Scalar differentiate_attribute(uint32_t index) const {
        if (index >= attribute::uv) return index == attribute::uv + axis_ ? 1 : 0;
        return builder_->add(Op::attribute,
                             (axis_ == 0 ? attribute::position_per_u : attribute::position_per_v) + index);
    }

    Scalar differentiate_arithmetic(Scalar value) const {
        const Scalar a = value.get_operand(0);
        const Scalar b = value.get_operand(1);
        const Scalar da = get_operand_derivative(value, 0);
        const Scalar db = get_operand_derivative(value, 1);
        switch (value.get_instruction().op) {
            case Op::add:
                return da + db;
            case Op::subtract:
                return da - db;
            case Op::multiply:
                return da * b + a * db;
            case Op::divide:
                return (da - value * db) / b;
            case Op::modulo:
                return da - floor(a / b) * db;
            case Op::minimum:
                return mix(db, da, step(a, b));
            case Op::maximum:
                return mix(db, da, step(b, a));
            case Op::power:
                return value * (b * da / a + apply_op(Op::logarithm, {a}) * db);
            case Op::absolute:
                return da * (step(0, a) * 2 - 1);
            case Op::sine:
                return apply_op(Op::cosine, {a}) * da;
            case Op::cosine:
                return apply_op(Op::sine, {a}) * da * -1;
            default:
                return 0;
        }
    }

    Scalar differentiate_component(Scalar vector, uint32_t index) const {
        switch (vector.get_instruction().op) {
            case Op::cell_uv:
            case Op::scroll_uv:
                return (vector.get_operand(index + 2) - vector.get_operand(index)) *
                       get_operand_derivative(vector, index + 4);
            case Op::read:
            case Op::read_cell:
                return compute_texture_slope(vector, index, 0) * get_operand_derivative(vector, 0) +
                       compute_texture_slope(vector, index, 1) * get_operand_derivative(vector, 1);
            default:
                return 0;
        }
    }

    Scalar compute_texture_slope(Scalar read, uint32_t channel, uint32_t axis) const {
        const Instruction instruction = read.get_instruction();
        const Scalar texel_count = extract_component(builder_->add(Op::texture_size, instruction.index), axis);
        const auto read_at_offset = [&](double offset) {
            std::vector<Scalar> operands = get_operands(read);
            operands[axis] = operands[axis] + offset / texel_count;
            return extract_component(builder_->add(instruction.op, instruction.index, operands), channel);
        };
        return (read_at_offset(0.5) - read_at_offset(-0.5)) * texel_count;
    }

    Builder* builder_;
    uint32_t axis_;
    std::vector<Scalar> derivatives_;
};

}  // namespace

std::vector<Scalar> compute_derivatives(Builder& builder, std::span<const InstructionId> values, uint32_t axis) {
    Differentiator differentiator(builder, axis);
    for (const InstructionId id : find_dependencies(builder.get_instructions(), values)) {
        if (!builder.check_size()) break;
        differentiator.visit(id);
    }
    std::vector<Scalar> results(values.size());
    std::ranges::transform(values, results.begin(),
                           [&](InstructionId id) { return differentiator.get_derivative(id); });
    return results;
}

}  // namespace kineo::effect
