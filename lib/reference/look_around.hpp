#pragma once

#include "core/window.hpp"

#include <span>

namespace climg::reference {

/// What a pixel can learn from those that touch it.
enum class Look {
    /// From an image: uint8 1 where no neighbour is higher, and 0 elsewhere and on NaN.
    summits,
    /// From a watershed's levels and Roles: the uint32 steps that FloodRule::steps starts from.
    first_steps,
    /// From its levels and steps: the uint8 number of the parent, or `itself` if there is none.
    parents,
    /// From the outlines of objects in a plane: the uint8 Stroke that a pixel adds to a perimeter.
    strokes,
};

enum class Role : std::uint8_t { outside, inside, marker };

/// scikit-image's classes, after Benkrid and Crookes. They count 0, 1, √2 and (1 + √2) / 2.
enum class Stroke : std::uint8_t { none, straight, diagonal, bent };

/// The inputs have one window, which holds the neighbours of the output's pixels.
void look_around(Look look, int connectivity, std::span<const InputWindow> inputs,
                 const OutputWindow& output);

} // namespace climg::reference
