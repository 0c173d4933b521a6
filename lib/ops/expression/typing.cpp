#include "ops/expression/typing.hpp"

#include "core/pixel.hpp"

#include <algorithm>

namespace climg::ops {
namespace {

using enum PixelType;

/// The values of an integer type, or of an operator on two. Doubles are fine enough to tell which
/// types hold them.
struct Limits {
    double low = 0;
    double high = 0;
};

Limits range_of(PixelType type) {
    return dispatch(type, []<class T>(T) {
        return Limits{static_cast<double>(std::numeric_limits<T>::lowest()),
                      static_cast<double>(std::numeric_limits<T>::max())};
    });
}

Limits range_of(Opcode code, const Limits& a, const Limits& b) {
    if (code == Opcode::add) {
        return {a.low + b.low, a.high + b.high};
    }
    if (code == Opcode::subtract) {
        return {a.low - b.high, a.high - b.low};
    }
    return {std::min(a.low * b.high, a.high * b.low), std::max(a.low * b.low, a.high * b.high)};
}

std::optional<PixelType> first_holding(const Limits& range,
                                       std::initializer_list<PixelType> types) {
    for (const PixelType type : types) {
        if (range_of(type).low <= range.low && range.high <= range_of(type).high) {
            return type;
        }
    }
    return std::nullopt;
}

/// The integer type that holds every value of two others. Uint64 and a signed type have none.
std::optional<PixelType> holding_both(PixelType a, PixelType b) {
    return first_holding(
        {std::min(range_of(a).low, range_of(b).low), std::max(range_of(a).high, range_of(b).high)},
        {uint8, int8, uint16, int16, uint32, int32, uint64, int64});
}

bool any_float(const Operand& a, const Operand& b) {
    return is_float(a.type) || is_float(b.type);
}

PixelType float_type(const Operand& a, const Operand& b) {
    const auto is_double = [](const Operand& operand) {
        return operand.type == float64 && !operand.adapts;
    };
    return is_double(a) || is_double(b) || (a.adapts && b.adapts) ? float64 : float32;
}

/// The type of `operand`, or that of `other` if it is a number that can take it.
PixelType adapted(const Operand& operand, const Operand& other) {
    return operand.adapts && operand.number && holds(other.type, *operand.number) ? other.type
                                                                                  : operand.type;
}

/// The type of what may be either operand.
PixelType common_type(const Operand& a, const Operand& b) {
    return any_float(a, b) ? float_type(a, b)
                           : holding_both(adapted(a, b), adapted(b, a)).value_or(int64);
}

PixelType widest(PixelType type) {
    return is_signed(type) ? int64 : uint64;
}

PixelType without_sign(PixelType type) {
    return first_holding({0, range_of(type).high}, {uint8, uint16, uint32, uint64}).value_or(type);
}

} // namespace

Operand number_operand(const Scalar& number, std::optional<PixelType> type) {
    const PixelType own = std::holds_alternative<double>(number.value()) ? float64
                          : holds(int64, number)                         ? int64
                                                                         : uint64;
    return {.type = type.value_or(own), .number = number, .adapts = !type};
}

Operand FormulaWriter::input(std::size_t image, PixelType type) {
    return emit({.code = Opcode::input, .type = type, .operands = {image}});
}

Operand FormulaWriter::apply(Opcode code, std::span<const Operand> operands,
                             std::optional<PixelType> type) {
    const Operand& a = operands.front();
    const Operand& b = operands.back();
    const Operand zero = number_operand(0, uint8);
    switch (code) {
    case Opcode::cast:
        return {.type = type.value_or(a.type), .instruction = as(type.value_or(a.type), a)};
    case Opcode::negate:
        return is_float(a.type) ? arithmetic(Opcode::multiply, a, number_operand(-1))
                                : arithmetic(Opcode::subtract, zero, a);
    case Opcode::absolute:
        return emit({.code = code, .type = without_sign(a.type), .operands = {as(a.type, a)}});
    case Opcode::sqrt:
    case Opcode::exp:
    case Opcode::log:
        return emit(
            {.code = code, .type = float_type(a, a), .operands = {as(float_type(a, a), a)}});
    case Opcode::divide:
    case Opcode::pow: return binary(code, float_type(a, b), float_type(a, b), a, b);
    case Opcode::add:
    case Opcode::subtract:
    case Opcode::multiply: return arithmetic(code, a, b);
    case Opcode::floor_divide:
    case Opcode::modulo:
    case Opcode::minimum:
    case Opcode::maximum: return binary(code, common_type(a, b), common_type(a, b), a, b);
    case Opcode::where: {
        const PixelType common = common_type(operands[1], b);
        const Operand condition =
            a.type == uint8 ? a : comparison(Opcode::not_equal, a, number_operand(0, a.type));
        return emit({.code = code,
                     .type = common,
                     .operands = {as(uint8, condition), as(common, operands[1]), as(common, b)}});
    }
    default: return comparison(code, a, b);
    }
}

Formula FormulaWriter::finish(const Operand& result) && {
    formula_.resize(result.instruction + 1);
    return std::move(formula_);
}

Operand FormulaWriter::emit(const Instruction& instruction) {
    formula_.push_back(instruction);
    return {.type = instruction.type, .instruction = formula_.size() - 1};
}

std::size_t FormulaWriter::as(PixelType type, const Operand& operand) {
    if (operand.number) {
        return emit({.type = type, .number = *operand.number}).instruction;
    }
    if (operand.type == type) {
        return operand.instruction;
    }
    return emit({.code = Opcode::cast, .type = type, .operands = {operand.instruction}})
        .instruction;
}

Operand FormulaWriter::binary(Opcode code, PixelType operands, PixelType result, const Operand& a,
                              const Operand& b) {
    return emit({.code = code, .type = result, .operands = {as(operands, a), as(operands, b)}});
}

Operand FormulaWriter::arithmetic(Opcode code, const Operand& a, const Operand& b) {
    if (any_float(a, b)) {
        return binary(code, float_type(a, b), float_type(a, b), a, b);
    }
    if (size_of(a.type) < 8 && size_of(b.type) < 8) {
        const Limits range = range_of(code, range_of(a.type), range_of(b.type));
        const PixelType type = first_holding(range, {int16, int32, int64}).value_or(uint64);
        return binary(code, type, type, a, b);
    }
    const PixelType first = b.type == uint64 ? adapted(a, b) : a.type;
    const PixelType second = a.type == uint64 ? adapted(b, a) : b.type;
    const bool never_negative = !is_signed(first) && !is_signed(second) && code != Opcode::subtract;
    return emit({.code = code,
                 .type = never_negative ? uint64 : int64,
                 .operands = {as(widest(first), a), as(widest(second), b)},
                 .saturating = true});
}

Operand FormulaWriter::comparison(Opcode code, const Operand& a, const Operand& b) {
    if (const auto type = any_float(a, b) ? float_type(a, b) : holding_both(a.type, b.type)) {
        return binary(code, *type, uint8, a, b);
    }
    // Saturation keeps the sign of a difference.
    const Operand difference = emit({.code = Opcode::subtract,
                                     .type = int64,
                                     .operands = {as(widest(a.type), a), as(widest(b.type), b)},
                                     .saturating = true});
    return binary(code, int64, uint8, difference, number_operand(0));
}

} // namespace climg::ops
