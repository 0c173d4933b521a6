#include "ops/geometry/resample.hpp"

#include "reference/fixed_point.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

// Shapes and launches the kernels of cl_kernels/geometry. The shapes for groups of 1 were chosen
// with PoCL on an AMD Zen 4, and the others on an NVIDIA H100.

namespace climg::ops {
namespace {

using Row = std::array<std::int64_t, 8>;

/// A row of the map as cl_kernels/geometry/coordinates.cl reads it, in the order x, y, z, offset.
Row pack_row(const std::array<double, 4>& row, PixelType real, std::int64_t lift = FixedRow::lift) {
    if (real == PixelType::float64) {
        const auto bits = std::bit_cast<std::array<std::int64_t, 4>>(row);
        return {bits[2], bits[1], bits[0], bits[3]};
    }
    const auto [high, low] = FixedRow(row);
    return {high[2], high[1], high[0], high[3] + lift, low[2], low[1], low[0]};
}

bool is_separable(const Resampling& resampling) {
    const auto& [z, y, x] = resampling.map;
    return resampling.plane_shear == 0 && z[1] == 0 && z[2] == 0 && y[0] == 0 && y[2] == 0 &&
           x[0] == 0 && x[1] == 0;
}

/// What both kernels are compiled and called with.
struct Sampler {
    Resampling resampling;
    PixelType real;
    device::Program program;
    double work;

    Sampler(const engine::Step& step, const engine::Planner& planner, const Resampling& how,
            PixelType real_type, const char* file, int group)
        : resampling(how), real(real_type), program(file, group),
          work(60 + 6 * (how.order[0] + 1) * (how.order[1] + 1) * (how.order[2] + 1)) {
        const ImageInfo& input = step.inputs.front()->info;
        program.define("INPUT", planner.stored(input.type))
            .define("OUTPUT", planner.stored(step.output.type))
            .define("REAL", real)
            .define("ORDER_Z", how.order[0])
            .define("ORDER_Y", how.order[1])
            .define("ORDER_X", how.order[2]);
    }

    void launch(const device::Launcher& launcher, const char* kernel, const device::Groups& groups,
                const device::Tile& input, const device::Tile& output,
                std::initializer_list<device::Argument> more) const {
        const auto& [z, y, x] = resampling.map;
        std::vector<device::Argument> arguments{input,
                                                output,
                                                pack_row(x, real),
                                                pack_row(y, real),
                                                pack_row(z, real),
                                                resampling.border,
                                                {resampling.fill, output.type},
                                                {resampling.fill, real}};
        arguments.insert(arguments.end(), more);
        launcher.launch(program, kernel, groups, arguments);
    }
};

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

void add_gather(engine::Step& step, const engine::Planner& planner, const Resampling& resampling,
                PixelType real, Index padding) {
    const device::Tuning& tuning = *planner.tuning();
    const auto& [z, y, x] = resampling.map;
    const bool flat = z[1] == 0 && z[2] == 0 && y[0] == 0 && x[0] == 0;
    const int group = std::min(tuning.group, 128);
    const Index items_x = std::min(group, x[2] == 1 && y[2] == 0 && z[2] == 0 ? 32 : 16);
    const Index columns = group == 1 ? 32 : 1;
    const Index rows = group == 1 ? (flat ? 16 : 8) : flat ? 4 : 1;
    const Index planes = flat ? 1 : 16;
    const bool sheared = resampling.plane_shear != 0;
    const bool linear = *std::max_element(resampling.order.begin(), resampling.order.end()) == 1;
    Sampler sampler(step, planner, resampling, real, "geometry/gather.cl", group);
    sampler.program.define("ITEMS_X", items_x)
        .define("COLUMNS", columns)
        .define("ROWS", rows)
        .define("PLANES", planes)
        .define("SHEARED", sheared)
        .define("IN_EIGHTS", tuning.lanes > 1 && linear && !sheared && real == PixelType::float32);
    const Zyx<Index> block{planes, group / items_x * rows, items_x * columns};
    step.on_device = [sampler, block, padding](const device::Launcher& launcher,
                                               engine::Tiles inputs, const device::Tile& output) {
        sampler.launch(launcher, "gather", cover(output.aligned(block), block, sampler.work),
                       inputs.front(), output,
                       {pack_row({0, 0, 0, sampler.resampling.plane_shear}, sampler.real, 0),
                        static_cast<std::int32_t>(padding)});
    };
}

} // namespace

void add_sampler(engine::Step& step, const engine::Planner& planner, Resampling resampling,
                 PixelType real, Index padding) {
    if (is_separable(resampling)) {
        add_scale(step, planner, resampling, real);
    } else {
        add_gather(step, planner, resampling, real, padding);
    }
}

const engine::Node& add_average(engine::Planner& planner, const engine::Node& input, Axis axis,
                                const ImageInfo& output, PixelType real) {
    const Index from = input.info.shape[axis];
    const Index to = output.shape[axis];
    engine::Step step{.inputs = {&input}, .output = output};
    step.needs = [axis, from, to](std::size_t, Region window) {
        const Index end = divide_up((window.origin[axis] + window.shape[axis]) * from, to);
        window.origin[axis] = window.origin[axis] * from / to;
        window.shape[axis] = end - window.origin[axis];
        return window;
    };

    constexpr Index run = 4;
    const bool along_x = axis == Axis::x;
    const int group = std::min(planner.tuning()->group, 64);
    const int lanes = along_x ? 1 : planner.tuning()->lanes;
    device::Program program("geometry/average.cl", group, lanes);
    program.define("INPUT", planner.stored(input.info.type))
        .define("OUTPUT", planner.stored(output.type))
        .define("REAL", real)
        .define("ALONG_X", along_x)
        .define("RUN", run);
    const Zyx<Index> block =
        along_x ? Zyx<Index>{1, run, group} : Zyx<Index>{1, 1, run * group * lanes};
    step.on_device = [=](const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& tile) {
        const device::Tile result = tile.transposed(axis == Axis::z);
        const Index taps = from / to + 2;
        device::Groups groups = cover(result, block, 20 + 6 * static_cast<double>(taps));
        groups.iterations = 2 * run * taps;
        launch(program, "average", groups, {inputs.front().transposed(axis == Axis::z), result});
    };
    return planner.add(std::move(step));
}

} // namespace climg::ops
