#include "reference/convolve.hpp"

#include "core/axes.hpp"
#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"
#include "reference/borders.hpp"

#include <algorithm>
#include <utility>

namespace climg::reference {
namespace {

/// The most columns that are summed together, so that the sums stay in cache.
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

/// An image that its border continues for ever.
template <class Real> struct Continued {
    /// The pixel at a place in the whole image, or null for the fill value.
    [[nodiscard]] const std::byte* pixel(Position at) const {
        for (const Axis axis : spatial_axes) {
            at[axis] = locate(axis, at[axis]);
            if (at[axis] == no_pixel) {
                return nullptr;
            }
        }
        return input.pixels.data(at);
    }

    /// Fills `line` with the values from a place on, along x.
    void read(Position at, std::span<Real> line) const {
        const auto load_one =
            dispatch(input.pixels.type(), []<class T>(T) { return load<T, Real>; });
        Index x = std::exchange(at.x, input.origin.x);
        const std::byte* row = pixel(at);
        for (Real& value : line) {
            const Index column = locate(Axis::x, x++);
            value = row != nullptr && column != no_pixel
                        ? load_one(row + column * input.pixels.strides().x)
                        : fill;
        }
    }

    /// Where the window holds an index, or `no_pixel`.
    [[nodiscard]] Index locate(Axis axis, Index index) const {
        index = fold(index, input.whole[axis], border);
        const Index origin = input.origin[axis];
        return index == no_pixel ? no_pixel
                                 : index - origin + (index < origin ? input.whole[axis] : 0);
    }

    const InputWindow& input;
    Border border;
    Real fill;
};

/// Adds to the sums of a strip, given its first pixel and some room to work in.
template <class Real>
using AddSums = std::function<void(Position at, std::vector<Real>& room, std::span<Real> sums)>;

template <class Real>
AddSums<Real> along_axis(const Continued<Real>& image, Axis axis, std::span<const double> weights,
                         Index shift) {
    const auto add_row =
        dispatch(image.input.pixels.type(), []<class T>(T) { return add<T, Real>; });
    return [=](Position at, std::vector<Real>& line, std::span<Real> sums) {
        at[axis] += shift - std::ssize(weights) / 2;
        if (axis == Axis::x) {
            line.resize(sums.size() + weights.size() - 1);
            image.read(at, line);
            for (const Real* values = line.data(); const double weight : weights) {
                add<Real>(sums, static_cast<Real>(weight), values++);
            }
            return;
        }
        line.resize(sums.size(), image.fill);
        for (const double weight : weights) {
            const std::byte* row = image.pixel(at);
            row != nullptr ? add_row(sums, static_cast<Real>(weight), row)
                           : add<Real>(sums, static_cast<Real>(weight), line.data());
            ++at[axis];
        }
    };
}

template <class Real> AddSums<Real> over_box(const Continued<Real>& image, const Stencil& stencil) {
    return [image, &stencil](Position at, std::vector<Real>& lines, std::span<Real> sums) {
        const auto [depth, height, width] = stencil.size;
        const Index pitch = std::ssize(sums) + width - 1;
        lines.resize(static_cast<std::size_t>(height * pitch));
        const double* weight = stencil.weights.data();
        for (Index z = 0; z < depth; ++z) {
            for (Index y = 0; y < height; ++y) {
                const Position offset{
                    .z = stencil.first[0] + z, .y = stencil.first[1] + y, .x = stencil.first[2]};
                image.read(at + offset,
                           {lines.data() + y * pitch, static_cast<std::size_t>(pitch)});
            }
            for (Index top = 0; top < height; top += Stencil::band) {
                const Index rows = std::min(Stencil::band, height - top);
                for (Index i = 0; i < rows * width; ++i, ++weight) {
                    if (static_cast<Real>(*weight) != 0) {
                        add<Real>(sums, static_cast<Real>(*weight),
                                  lines.data() + (top + i % rows) * pitch + i / rows);
                    }
                }
            }
        }
    };
}

/// The rows of an output, cut into pieces that are summed together.
struct SumStrips {
    SumStrips(const Shape& output, Index lines)
        : width(std::min({output.x, strip, std::max<Index>(16 * strip / lines, 16)})),
          across(divide_up(output.x, width)), count(output.pixels() / output.x * across),
          grain(sums_worth_a_thread / width) {}

    /// For threads that each hold this many values beside their sums.
    [[nodiscard]] std::size_t scratch(Index values) const {
        const Index threads = std::clamp<Index>(count / grain, 1, thread_count());
        return static_cast<std::size_t>(threads * (width + values)) * sizeof(double);
    }

    Index width;
    Index across;
    Index count;
    Index grain;
};

template <class Real>
void run(const AddSums<Real>& add_sums, const SumStrips& strips, const OutputWindow& output) {
    const Shape& shape = output.pixels.shape();
    parallel_for(strips.count, strips.grain, [&](Index begin, Index end) {
        std::vector<Real> room;
        std::vector<Real> sums;
        for (Index task = begin; task < end; ++task) {
            Region part{.origin = row_position(shape, task / strips.across)};
            part.origin.x = task % strips.across * strips.width;
            part.shape.x = std::min(strips.width, shape.x - part.origin.x);
            Position at = part.origin;
            for (const Axis each : spatial_axes) {
                at[each] += output.origin[each];
            }
            sums.assign(static_cast<std::size_t>(part.shape.x), 0);
            add_sums(at, room, sums);
            copy_serially({sums.data(), part.shape}, output.pixels.crop(part));
        }
    });
}

/// As dispatch(), for the types that sums are taken in. Whole sums never overflow.
template <class Function> void with_real(PixelType real, Function function) {
    real == PixelType::float32   ? function(float{})
    : real == PixelType::float64 ? function(double{})
                                 : function(std::int64_t{});
}

} // namespace

void convolve(Axis axis, std::span<const double> weights, Index shift, Border border,
              const Scalar& fill, const InputWindow& input, const OutputWindow& output,
              PixelType real) {
    with_real(real, [&]<class Real>(Real) {
        run(along_axis<Real>({input, border, saturate<Real>(fill)}, axis, weights, shift),
            {output.pixels.shape(), 1}, output);
    });
}

void convolve(const Stencil& stencil, Border border, const Scalar& fill, const InputWindow& input,
              const OutputWindow& output, PixelType real) {
    with_real(real, [&]<class Real>(Real) {
        run(over_box<Real>({input, border, saturate<Real>(fill)}, stencil),
            {output.pixels.shape(), stencil.size[1]}, output);
    });
}

std::size_t convolve_scratch(Axis axis, Index radius, const Shape& output_tile) {
    const SumStrips strips(output_tile, 1);
    return strips.scratch(strips.width + (axis == Axis::x ? 2 * radius : 0));
}

std::size_t convolve_scratch(const Stencil& stencil, const Shape& output_tile) {
    const SumStrips strips(output_tile, stencil.size[1]);
    return strips.scratch(stencil.size[1] * (strips.width + stencil.size[2]));
}

} // namespace climg::reference
