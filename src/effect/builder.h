#pragma once

#include <map>
#include <optional>

#include "effect/program.h"
#include "kineo/core/limits.h"
#include "kineo/core/result.h"

namespace kineo::effect {

class Builder;

/// A number that a program will compute. A plain number converts to one, so that formulas read as formulas.
class Scalar {
public:
    Scalar(double number = 0) : number_(number) {}

    /// Its value, if that is known already.
    std::optional<double> get_constant() const { return builder_ != nullptr ? std::nullopt : std::optional(number_); }
    bool is_varying() const { return get_instruction().is_varying; }
    Instruction get_instruction() const;
    Scalar get_operand(size_t index) const;

private:
    friend class Builder;
    friend Scalar apply_op(Op op, std::span<const Scalar> operands, uint32_t index);
    Scalar(Builder& builder, InstructionId id) : builder_(&builder), id_(id) {}

    Builder* builder_ = nullptr;
    InstructionId id_ = 0;
    double number_ = 0;
};

/// Collects instructions, with common subexpressions eliminated.
class Builder {
public:
    /// Adds the instruction as it is. Only sources and texture reads need this; `apply` does the rest.
    Scalar add(Op op, uint32_t index, std::span<const Scalar> operands = {});
    Scalar get_scalar(InstructionId id);
    InstructionId get_id(Scalar scalar);

    const std::vector<Instruction>& get_instructions() const { return instructions_; }
    /// Fails once there are more instructions than the limit.
    Result<void> check_size() const;

private:
    InstructionId get_id(const Instruction& instruction);

    std::vector<Instruction> instructions_;
    std::map<Instruction, InstructionId> ids_;
};

/// Returns the result of `op`, folded if the operands are constants. For a vector result, use `extract_component`.
Scalar apply_op(Op op, std::span<const Scalar> operands, uint32_t index = 0);
inline Scalar apply_op(Op op, std::initializer_list<Scalar> operands) {
    return apply_op(op, std::span(operands));
}
Scalar extract_component(Op op, std::initializer_list<Scalar> operands, uint32_t index);
Scalar extract_component(Scalar vector, uint32_t index);

}  // namespace kineo::effect
