#pragma once

#include "ops/geometry/resample.hpp"

// What the kernels of cl_kernels/geometry share on the host. Their shapes for groups of 1 were
// chosen with PoCL on an AMD Zen 4, and the others on an NVIDIA H100.

namespace climg::ops {

/// A row of the map as cl_kernels/geometry/coordinates.cl reads it, in the order x, y, z, offset.
using PackedRow = std::array<std::int64_t, 8>;

/// What all the kernels are compiled and called with.
struct Sampler {
    Resampling resampling;
    PixelType real;
    PixelType made;
    device::Program program;
    double work;

    Sampler(const engine::Step& step, const engine::Planner& planner, const Resampling& how,
            PixelType real_type, const char* file, int group);

    /// A row whose offset is Resampling::plane_shear.
    [[nodiscard]] PackedRow shear() const;

    void launch(const device::Launcher& launcher, const char* kernel, const device::Groups& groups,
                const device::Tile& input, const device::Tile& output,
                std::initializer_list<device::Argument> more) const;
};

/// How many pixels of an axis of the input a block of the output needs, wherever it lies.
Index span_of(const Resampling& resampling, std::size_t axis, const Zyx<Index>& block);

/// As add_sampler(), for a map that keeps the axes apart, and for one that does not.
void add_scaling(engine::Step& step, const engine::Planner& planner, const Resampling& resampling,
                 PixelType real);
void add_mixing(engine::Step& step, const engine::Planner& planner, const Resampling& resampling,
                PixelType real, Index padding);

} // namespace climg::ops
