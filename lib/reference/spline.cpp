// One causal and one anticausal recursion for each pole (Unser, Aldroubi and Eden 1993). This is
// exact where the window holds a whole axis. Where it is cut, the error fades within the margin.

#include "reference/spline.hpp"

#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"
#include "reference/borders.hpp"

#include <algorithm>
#include <cmath>

namespace climg::reference {
namespace {

constexpr Index coefficients_worth_a_thread = Index{1} << 16;

/// The roots inside the unit circle of the sampled B-spline's z-transform, the largest first.
std::vector<double> poles(int order) {
    // The transform is symmetric, so it is a polynomial in w = z + 1 / z.
    const auto pole = [](double w) { return 2 / (w - std::sqrt(w * w - 4)); };
    switch (order) {
    case 2: return {pole(-6)};
    case 3: return {pole(-4)};
    case 4: return {pole(-38 + std::sqrt(1216.0)), pole(-38 - std::sqrt(1216.0))};
    default: return {pole(-13 + std::sqrt(105.0)), pole(-13 - std::sqrt(105.0))};
    }
}

/// After how many steps a pole's influence is below `share`.
Index horizon(double pole, double share) {
    return static_cast<Index>(std::ceil(std::log(share) / std::log(std::abs(pole))));
}

/// How the recursion continues a line, padded or not, at its ends. These are SciPy's choices.
Border line_border(Border border) {
    switch (border) {
    case Border::nearest:
    case Border::reflect: return Border::reflect;
    case Border::grid_wrap: return Border::grid_wrap;
    default: return Border::mirror;
    }
}

/// Lines that are filtered side by side, since each step of one line waits for the last.
struct Lines {
    static constexpr Index most = 64;

    [[nodiscard]] double& at(Index i, Index line) const { return first[i * step + line * spacing]; }

    double* first;
    Index length;
    Index step;
    Index count;
    Index spacing;
};

/// Replaces element `start` by the sum of pole^k times the element k steps on in `direction`.
void start_recursion(const Lines& lines, double pole, Border border, Index start, Index direction) {
    std::array<double, Lines::most> sums{};
    double power = 1;
    for (Index k = 0, terms = horizon(pole, 1e-17); k < terms; ++k) {
        const Index i = fold(start + direction * k, lines.length, border);
        for (Index line = 0; line < lines.count; ++line) {
            sums[static_cast<std::size_t>(line)] += power * lines.at(i, line);
        }
        power *= pole;
    }
    for (Index line = 0; line < lines.count; ++line) {
        lines.at(start, line) = sums[static_cast<std::size_t>(line)];
    }
}

void apply_pole(const Lines& lines, double pole, Border border) {
    const Index last = lines.length - 1;
    start_recursion(lines, pole, border, 0, -1);
    for (Index i = 1; i <= last; ++i) {
        for (Index line = 0; line < lines.count; ++line) {
            lines.at(i, line) += pole * lines.at(i - 1, line);
        }
    }

    const double gain = (1 - pole) * (1 - pole);
    if (border == Border::grid_wrap) {
        start_recursion(lines, pole, border, last, 1);
    }
    for (Index line = 0; line < lines.count; ++line) {
        double& end = lines.at(last, line);
        if (border == Border::mirror) {
            end = (end + pole * lines.at(last - 1, line)) / (1 - pole * pole);
        } else if (border == Border::reflect) {
            end /= 1 - pole;
        }
        end *= gain;
    }
    for (Index i = last - 1; i >= 0; --i) {
        for (Index line = 0; line < lines.count; ++line) {
            lines.at(i, line) = gain * lines.at(i, line) + pole * lines.at(i + 1, line);
        }
    }
}

/// Filters elements [begin, end) of every line along one axis of a dense image.
void filter_axis(Image& image, Axis axis, Index begin, Index end, int order, Border border) {
    if (end - begin < 2) {
        return;
    }
    const Index length = image.shape()[axis];
    const Index step = dense_strides(image.shape(), PixelType::uint8)[axis];
    const Index all_lines = image.shape().pixels() / length;
    // Lines are evenly spaced within a sheet: one pixel apart, or along x one row.
    const Index sheet = step == 1 ? all_lines : step;
    const Index spacing = step == 1 ? length : 1;
    const Index together = step == 1 ? 4 : Lines::most;
    double* values = image.pixels<double>().data() + begin * step;
    const auto all_poles = poles(order);

    parallel_for(
        all_lines, divide_up(coefficients_worth_a_thread, length), [&](Index line, Index stop) {
            while (line < stop) {
                const Lines lines{.first = values + line / sheet * length * step +
                                           line % sheet * spacing,
                                  .length = end - begin,
                                  .step = step,
                                  .count = std::min({together, stop - line, sheet - line % sheet}),
                                  .spacing = spacing};
                for (const double pole : all_poles) {
                    apply_pole(lines, pole, border);
                }
                line += lines.count;
            }
        });
}

/// One axis of a window on the padded image.
struct PaddedAxis {
    PaddedAxis(const InputWindow& input, Axis axis, Index pad, Border border)
        : whole(input.whole[axis] + 2 * pad) {
        const Index length = input.whole[axis];
        const Index start = modulo(input.origin[axis], length);
        const Index stop = start + input.pixels.shape()[axis];
        Index end = whole;
        if (stop - start < length) {
            origin = start == 0 ? 0 : start + pad;
            end = stop + (stop < length ? pad : stop == length ? 2 * pad : 3 * pad);
        }
        sources.reserve(static_cast<std::size_t>(end - origin));
        for (Index i = origin; i < end; ++i) {
            const Index pixel = fold(i % whole - pad, length, border);
            sources.push_back(pixel == no_pixel ? no_pixel : modulo(pixel - start, length));
        }
    }

