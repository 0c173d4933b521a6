#include "ops/geometry/resample.hpp"

#include "core/pixel.hpp"
#include "engine/reach.hpp"
#include "ops/arrangement/pick.hpp"
#include "ops/arrangement/sideways.hpp"
#include "ops/geometry/matrix.hpp"
#include "ops/geometry/prefilter.hpp"
#include "reference/resample.hpp"

#include <algorithm>
#include <cmath>

namespace climg::ops {
namespace {

using engine::Node;
using engine::Planner;

engine::Step sampling_step(const Resampling& resampling, const Zyx<Index>& margins,
                           const Node& input, const ImageInfo& output) {
    const auto needs = [resampling, margins, whole = input.info.shape](std::size_t,
                                                                       const Region& tile) {
        Region window = tile;
        for (std::size_t i = 0; i < 3; ++i) {
            const auto& row = resampling.map[i];
            // Fractions are rounded in other ways by whoever samples, so they get some slack.
            const bool whole_numbers = std::all_of(
                row.begin(), row.end(), [](double entry) { return entry == std::rint(entry); });
            const double slack = whole_numbers && resampling.order[i] == 0 ? 0 : 1e-5;
            double low = row[3] - slack;
            double high = row[3] + slack;
            for (std::size_t j = 0; j < 3; ++j) {
                const double first = row[j] * static_cast<double>(tile.origin[spatial_axes[j]]);
                const double last =
                    first + row[j] * static_cast<double>(tile.shape[spatial_axes[j]] - 1);
                low += std::min(first, last);
                high += std::max(first, last);
            }
            const double shear =
                i == 1 ? std::min(std::abs(resampling.plane_shear), Resampling::max_coordinate) : 0;
            const Index sheared = shear > 0 ? static_cast<Index>(std::ceil(shear)) + 1 : 0;
            reach_taps(window, spatial_axes[i], low, high, margins[i] + sheared, extents(whole)[i],
                       resampling.border);
        }
        return window;
    };
    return {.inputs = {&input}, .output = output, .needs = needs};
}

const Node& add_on_host(Planner& planner, const Resampling& resampling, const Node& input,
                        const ImageInfo& output) {
    const auto margin = [&](std::size_t axis) {
        return reference::resample_margin(resampling, axis);
    };
    engine::Step step = sampling_step(resampling, {margin(0), margin(1), margin(2)}, input, output);
    step.on_host = [resampling](engine::InputWindows inputs, const OutputWindow& tile) {
        reference::resample(resampling, inputs.front(), tile);
    };
    step.scratch = [resampling](const Shape& window, const Shape& tile) {
        return reference::resample_scratch(resampling, window, tile);
    };
    return planner.add(std::move(step));
}

/// Where one output pixel is the mean of very many, the CPU path averages an axis at a time, as
/// devices do. The engine can then work through an input that the budget does not hold.
const Node& shrink_on_host(Planner& planner, Resampling& resampling, const Node& input,
                           const Shape& output) {
    constexpr Index many = 1 << 16;
    const Node* source = &input;
    for (std::size_t i = 0; i < 2; ++i) {
        const bool more_follow = resampling.averaged[2] || (i == 0 && resampling.averaged[1]);
        if (resampling.averaged[i] && more_follow &&
            source->info.shape.pixels() / output.pixels() > many) {
            Resampling one_axis{.map = identity_map, .border = resampling.border};
            std::swap(one_axis.map[i], resampling.map[i]);
            std::swap(one_axis.averaged[i], resampling.averaged[i]);
            ImageInfo smaller{.shape = source->info.shape, .type = PixelType::float64};
            smaller.shape[spatial_axes[i]] = output[spatial_axes[i]];
            source = &add_on_host(planner, one_axis, *source, smaller);
        }
    }
    return *source;
}

/// A quarter turn, say, only puts the axes in another order and reverses some. Null for a map that
/// does more, or that reaches beyond the input.
const Node* try_picking(Planner& planner, const Resampling& resampling, const Node& input,
                        const ImageInfo& output) {
    if (!resampling.is_nearest() || resampling.plane_shear != 0 || output.type != input.info.type) {
        return nullptr;
    }
    Lattice lattice{input.info.shape};
    AxisOrder order = all_axes;
    Zyx<bool> taken{};
    for (std::size_t i = 0; i < 3; ++i) {
        const auto& row = resampling.map[i];
        // An axis of one pixel has no step, and so fits whichever place is left.
        std::size_t j = 0;
        const auto fits = [&] {
            const double length = std::abs(row[0]) + std::abs(row[1]) + std::abs(row[2]);
            return length == 0 ? extents(output.shape)[j] == 1
                               : length == 1 && std::abs(row[j]) == 1;
        };
        while (j < 3 && (taken[j] || !fits())) {
            ++j;
        }
        if (j == 3 || row[3] != std::rint(row[3])) {
            return nullptr;
        }
        const Axis axis = spatial_axes[i];
        taken[j] = true;
        order[static_cast<std::size_t>(spatial_axes[j])] = axis;
        lattice.shape[axis] = extents(output.shape)[j];
        lattice.first[axis] = static_cast<Index>(row[3]);
        lattice.step[axis] = row[j] < 0 ? -1 : 1;
        const Region read = lattice.bounds({.shape = lattice.shape});
        if (read.origin[axis] < 0 ||
            read.origin[axis] + read.shape[axis] > input.info.shape[axis]) {
            return nullptr;
        }
    }
    return &planner.add(pick_step(planner, input, lattice, order, output));
}

/// The same transform, for an input and an output in which x and another axis have changed places.
Resampling exchanged(Resampling resampling, Axis axis) {
    const std::size_t other = axis == Axis::z ? 0 : 1;
    std::swap(resampling.map[other], resampling.map[2]);
    for (auto& row : resampling.map) {
        std::swap(row[other], row[2]);
    }
    std::swap(resampling.order[other], resampling.order[2]);
    std::swap(resampling.averaged[other], resampling.averaged[2]);
    return resampling;
}

} // namespace

void check_order(int order) {
    if (order < 0 || order > 5) {
        throw InvalidArgument(text("the order is ", order, "; expected 0 to 5"));
    }
}

void reach_taps(Region& window, Axis axis, double low, double high, Index margin, Index length,
                Border border) {
    const auto last = static_cast<double>(length - 1);
    if (border == Border::constant || border == Border::nearest) {
        low = std::clamp(low, 0.0, last);
        high = std::clamp(high, 0.0, last);
    }
    const bool wraps = border == Border::wrap && length > 1 && (low < 0 || high > last);
    if (wraps) {
        // Its period is one pixel short of the torus, and either edge may stand for the other.
        const double turns = std::floor(low / last);
        low -= turns * last + 2;
        high -= turns * last - 2;
    }
    const bool mirrors = border == Border::constant || (border == Border::wrap && !wraps);
    engine::reach(window, axis, static_cast<Index>(std::floor(low)) - margin,
                  static_cast<Index>(std::ceil(high)) + margin, length,
                  mirrors ? Border::mirror : border);
}

const Node& add_coefficients(Planner& planner, Resampling& resampling, const Node& input,
                             PixelType real) {
    const bool padded =
        resampling.border == Border::nearest || resampling.border == Border::grid_constant;
    std::vector<Axis> filtered;
    for (const std::size_t i : {2U, 1U, 0U}) {
        if (resampling.prefilter && resampling.order[i] > 1) {
            filtered.push_back(spatial_axes[i]);
            resampling.map[i][3] += padded ? static_cast<double>(Resampling::padding) : 0;
        }
    }
    return add_prefilter(planner, input, filtered, resampling.highest_order(), resampling.border,
                         padded, resampling.fill, real);
}

const Node& add_resampling(Planner& planner, Resampling resampling, const Node& input,
                           const ImageInfo& output) {
    if (planner.tuning() == nullptr) {
        const Node& source = shrink_on_host(planner, resampling, input, output.shape);
        return add_on_host(planner, resampling, source, output);
    }
    if (const Node* copy = try_picking(planner, resampling, input, output)) {
        return *copy;
    }
    if (const auto axis = better_than_x(planner, output.shape);
        axis && axis == better_than_x(planner, input.info.shape) && resampling.plane_shear == 0) {
        ImageInfo turned = output;
        std::swap(turned.shape[*axis], turned.shape.x);
        const Node& on_its_side = add_exchange(planner, input, *axis);
        return add_exchange(
            planner, add_resampling(planner, exchanged(resampling, *axis), on_its_side, turned),
            *axis);
    }
    const bool interpolates = resampling.order != Zyx<int>{};
    const bool averages = resampling.averaged != Zyx<bool>{};
    const PixelType real = planner.real(
        (interpolates || averages) && (needs_double(input.info.type) || needs_double(output.type)));

    // Averaging comes first, since it leaves less for the other steps.
    const Node* source = &input;
    for (std::size_t i = 0; i < 3; ++i) {
        if (std::exchange(resampling.averaged[i], false)) {
            resampling.map[i] = identity_map[i];
            ImageInfo smaller{.shape = source->info.shape, .type = real};
            smaller.shape[spatial_axes[i]] = output.shape[spatial_axes[i]];
            const bool done = !interpolates && smaller.shape == output.shape;
            source = &add_average(planner, *source, spatial_axes[i], done ? output : smaller, real);
            if (done) {
                return *source;
            }
        }
    }

    const Index unpadded = source->info.shape.y;
    source = &add_coefficients(planner, resampling, *source, real);
    const Index padding = (source->info.shape.y - unpadded) / 2;

    const auto margin = [&](std::size_t axis) {
        // A sheared sample is clamped to the image within its padding.
        return resampling.order[axis] / 2 +
               (resampling.plane_shear != 0 && axis == 1 ? padding : 0);
    };
    engine::Step step =
        sampling_step(resampling, {margin(0), margin(1), margin(2)}, *source, output);
    add_sampler(step, planner, resampling, real, padding);
    return planner.add(std::move(step));
}

} // namespace climg::ops
