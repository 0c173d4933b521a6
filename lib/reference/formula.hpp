#pragma once

#include <climg/pixel.hpp>

#include <array>
#include <cstddef>
#include <vector>

namespace climg {

enum class Opcode {
    input,
    number,
    cast,
    negate, ///< Only in expressions: a formula subtracts or multiplies instead.
    absolute,
    sqrt,
    exp,
    log,
    add,
    subtract,
    multiply,
    divide,
    floor_divide,
    modulo,
    pow,
    minimum,
    maximum,
    less,
    less_equal,
    equal,
    not_equal,
    where,
};

constexpr std::size_t operand_count(Opcode code) {
    return code < Opcode::cast ? 0 : code < Opcode::add ? 1 : code < Opcode::where ? 2 : 3;
}

/// One value of a formula. The operands of one instruction have one type, except that the
/// condition of `where` is uint8, and those of a saturating one are int64 or uint64 in any mix.
struct Instruction {
    Opcode code = Opcode::number;
    PixelType type = PixelType::uint8;        ///< Of the result.
    std::array<std::size_t, 3> operands = {}; ///< Earlier instructions. For `input`, the image.
    Scalar number = 0;
    bool saturating = false; ///< The exact sum, difference or product may not fit the type.
};

/// An expression with every type settled and every conversion spelt out. Its last instruction is
/// the result. This is all that the CPU path and the device share.
using Formula = std::vector<Instruction>;

} // namespace climg
