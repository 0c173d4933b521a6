#pragma once

#include "reference/formula.hpp"

#include <climg/expression.hpp>

#include <initializer_list>

namespace climg::ops {

/// A node of an expression's tree. Nodes may be shared, and are then computed once.
struct Term {
    Opcode code = Opcode::number;
    std::array<std::shared_ptr<const Term>, 3> operands = {};
    std::size_t image = 0; ///< Of an input.
    Scalar number = 0;
    /// Of a cast, or of a number that has been through one. Other numbers suit their neighbours.
    std::optional<PixelType> type = {};
    std::size_t arity = 0;
    std::size_t depth = 1;

    static const Term& of(const Expression& expression) { return *expression.term_; }

    [[nodiscard]] Expression expression() const {
        return Expression(std::make_shared<const Term>(*this));
    }

    /// An operator on its operands. On numbers alone it gives a number at once.
    static Expression apply(Opcode code, std::initializer_list<Expression> operands,
                            std::optional<PixelType> type = {});
};

} // namespace climg::ops
