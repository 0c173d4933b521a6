#include "core/text.hpp"
#include "ops/expression/term.hpp"
#include "ops/expression/typing.hpp"
#include "reference/evaluate.hpp"

#include <climg/error.hpp>

#include <algorithm>

namespace climg {

using ops::Term;

namespace {

/// The number that an operator on numbers gives.
Term fold(const Term& term) {
    std::vector<ops::Operand> operands;
    bool adapts = term.code != Opcode::cast;
    for (std::size_t i = 0; i < operand_count(term.code); ++i) {
        operands.push_back(ops::number_operand(term.operands[i]->number, term.operands[i]->type));
        adapts = adapts && operands.back().adapts;
    }
    ops::FormulaWriter writer;
    const ops::Operand result = writer.apply(term.code, operands, term.type);
    return {.number = reference::evaluate(std::move(writer).finish(result)),
            .type = adapts ? std::nullopt : std::optional(result.type),
            .arity = term.arity};
}

} // namespace

Expression Term::apply(Opcode code, std::initializer_list<Expression> operands,
                       std::optional<PixelType> type) {
    Term term{.code = code, .type = type};
    bool numbers = true;
    for (auto* place = term.operands.data(); const Expression& operand : operands) {
        *place++ = operand.term_;
        term.arity = std::max(term.arity, operand.arity());
        term.depth = std::max(term.depth, operand.term_->depth + 1);
        numbers = numbers && operand.term_->code == Opcode::number;
    }
    // Checked here too because freeing a tree recurses.
    if (term.depth > Expression::max_terms) {
        throw InvalidArgument(text("the expression has more than ", Expression::max_terms,
                                   " images, numbers and operators"));
    }
    return numbers ? fold(term).expression() : term.expression();
}

Expression::Expression(Scalar number) : Expression(Term{.number = number}.expression()) {}

Expression::Expression(std::shared_ptr<const Term> term) : term_(std::move(term)) {}

std::size_t Expression::arity() const {
    return term_->arity;
}

Expression input(std::size_t index) {
    if (index >= Expression::max_inputs) {
        throw InvalidArgument(text("got image number ", index + 1, "; an expression takes at most ",
                                   Expression::max_inputs));
    }
    return Term{.code = Opcode::input, .image = index, .arity = index + 1}.expression();
}

Expression operator-(const Expression& a) {
    return Term::apply(Opcode::negate, {a});
}

Expression operator+(const Expression& a, const Expression& b) {
    return Term::apply(Opcode::add, {a, b});
}

Expression operator-(const Expression& a, const Expression& b) {
    return Term::apply(Opcode::subtract, {a, b});
}

Expression operator*(const Expression& a, const Expression& b) {
    return Term::apply(Opcode::multiply, {a, b});
}

Expression operator/(const Expression& a, const Expression& b) {
    return Term::apply(Opcode::divide, {a, b});
}

Expression operator<(const Expression& a, const Expression& b) {
    return Term::apply(Opcode::less, {a, b});
}

Expression operator<=(const Expression& a, const Expression& b) {
    return Term::apply(Opcode::less_equal, {a, b});
}

Expression operator>(const Expression& a, const Expression& b) {
    return b < a;
}

Expression operator>=(const Expression& a, const Expression& b) {
    return b <= a;
}

Expression operator==(const Expression& a, const Expression& b) {
    return Term::apply(Opcode::equal, {a, b});
}

Expression operator!=(const Expression& a, const Expression& b) {
    return Term::apply(Opcode::not_equal, {a, b});
}

Expression operator&&(const Expression& a, const Expression& b) {
    return min(a != 0, b != 0);
}

Expression operator||(const Expression& a, const Expression& b) {
    return max(a != 0, b != 0);
}

Expression operator!(const Expression& a) {
    return a == 0;
}

Expression min(const Expression& a, const Expression& b) {
    return Term::apply(Opcode::minimum, {a, b});
}

Expression max(const Expression& a, const Expression& b) {
    return Term::apply(Opcode::maximum, {a, b});
}

Expression clip(const Expression& value, const Expression& low, const Expression& high) {
    return min(max(value, low), high);
}

Expression where(const Expression& condition, const Expression& a, const Expression& b) {
    return Term::apply(Opcode::where, {condition, a, b});
}

Expression abs(const Expression& value) {
    return Term::apply(Opcode::absolute, {value});
}

Expression sqrt(const Expression& value) {
    return Term::apply(Opcode::sqrt, {value});
}

Expression exp(const Expression& value) {
    return Term::apply(Opcode::exp, {value});
}

Expression log(const Expression& value) {
    return Term::apply(Opcode::log, {value});
}

Expression pow(const Expression& base, const Expression& exponent) {
    return Term::apply(Opcode::pow, {base, exponent});
}

Expression floor_divide(const Expression& a, const Expression& b) {
    return Term::apply(Opcode::floor_divide, {a, b});
}

Expression mod(const Expression& a, const Expression& b) {
    return Term::apply(Opcode::modulo, {a, b});
}

Expression cast(const Expression& value, PixelType type) {
    static_cast<void>(size_of(type)); // Checks the type.
    return Term::apply(Opcode::cast, {value}, type);
}

} // namespace climg
