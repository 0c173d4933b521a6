#include "core/border.hpp"
#include "ops/morphology/pass.hpp"

#include <algorithm>

// A box is separable: a rectangle in the plane, and then a line along z. A side that is too long
// for a tile gets a pass of its own.

namespace climg::ops {
namespace {

using engine::Node;
using engine::Planner;

/// Leaves out the offsets that can only meet pixels which nearer ones meet too.
Bounds shorten(Bounds bounds, const Shape& image, Border border) {
    for (std::size_t i = 0; i < 3; ++i) {
        const Index length = extents(image)[i];
        Index& first = bounds.first[i];
        Index& last = bounds.last[i];
        if (length == 1 && !uses_fill(border)) {
            first = last = 0;
        } else if (uses_fill(border) || border == Border::nearest) {
            first = std::clamp(first, -length, length);
            last = std::clamp(last, -length, length);
        } else if (bounds.size(i) > 2 * length + 1) {
            first = -length;
            last = length;
        }
    }
    return bounds;
}

/// The most columns of box.cl's tile.
Index widest_span(const Planner& planner, const Pass& pass) {
    const std::size_t key =
        std::max<std::size_t>(size_of(planner.stored(pass.input->info.type)), 4);
    constexpr std::size_t row_offsets = 1800; // Bytes of the same local memory.
    return static_cast<Index>(((planner.tuning()->local_memory - row_offsets) / (16 * key) - 1) /
                              32 * 32);
}

const Node& add_line(Planner& planner, const Pass& pass, std::size_t axis) {
    const bool along_x = axis == 2;
    const int group = std::min(planner.tuning()->group, 64);
    const int lanes = along_x ? 1 : planner.tuning()->lanes;
    device::Program program = pass.program(planner, "morphology/line.cl", group, lanes);
    program.define("ALONG_X", along_x);
    const Index length = pass.bounds.size(axis);
    const Zyx<Index> block =
        along_x ? Zyx<Index>{1, group, length} : Zyx<Index>{1, length, Index{group} * lanes};
    const auto corner = corner_of(pass.seen(axis == 0));
    return add_pass(planner, pass, axis == 0, [=](const PassLauncher& launch) {
        device::Groups groups = cover(launch.output(), block, 60);
        groups.iterations = 2 * length;
        launch(program, "line", groups, {}, {corner, static_cast<std::int32_t>(length)});
    });
}

const Node& add_rectangle(Planner& planner, const Pass& pass, bool transposed) {
    const Bounds bounds = pass.seen(transposed);
    const Index height = bounds.size(1);
    const Index width = bounds.size(2);
    if (!planner.tuning()->specialised) {
        const auto [x, y, z, unused] = corner_of(bounds);
        std::vector<Run> runs(static_cast<std::size_t>(height));
        for (std::int32_t row = y; Run & run : runs) {
            run = {z, row++, x, static_cast<std::int32_t>(width)};
        }
        return add_sweep(planner, pass, std::move(runs), transposed);
    }
    // Small tiles let more groups share a compute unit, and large ones waste less on overlap.
    // The numbers were chosen on an NVIDIA H100.
    const bool narrow = width <= 49;
    const Index span = std::min<Index>(narrow ? 256 : 512, widest_span(planner, pass));
    const int group = std::min(planner.tuning()->group, narrow ? 128 : 256);
    const bool packs = size_of(planner.stored(pass.input->info.type)) <= 2;
    const Index run = (packs || width == 1) && height >= 24 ? 32 : 16;
    device::Program program = pass.program(planner, "morphology/box.cl", group);
    program.define("WIDTH", width).define("HEIGHT", height).define("SPAN", span).define("RUN", run);
    return add_pass(
        planner, pass, transposed, [=, corner = corner_of(bounds)](const PassLauncher& launch) {
            const Index row = launch.output().shape().x;
            const Index columns =
                round_up(divide_up(row, divide_up(row, (span - width + 1) / run * run)), run);
            launch(program, "box",
                   cover(launch.output(), {1, run, columns},
                         40 + static_cast<double>(width + height) / 4),
                   {}, {corner, static_cast<std::int32_t>(columns)});
        });
}

/// The longest side that a rectangle's tile has room for.
Index longest_side(const Planner& planner, const Pass& pass) {
    if (planner.tuning()->specialised) {
        return std::min<Index>(widest_span(planner, pass) / 2 + 1, 201);
    }
    return planner.tuning()->lanes > 1 ? 255 : 63;
}

} // namespace

const Node& add_box(Planner& planner, Pass pass) {
    Bounds rest = shorten(pass.bounds, pass.input->info.shape, pass.border);
    const Index longest = longest_side(planner, pass);
    const Pass whole = pass;
    // Moves the axes that a step will do from `rest` to the pass. False if there is nothing to do.
    const auto take = [&](std::initializer_list<std::size_t> axes) {
        pass.bounds = {};
        for (const std::size_t axis : axes) {
            std::swap(pass.bounds.first[axis], rest.first[axis]);
            std::swap(pass.bounds.last[axis], rest.last[axis]);
        }
        const bool last = rest == Bounds{};
        pass.difference = last ? whole.difference : Difference::none;
        pass.other = last ? whole.other : nullptr;
        return pass.bounds != Bounds{} || (last && pass.input == whole.input);
    };
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (rest.size(axis) > longest && take({axis})) {
            pass.input = &add_line(planner, pass, axis);
        }
    }
    if (take({1, 2})) {
        pass.input = &add_rectangle(planner, pass, false);
    }
    if (take({0})) {
        pass.input = &add_rectangle(planner, pass, true);
    }
    return *pass.input;
}

} // namespace climg::ops
