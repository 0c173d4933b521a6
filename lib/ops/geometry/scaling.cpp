#include "ops/geometry/sampler.hpp"

#include "core/border.hpp"

#include <algorithm>
#include <cmath>

// Chooses and shapes the kernel for a map that does not mix the axes.

namespace climg::ops {
namespace {

void add_scale(engine::Step& step, const engine::Planner& planner, Resampling resampling,
               PixelType real) {
    const device::Tuning& tuning = *planner.tuning();
    const bool flat =
        resampling.order[0] == 0 && resampling.map[0][0] == std::rint(resampling.map[0][0]);
    if (flat) {
        auto& [z, y, x] = resampling.map;
        std::swap(z, y);
        std::swap(z[0], z[1]);
        std::swap(y[0], y[1]);
        std::swap(resampling.order[0], resampling.order[1]);
    }
    const int group = std::min(tuning.group, flat ? 64 : 128);
    const Index items_x = flat ? group : std::min(group, 16);
    const Index columns = tuning.lanes > 1 ? 64 : resampling.order[2] > 1 ? 2 : 4;
    const Index longest = tuning.group == 1 ? 64 : resampling.order[0] > 1 ? 32 : 16;
    Sampler sampler(step, planner, resampling, real, "geometry/scale.cl", group);
    sampler.program.define("ITEMS_X", items_x)
        .define("COLUMNS", columns)
        .define("LONGEST", longest)
        .define("MAY_FILL", resampling.border == Border::grid_constant);
    step.programs = {sampler.program};
    step.on_device = [=, busy = Index{tuning.resident_items}](const device::Launcher& launcher,
                                                              engine::Tiles inputs,
                                                              const device::Tile& tile) {
        const device::Tile output = tile.transposed(flat);
        // Long marches share their start, and short ones keep the device busy with a small image.
        Zyx<Index> block{1, group / items_x, items_x * columns};
        const auto [z, y, x] = cover(output, block, 0).count;
        const Index wanted = std::clamp<Index>(z * y * x * group / busy, 4, longest);
        block[0] = divide_up(output.shape().z, divide_up(output.shape().z, wanted));
        sampler.launch(launcher, "scale", cover(output, block, sampler.work / 2),
                       inputs.front().transposed(flat), output,
                       {static_cast<std::int32_t>(block[0])});
    };
}

/// False unless the rows and planes of a block share enough of their input.
bool try_magnify(engine::Step& step, const engine::Planner& planner, const Resampling& resampling,
                 PixelType real) {
    const device::Tuning& tuning = *planner.tuning();
    const auto grows = [&](std::size_t i) {
        return resampling.order[i] > 0 && resampling.map[i][i] > 1e-6 && resampling.map[i][i] < 0.8;
    };
    if (tuning.group < 128 || real != PixelType::float32 || !grows(0) || !grows(1) ||
        !(uses_fill(resampling.border) || resampling.border == Border::nearest)) {
        return false;
    }
    constexpr int group = 128;
    constexpr Index items_x = group / 8;
    constexpr Index longest = 16;
    // Enough for a cubic spline at a factor of 2. Each takes 264 bytes, and all else 3 KiB.
    const Index lines =
        std::min<Index>(108, (static_cast<Index>(tuning.local_memory) - 3072) / 264);
    Zyx<Index> block{longest, group / items_x, 4 * items_x};
    while (block[0] > 0 && span_of(resampling, 0, block) * span_of(resampling, 1, block) > lines) {
        --block[0];
    }
    if (block[0] < 4) {
        return false;
    }
    Sampler sampler(step, planner, resampling, real, "geometry/magnify.cl", group);
    sampler.program.define("ITEMS_X", items_x)
        .define("LINES", lines)
        .define("LONGEST", longest)
        .define("MAY_FILL", resampling.border == Border::grid_constant);
    step.programs = {sampler.program};
    step.on_device = [sampler, block](const device::Launcher& launcher, engine::Tiles inputs,
                                      const device::Tile& output) {
        sampler.launch(launcher, "magnify", cover(output, block, sampler.work / 4), inputs.front(),
                       output, {static_cast<std::int32_t>(block[0])});
    };
    return true;
}

} // namespace

void add_scaling(engine::Step& step, const engine::Planner& planner, const Resampling& resampling,
                 PixelType real) {
    if (!try_magnify(step, planner, resampling, real)) {
        add_scale(step, planner, resampling, real);
    }
}

} // namespace climg::ops
