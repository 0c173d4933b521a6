#pragma once

#include "ops/convolution/convolution.hpp"

// What the kernels of a convolution share. Each is given a step whose input and output are set.

namespace climg::ops {

/// The sums that one step takes.
using Sums = std::span<const Convolution::Sum>;

/// A step with only its input and output.
engine::Step bare_step(const Convolution& convolution, const engine::Node& input, PixelType type);

/// A program with the macros that cl_kernels/convolution/taps.cl expects, and the argument `edge`.
device::Program sum_program(const engine::Step& step, const engine::Planner& planner,
                            const Convolution& convolution, const char* file, int group, int lanes);
std::array<std::int32_t, 4> edge_of(const Convolution& convolution);

/// Weights in the type `real`, followed by `spare` zeros.
std::vector<std::byte> table_of(std::span<const double> weights, Index spare, PixelType real);

/// How many of the first sums separable.cl can take in one pass: 0, 2 or 3.
std::size_t count_separable(const device::Tuning& tuning, const Convolution& convolution,
                            Sums sums);
void add_separable(engine::Step& step, const engine::Planner& planner,
                   const Convolution& convolution, Sums sums);

/// Adds the steps that do the work of `direct` through the Fourier transform, on a device. Null
/// unless that is quicker, and the result is float32.
const engine::Node* try_spectral(engine::Planner& planner, const Convolution& convolution,
                                 const Stencil& stencil, const engine::Step& direct);

} // namespace climg::ops
