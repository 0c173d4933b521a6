#include "reference/convolve.hpp"

#include "core/axes.hpp"
#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"
#include "reference/borders.hpp"

#include <algorithm>

namespace climg::reference {
namespace {

/// Columns that are summed together, so that the sums stay in cache.
constexpr Index strip = 1024;
constexpr Index sums_worth_a_thread = Index{1} << 16;

/// Adds `weight` times a row of pixels to the sums.
template <class T, class Real> void add(std::span<Real> sums, Real weight, const void* pixels) {
    for (const auto* pixel = static_cast<const T*>(pixels); Real & sum : sums) {
        sum += weight * static_cast<Real>(*pixel++);
    }
}

template <class T, class Real> Real load(const void* pixel) {
    return static_cast<Real>(*static_cast<const T*>(pixel));
}

template <class Real> struct Convolution {
    /// The pixel `offset` along the axis from one of the whole image, or null for the fill value.
    [[nodiscard]] const std::byte* neighbour(Position at, Index offset) const {
        at[axis] = fold(at[axis] + offset, input.whole[axis], border);
        if (at[axis] == no_pixel) {
            return nullptr;
        }
        for (const Axis each : spatial_axes) {
            at[each] -=
                input.origin[each] - (at[each] < input.origin[each] ? input.whole[each] : 0);
        }
        return input.pixels.data(at);
    }

    [[nodiscard]] Index radius() const { return std::ssize(weights) / 2; }

    [[nodiscard]] Real weight(Index offset) const {
        return static_cast<Real>(weights[static_cast<std::size_t>(radius() + offset)]);
    }

    void along_row(const Position& at, std::vector<Real>& line, std::span<Real> sums) const {
        const auto read = dispatch(input.pixels.type(), []<class T>(T) { return load<T, Real>; });
        line.resize(sums.size() + weights.size() - 1);
        for (Index offset = -radius(); Real & value : line) {
            const std::byte* pixel = neighbour(at, offset++);
            value = pixel ? read(pixel) : fill;
        }
        for (Index offset = -radius(); offset <= radius(); ++offset) {
            add<Real>(sums, weight(offset), line.data() + radius() + offset);
        }
    }

    void across_rows(const Position& at, std::vector<Real>& line, std::span<Real> sums) const {
        const auto add_row = dispatch(input.pixels.type(), []<class T>(T) { return add<T, Real>; });
        line.resize(sums.size(), fill);
        for (Index offset = -radius(); offset <= radius(); ++offset) {
            const std::byte* row = neighbour(at, offset);
            row ? add_row(sums, weight(offset), row) : add<Real>(sums, weight(offset), line.data());
        }
    }

    Axis axis;
    std::span<const double> weights;
    Border border;
    Real fill;
    const InputWindow& input;
};

Index strips_in(const Shape& shape) {
    return shape.pixels() / shape.x * divide_up(shape.x, strip);
}

Index grain(const Shape& shape) {
    return sums_worth_a_thread / std::min(shape.x, strip);
}

template <class Real> void run(const Convolution<Real>& convolution, const OutputWindow& output) {
    const Shape& shape = output.pixels.shape();
    const Index across = divide_up(shape.x, strip);
    parallel_for(strips_in(shape), grain(shape), [&](Index begin, Index end) {
        std::vector<Real> line;
        std::vector<Real> sums;
        for (Index task = begin; task < end; ++task) {
            Region part{.origin = row_position(shape, task / across)};
            part.origin.x = task % across * strip;
            part.shape.x = std::min(strip, shape.x - part.origin.x);
            Position at = part.origin;
            for (const Axis each : spatial_axes) {
                at[each] += output.origin[each];
            }
            sums.assign(static_cast<std::size_t>(part.shape.x), 0);
            convolution.axis == Axis::x ? convolution.along_row(at, line, sums)
                                        : convolution.across_rows(at, line, sums);
            copy_serially({sums.data(), part.shape}, output.pixels.crop(part));
        }
    });
}

} // namespace

void convolve(Axis axis, std::span<const double> weights, Border border, double fill,
              const InputWindow& input, const OutputWindow& output, PixelType real) {
    if (real == PixelType::float32) {
        run<float>({axis, weights, border, static_cast<float>(fill), input}, output);
    } else {
        run<double>({axis, weights, border, fill, input}, output);
    }
}

std::size_t convolve_scratch(Axis axis, Index radius, const Shape& output_tile) {
    const Index threads =
        std::clamp<Index>(strips_in(output_tile) / grain(output_tile), 1, thread_count());
    const Index values = 2 * std::min(output_tile.x, strip) + (axis == Axis::x ? 2 * radius : 0);
    return static_cast<std::size_t>(threads * values) * sizeof(double);
}

} // namespace climg::reference
