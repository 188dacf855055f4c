#include "effect/builder.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace kineo::effect {
namespace {

/// Simplifies an operation in which an operand is the constant 0 or 1.
std::optional<Scalar> simplify_identity(Op op, Scalar a, Scalar b) {
    if (op == Op::multiply && (a.get_constant() == 0 || b.get_constant() == 0)) return 0;
    if (op == Op::divide && a.get_constant() == 0) return 0;
    const double identity_value = op == Op::add || op == Op::subtract ? 0 : 1;
    if (b.get_constant() == identity_value) return a;
    if (a.get_constant() == identity_value && (op == Op::add || op == Op::multiply)) return b;
    return std::nullopt;
}

}  // namespace

Instruction Scalar::get_instruction() const {
    return builder_ != nullptr ? builder_->get_instructions()[id_] : Instruction{.number = number_};
}

Scalar Scalar::get_operand(size_t index) const {
    return builder_->get_scalar(get_instruction().operands[index]);
}

Scalar Builder::add(Op op, uint32_t index, std::span<const Scalar> operands) {
    Instruction instruction{.op = op,
                            .index = index,
                            .is_varying = op == Op::attribute || op == Op::read || op == Op::read_cell,
                            .is_time_dependent = op == Op::clock};
    for (size_t operand_index = 0; operand_index < operands.size(); ++operand_index) {
        const InstructionId id = instruction.operands[operand_index] = get_id(operands[operand_index]);
        instruction.is_varying |= instructions_[id].is_varying;
        instruction.is_time_dependent |= instructions_[id].is_time_dependent;
    }
    return {*this, get_id(instruction)};
}

Scalar Builder::get_scalar(InstructionId id) {
    return instructions_[id].op == Op::constant ? Scalar(instructions_[id].number) : Scalar(*this, id);
}

InstructionId Builder::get_id(Scalar scalar) {
    if (scalar.builder_ != nullptr) return scalar.id_;
    return get_id(Instruction{.number = std::isnan(scalar.number_) ? 0 : scalar.number_});
}

Result<void> Builder::check_size() const {
    if (instructions_.size() <= limits::max_effect_operation_count) return {};
    return format_error(ErrorCode::limit_exceeded, "the graph takes more than the limit of {} operations",
                        limits::max_effect_operation_count);
}

InstructionId Builder::get_id(const Instruction& instruction) {
    const auto [entry, is_new] = ids_.try_emplace(instruction, static_cast<InstructionId>(instructions_.size()));
    if (is_new) instructions_.push_back(instruction);
    return entry->second;
}

Scalar apply_op(Op op, std::span<const Scalar> operands, uint32_t index) {
    const auto variable_operand =
        std::ranges::find_if(operands, [](Scalar operand) { return !operand.get_constant(); });
    if (variable_operand == operands.end()) {
        Operands numbers{};
        std::ranges::transform(operands, numbers.begin(), &Scalar::number_);
        return evaluate_op(op, numbers)[static_cast<int>(index)];
    }
    if (op >= Op::add && op <= Op::divide) {
        if (const std::optional<Scalar> result = simplify_identity(op, operands[0], operands[1])) return *result;
    }
    Builder& builder = *variable_operand->builder_;
    if (op == Op::component) return builder.add(op, index, operands);
    const Scalar result = builder.add(op, 0, operands);
    return get_op_signature(op).width == 1 ? result : builder.add(Op::component, index, {&result, 1});
}

Scalar extract_component(Op op, std::initializer_list<Scalar> operands, uint32_t index) {
    return apply_op(op, operands, index);
}

Scalar extract_component(Scalar vector, uint32_t index) {
    return apply_op(Op::component, {&vector, 1}, index);
}

}  // namespace kineo::effect
