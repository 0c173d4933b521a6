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
        } else if (!uses_fill(border) && first < 1 - length && last >= length) {
            first = 1 - length;
            last = length - 1;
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

const Node& add_line(Planner& planner, const Pass& pass, std::size_t axis) {
    const bool along_x = axis == 2;
    const int group = std::min(planner.tuning()->group, 64);
    const int lanes = along_x ? 1 : planner.tuning()->lanes;
    device::Program program = pass.program(planner, "morphology/line.cl", group, lanes);
    program.define("ALONG_X", along_x);
    const Index length = pass.bounds.size(axis);
    const Zyx<Index> block =
        along_x ? Zyx<Index>{1, group, length} : Zyx<Index>{1, length, Index{group} * lanes};
    const auto corner = device::as_xyz(pass.seen(axis == 0).first);
    const auto launch_lines = [=](const PassLauncher& launch) {
        device::Groups groups = cover(launch.output(), block, 60);
        groups.iterations = 2 * length;
        launch(program, "line", groups, {}, {corner, static_cast<std::int32_t>(length)});
    };
    return add_pass(planner, pass, {.passes = 2, .transposed = axis == 0, .launch = launch_lines});
}

} // namespace

const Node& add_box(Planner& planner, Pass pass) {
    Bounds rest = shorten(pass.bounds, pass.input->info.shape, pass.border);
    const Index longest = longest_side(*planner.tuning());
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

const Node* try_box_twice(Planner& planner, const Pass& pass) {
    const Bounds bounds = shorten(pass.bounds, pass.input->info.shape, pass.border);
    Pass plane = pass;
    plane.bounds = {{0, bounds.first[1], bounds.first[2]}, {0, bounds.last[1], bounds.last[2]}};
    if (!gains_from_twice(planner, plane)) {
        return nullptr;
    }
    if (bounds.size(0) == 1) {
        return &add_rectangle(planner, plane, false);
    }
    // In a volume, the line along z comes first in one filter, and last in the other.
    Pass line{.input = pass.input,
              .bounds = {{bounds.first[0]}, {bounds.last[0]}},
              .maximum = pass.maximum,
              .border = pass.border};
    plane.input = &add_box(planner, line);
    line.difference = std::exchange(plane.difference, Difference::none);
    line.other = std::exchange(plane.other, nullptr);
    line.input = &add_rectangle(planner, plane, false);
    line.maximum = !line.maximum;
    return &add_box(planner, line);
}

} // namespace climg::ops
