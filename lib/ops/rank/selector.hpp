#pragma once

#include "engine/recipe.hpp"
#include "ops/morphology/offsets.hpp"

// What the kernels of a percentile share.

namespace climg::ops {

/// A percentile as a device sees it.
struct Selector {
    Selector(const Extremum& filter, double percent, PixelType stored);

    /// With the macros that cl_kernels/rank/select.cl expects.
    [[nodiscard]] device::Program program(const char* file, int group, int lanes) const;

    /// Fills in SELECT_PARAMETERS.
    void launch(const device::Launcher& launcher, const device::Program& program,
                const char* kernel, const device::Groups& groups, const device::Tile& input,
                const device::Tile& output, std::initializer_list<device::Argument> more) const;

    Bounds bounds;
    /// The footprint's pixels, counted from the corner of its bounds, in ascending order.
    std::vector<Zyx<std::int32_t>> cells;
    /// The rank that is wanted, for each number of NaNs among them.
    std::vector<std::int32_t> ranks;
    PixelType type;
    Border border;
    Scalar fill;
};

/// Has a step done by cl_kernels/rank/network.cl, unless the footprint is too large for that.
bool try_network(engine::Step& step, const device::Tuning& tuning, const Selector& selector);

/// The same for cl_kernels/rank/shifting.cl, which only a processor runs.
bool try_shifting(engine::Step& step, const device::Tuning& tuning, const Selector& selector);

/// Has a step done by cl_kernels/rank/planes.cl.
void add_planes(engine::Step& step, const device::Tuning& tuning, Selector selector);

} // namespace climg::ops
