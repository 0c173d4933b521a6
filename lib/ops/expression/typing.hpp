#pragma once

#include "reference/formula.hpp"

#include <optional>
#include <span>

namespace climg::ops {

/// What an operator works on: an instruction, or a number that will become one when its use has
/// settled its type.
struct Operand {
    PixelType type = PixelType::uint8;
    std::size_t instruction = 0;
    std::optional<Scalar> number = {};
    bool adapts = false; ///< A number that has not been through a cast.
};

/// A number of the given type, or else one that adapts.
Operand number_operand(const Scalar& number, std::optional<PixelType> type = {});

/// Writes a formula by the rules for types of docs/expressions.md. The type of a result depends on
/// those of its operands alone, so an expression can be cut anywhere and give the same pixels.
class FormulaWriter {
public:
    Operand input(std::size_t image, PixelType type);

    /// `type` is the target of a cast.
    Operand apply(Opcode code, std::span<const Operand> operands, std::optional<PixelType> type);

    /// The formula so far, with `result` as its last instruction.
    [[nodiscard]] Formula finish(const Operand& result) &&;

private:
    Operand emit(const Instruction& instruction);
    /// The instruction that holds `operand` as this type.
    std::size_t as(PixelType type, const Operand& operand);
    Operand binary(Opcode code, PixelType operands, PixelType result, const Operand& a,
                   const Operand& b);
    Operand arithmetic(Opcode code, const Operand& a, const Operand& b);
    Operand comparison(Opcode code, const Operand& a, const Operand& b);

    Formula formula_;
};

} // namespace climg::ops