    [[nodiscard]] Index size() const { return static_cast<Index>(sources.size()); }
    [[nodiscard]] Index source(Index i) const { return sources[static_cast<std::size_t>(i)]; }

    Index whole;
    Index origin = 0;
    std::vector<Index> sources; ///< For each element, a place in the input window or `no_pixel`.
};

void load(const ConstImageView& input, const Zyx<PaddedAxis>& axes, double fill, Image& values) {
    const Shape& shape = values.shape();
    double* first = values.pixels<double>().data();
    const auto load_row = [&](Position at, double* row) {
        at.z = axes[0].source(at.z);
        at.y = axes[1].source(at.y);
        if (at.z == no_pixel || at.y == no_pixel) {
            std::fill_n(row, shape.x, fill);
            return;
        }
        dispatch(input.type(), [&]<class T>(T) {
            const auto* pixels = reinterpret_cast<const T*>(input.data(at));
            std::transform(axes[2].sources.begin(), axes[2].sources.end(), row, [&](Index x) {
                return x == no_pixel ? fill : static_cast<double>(pixels[x]);
            });
        });
    };
    parallel_for(shape.pixels() / shape.x, divide_up(coefficients_worth_a_thread, shape.x),
                 [&](Index begin, Index end) {
                     for (Index row = begin; row < end; ++row) {
                         load_row(row_position(shape, row), first + row * shape.x);
                     }
                 });
}

} // namespace

bool is_prefiltered(const Resampling& resampling, std::size_t axis) {
    return resampling.prefilter && resampling.order[axis] >= 2;
}

Index padding(const Resampling& resampling, std::size_t axis) {
    const Border border = resampling.border;
    const bool pads = border == Border::nearest || border == Border::grid_constant;
    return pads && is_prefiltered(resampling, axis) ? Resampling::padding : 0;
}

Index prefilter_reach(int order) {
    return horizon(poles(order).front(), 1e-12);
}

Coefficients::Coefficients(const Resampling& resampling, const InputWindow& input)
    : origin_(input.origin), whole_(input.whole) {
    const auto padded = [&](std::size_t i) {
        return PaddedAxis(input, spatial_axes[i], padding(resampling, i), resampling.border);
    };
    const Zyx<PaddedAxis> axes{padded(0), padded(1), padded(2)};
    Shape shape = input.pixels.shape();
    for (std::size_t i = 0; i < 3; ++i) {
        origin_[spatial_axes[i]] = axes[i].origin;
        whole_[spatial_axes[i]] = axes[i].whole;
        shape[spatial_axes[i]] = axes[i].size();
    }
    values_ = Image::uninitialized({.shape = shape, .type = PixelType::float64});
    load(input.pixels, axes, saturate<double>(resampling.fill), values_);

    const Border border = line_border(resampling.border);
    for (std::size_t i = 0; i < 3; ++i) {
        if (is_prefiltered(resampling, i)) {
            // Where a window runs past the image's end, only `grid_wrap` continues smoothly.
            const Index size = axes[i].size();
            const Index seam =
                border == Border::grid_wrap ? size : std::min(size, axes[i].whole - axes[i].origin);
            filter_axis(values_, spatial_axes[i], 0, seam, resampling.order[i], border);
            filter_axis(values_, spatial_axes[i], seam, size, resampling.order[i], border);
        }
    }
}

} // namespace climg::reference
