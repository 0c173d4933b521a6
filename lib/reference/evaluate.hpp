#pragma once

#include "core/window.hpp"
#include "reference/formula.hpp"

#include <span>

namespace climg::reference {

/// Computes a formula for every pixel of `output`. An input's axes of length 1 broadcast.
void evaluate(const Formula& formula, std::span<const InputWindow> inputs,
              const OutputWindow& output);

/// The value of a formula that has no inputs.
Scalar evaluate(const Formula& formula);

/// The bytes that evaluate() allocates.
std::size_t formula_scratch(const Formula& formula, const Shape& output);

} // namespace climg::reference
