#include "ops/geometry/sampler.hpp"

#include <algorithm>
#include <cmath>

// Chooses and shapes the kernel for a map that mixes the axes, such as a rotation.

namespace climg::ops {
namespace {

void add_gather(engine::Step& step, const engine::Planner& planner, const Resampling& resampling,
                PixelType real, Index padding) {
    const device::Tuning& tuning = *planner.tuning();
    const auto& [z, y, x] = resampling.map;
    const bool flat = z[1] == 0 && z[2] == 0 && y[0] == 0 && x[0] == 0;
    const int group = std::min(tuning.group, 128);
    const Index items_x = std::min(group, 16);
    const Index columns = group == 1 ? 32 : 1;
    const Index rows = group == 1 ? (flat ? 16 : 8) : flat ? 4 : 1;
    const Index planes = flat ? 1 : 16;
    const bool sheared = resampling.plane_shear != 0;
    const Index batch = resampling.highest_order() > 1 ? 1 : 4;
    const bool linear = resampling.highest_order() == 1;
    Sampler sampler(step, planner, resampling, real, "geometry/gather.cl", group);
    sampler.program.define("ITEMS_X", items_x)
        .define("COLUMNS", columns)
        .define("ROWS", rows)
        .define("PLANES", planes)
        .define("SHEARED", sheared)
        .define("BATCH", group == 1 || sheared ? 0 : batch)
        .define("IN_EIGHTS", tuning.lanes > 1 && linear && !sheared && real == PixelType::float32);
    const Zyx<Index> block{planes, group / items_x * rows, items_x * columns};
    step.programs = {sampler.program};
    step.on_device = [sampler, block, padding](const device::Launcher& launcher,
                                               engine::Tiles inputs, const device::Tile& output) {
        sampler.launch(launcher, "gather", cover(output.aligned(block), block, sampler.work),
                       inputs.front(), output,
                       {sampler.shear(), static_cast<std::int32_t>(padding)});
    };
}

/// Whether each row of the output comes from whole rows of the input, and stays within their ends.
bool moves_rows(const engine::Step& step, const Resampling& resampling) {
    const auto& [z, y, x] = resampling.map;
    const auto room = static_cast<double>(step.inputs.front()->info.shape.x - step.output.shape.x);
    return z[2] == 0 && y[2] == 0 && x == std::array<double, 4>{0, 0, 1, std::rint(x[3])} &&
           resampling.order[2] == 0 && x[3] >= 0 && x[3] <= room;
}

void add_rows(engine::Step& step, const engine::Planner& planner, const Resampling& resampling,
              PixelType real, Index padding) {
    const int group = std::min(planner.tuning()->group, 128);
    const Index items_x = std::min(group, 16);
    Sampler sampler(step, planner, resampling, real, "geometry/rows.cl", group);
    sampler.program.define("ITEMS_X", items_x)
        .define("BATCH", resampling.highest_order() > 1 ? 4 : 8)
        .define("SHEARED", resampling.plane_shear != 0)
        .define("MAY_FILL", resampling.border == Border::grid_constant);
    step.programs = {sampler.program};
    step.on_device = [=](const device::Launcher& launcher, engine::Tiles inputs,
                         const device::Tile& output) {
        const Index row = output.shape().x;
        const Index width = round_up(divide_up(row, divide_up(row, 1024)), items_x);
        sampler.launch(launcher, "rows",
                       cover(output, {1, group / items_x, width}, sampler.work / 4), inputs.front(),
                       output,
                       {sampler.shear(), static_cast<std::int32_t>(padding),
                        static_cast<std::int32_t>(width)});
    };
}

/// False if the spline is too cheap to gain from a brick, or if that would not fit.
bool try_brick(engine::Step& step, const engine::Planner& planner, const Resampling& resampling,
               PixelType real) {
    const device::Tuning& tuning = *planner.tuning();
    const auto [along_z, along_y, along_x] = resampling.order;
    if (tuning.group < 128 || real != PixelType::float32 || resampling.plane_shear != 0 ||
        (along_z + 1) * (along_y + 1) * (along_x + 1) < 27) {
        return false;
    }
    constexpr int group = 128;
    constexpr Index deepest = 48;
    constexpr Index loads = 8;
    // A larger brick would leave room for too few groups on a compute unit.
    const Index capacity =
        std::min<Index>(6500, static_cast<Index>(tuning.local_memory) / 4 - 2 * deepest);
    constexpr Index items_x = 8;
    for (Zyx<Index> block{8, group / items_x, items_x}; block[0] > 1; block[0] /= 2) {
        Zyx<Index> brick{std::max(span_of(resampling, 0, block), loads),
                         span_of(resampling, 1, block), span_of(resampling, 2, block)};
        brick[2] |= 1; // Or its columns would lie in few banks of local memory.
        if (brick[0] > deepest || brick[0] * brick[1] * brick[2] > capacity) {
            continue;
        }
        Sampler sampler(step, planner, resampling, real, "geometry/brick.cl", group);
        sampler.program.define("ITEMS_X", items_x)
            .define("CAPACITY", capacity)
            .define("DEEPEST", deepest)
            .define("LOADS", loads)
            .define("SHEARED", false)
            .define("MAY_FILL", resampling.border == Border::grid_constant);
        const std::array layout{static_cast<std::int32_t>(brick[2]),
                                static_cast<std::int32_t>(brick[1]),
                                static_cast<std::int32_t>(brick[0]), 0};
        step.programs = {sampler.program};
        step.on_device = [sampler, block, layout](const device::Launcher& launcher,
                                                  engine::Tiles inputs,
                                                  const device::Tile& output) {
            sampler.launch(launcher, "brick", cover(output.aligned(block), block, sampler.work),
                           inputs.front(), output, {layout, static_cast<std::int32_t>(block[0])});
        };
        return true;
    }
    return false;
}

} // namespace

void add_mixing(engine::Step& step, const engine::Planner& planner, const Resampling& resampling,
                PixelType real, Index padding) {
    if (moves_rows(step, resampling)) {
        add_rows(step, planner, resampling, real, padding);
    } else if (!try_brick(step, planner, resampling, real)) {
        add_gather(step, planner, resampling, real, padding);
    }
}

} // namespace climg::ops
