#pragma once

#include "core/window.hpp"

#include <climg/project.hpp>

#include <span>

namespace climg::reference {

/// A projection, or a part of one. A *state* is what has been gathered of a line so far. It is a
/// few *words*, which follow each other along the axis:
///
///     maximum, minimum   the pixel
///     mean, sum          the sum, and what rounding has taken from it
///     std                the mean, the sum of squares around that, and the count
struct Projection {
    Axis axis = Axis::z;
    Reduction reduction = Reduction::maximum;
    Index length = 1;         ///< Of a whole line.
    bool from_states = false; ///< The input is states, one after the other, and not pixels.
    bool to_state = false;

    [[nodiscard]] bool picks() const { return reduction <= Reduction::minimum; }
    [[nodiscard]] Index words() const { return picks() ? 1 : reduction == Reduction::std ? 3 : 2; }
};

/// Reduces the first input along the axis. A second one is the state to start from. Arithmetic is
/// in double.
void project(const Projection& projection, std::span<const InputWindow> inputs,
             const OutputWindow& output);

} // namespace climg::reference
