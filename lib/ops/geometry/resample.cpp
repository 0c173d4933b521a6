#include "ops/geometry/resample.hpp"

#include "core/pixel.hpp"
#include "engine/reach.hpp"
#include "ops/geometry/matrix.hpp"
#include "ops/geometry/prefilter.hpp"
#include "reference/resample.hpp"

#include <algorithm>
#include <cmath>

namespace climg::ops {
namespace {

using engine::Node;
using engine::Planner;

/// Sets one axis of a window to hold the taps of the coordinates from `low` to `high`.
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

} // namespace

const Node& add_resampling(Planner& planner, Resampling resampling, const Node& input,
                           const ImageInfo& output) {
    if (planner.tuning() == nullptr) {
        const Node& source = shrink_on_host(planner, resampling, input, output.shape);
        return add_on_host(planner, resampling, source, output);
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

    const bool padded =
        resampling.border == Border::nearest || resampling.border == Border::grid_constant;
    Zyx<Index> padding{};
    for (const std::size_t i : {2U, 1U, 0U}) {
        if (resampling.prefilter && resampling.order[i] > 1) {
            source = &add_prefilter(planner, *source, spatial_axes[i], resampling.order[i],
                                    resampling.border, padded, resampling.fill, real);
            padding[i] = padded ? Resampling::padding : 0;
            resampling.map[i][3] += static_cast<double>(padding[i]);
        }
    }

    const auto margin = [&](std::size_t axis) {
        // A sheared sample is clamped to the image within its padding.
        return resampling.order[axis] / 2 +
               (resampling.plane_shear != 0 && axis == 1 ? padding[1] : 0);
    };
    engine::Step step =
        sampling_step(resampling, {margin(0), margin(1), margin(2)}, *source, output);
    add_sampler(step, planner, resampling, real, padding[1]);
    return planner.add(std::move(step));
}

} // namespace climg::ops
