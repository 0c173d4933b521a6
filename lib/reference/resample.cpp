// Three ways to one result. Nearest-neighbour copies pixels. A map that keeps the axes apart takes
// its taps from tables, and blends whole input rows before it samples along x. Any other map,
// or a field of coordinates, gathers (order + 1)^3 pixels for each output.

#include "reference/resample.hpp"

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"
#include "reference/borders.hpp"
#include "reference/field.hpp"
#include "reference/fixed_point.hpp"
#include "reference/spline.hpp"
#include "reference/taps.hpp"

#include <algorithm>
#include <span>

namespace climg::reference {
namespace {

constexpr Index samples_worth_a_thread = Index{1} << 14;

Index rows_in(const Shape& shape) {
    return shape.pixels() / shape.x;
}

Index row_grain(const Shape& shape) {
    return divide_up(samples_worth_a_thread, shape.x);
}

bool needs_coefficients(const Resampling& resampling) {
    return is_prefiltered(resampling, 0) || is_prefiltered(resampling, 1) ||
           is_prefiltered(resampling, 2);
}

/// One coordinate of the input, for each output pixel.
class Coordinate {
public:
    Coordinate(const Resampling& resampling, std::size_t axis) : row_(resampling.map[axis]) {
        if (resampling.is_nearest()) {
            fixed_.emplace(row_);
        }
    }

    [[nodiscard]] double at(const Position& pixel) const {
        if (fixed_) {
            return fixed_->at(pixel.z, pixel.y, pixel.x);
        }
        return row_[0] * static_cast<double>(pixel.z) + row_[1] * static_cast<double>(pixel.y) +
               row_[2] * static_cast<double>(pixel.x) + row_[3];
    }

private:
    std::array<double, 4> row_;
    std::optional<FixedRow> fixed_;
};

bool is_separable(const Resampling& resampling) {
    const auto& [z, y, x] = resampling.map;
    return resampling.plane_shear == 0 && z[1] == 0 && z[2] == 0 && y[0] == 0 && y[2] == 0 &&
           x[0] == 0 && x[1] == 0;
}

/// The taps of every output index along one axis. An index has none where the result is the fill.
class TapTable {
public:
    TapTable(const Resampling& resampling, std::size_t axis, const InputWindow& source,
             const OutputWindow& output) {
        const SampledAxis sampled(resampling, axis, source);
        const Axis name = spatial_axes[axis];
        const Coordinate mapped(resampling, axis);
        const Index count = output.pixels.shape()[name];
        taps_.reserve(most_taps(resampling, axis, source.pixels.shape()[name], count));
        ends_.reserve(static_cast<std::size_t>(count) + 1);
        ends_.push_back(0);
        for (Index i = output.origin[name]; i < output.origin[name] + count; ++i) {
            if (resampling.averaged[axis]) {
                sampled.area_taps(i, output.whole[name], taps_);
            } else {
                Position pixel;
                pixel[name] = i;
                const double coordinate = mapped.at(pixel);
                SplineTaps spline{};
                sampled.spline_taps({&coordinate, 1}, &spline);
                taps_.insert(taps_.end(), spline.begin(), spline.end());
            }
            ends_.push_back(taps_.size());
        }
    }

    static std::size_t most_taps(const Resampling& resampling, std::size_t axis, Index inputs,
                                 Index outputs) {
        return static_cast<std::size_t>(
            resampling.averaged[axis] ? inputs + outputs : outputs * (resampling.order[axis] + 1));
    }

    std::span<const Tap> operator[](Index index) const {
        const auto i = static_cast<std::size_t>(index);
        return {taps_.data() + ends_[i], taps_.data() + ends_[i + 1]};
    }

    /// The first place that a tap reads, and how many there are from it to the last.
    [[nodiscard]] std::pair<Index, Index> places() const {
        Index first = std::numeric_limits<Index>::max();
        Index last = no_pixel;
        for (const Tap& tap : taps_) {
            first = tap.place == no_pixel ? first : std::min(first, tap.place);
            last = std::max(last, tap.place);
        }
        return last == no_pixel ? std::pair<Index, Index>() : std::pair(first, last - first + 1);
    }

private:
    std::vector<Tap> taps_;
    std::vector<std::size_t> ends_;
};

/// The weighted sum over one plane of the source.
template <class T>
double sum_plane(const std::byte* plane, Index row_stride, const SplineTaps& rows,
                 const SplineTaps& columns, double fill) {
    double sum = 0;
    for (const Tap& y : rows) {
        double along_x = fill;
        if (y.place != no_pixel) {
            const auto* row = reinterpret_cast<const T*>(plane + y.place * row_stride);
            along_x = 0;
            for (const Tap& x : columns) {
                along_x +=
                    x.weight * (x.place == no_pixel ? fill : static_cast<double>(row[x.place]));
            }
        }
        sum += y.weight * along_x;
    }
    return sum;
}

/// Writes a row from the addresses of its pixels, where null stands for the fill value.
template <class From, class To>
void copy_pixels(std::span<const std::byte* const> pixels, const Scalar& fill, std::byte* to) {
    const To outside = saturate<To>(fill);
    std::transform(pixels.begin(), pixels.end(), reinterpret_cast<To*>(to), [&](const auto* pixel) {
        return pixel ? static_cast<To>(*reinterpret_cast<const From*>(pixel)) : outside;
    });
}

/// Fills the output from a source that is ready to sample: pixels, or spline coefficients.
class Sampler {
public:
    Sampler(const Resampling& resampling, InputWindow source, OutputWindow output,
            const InputWindow* field)
        : resampling_(resampling), source_(std::move(source)), output_(std::move(output)),
          field_(field), axes_{SampledAxis(resampling, 0, source_),
                               SampledAxis(resampling, 1, source_),
                               SampledAxis(resampling, 2, source_)},
          shape_(output_.pixels.shape()), fill_(saturate<double>(resampling.fill)) {
        if (field == nullptr && is_separable(resampling)) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                tables_.emplace_back(resampling, axis, source_, output_);
            }
        }
    }

    void run() const {
        parallel_for(rows_in(shape_), row_grain(shape_), [this](Index begin, Index end) {
            resampling_.is_nearest() ? copy_rows(begin, end) : interpolate_rows(begin, end);
        });
    }

private:
    void copy_rows(Index begin, Index end) const {
        const auto write = dispatch(source_.pixels.type(), [&]<class From>(From) {
            switch (output_.pixels.type()) {
            case PixelType::float32: return copy_pixels<From, float>;
            case PixelType::float64: return copy_pixels<From, double>;
            default: return copy_pixels<From, From>;
            }
        });
        std::vector<const std::byte*> pixels(static_cast<std::size_t>(shape_.x));
        for (Index row = begin; row < end; ++row) {
            const Position start = row_position(shape_, row);
            tables_.empty() ? find_nearest(start, pixels) : look_up_nearest(start, pixels);
            write(pixels, resampling_.fill, output_.pixels.data(start));
        }
    }

    void interpolate_rows(Index begin, Index end) const {
        const auto [first_x, width] =
            tables_.empty() ? std::pair<Index, Index>() : tables_[2].places();
        std::vector<double> line(static_cast<std::size_t>(width));
        std::vector<double> values(static_cast<std::size_t>(shape_.x));
        for (Index row = begin; row < end; ++row) {
            const Position start = row_position(shape_, row);
            tables_.empty() ? gather(start, values) : blend(start, first_x, line, values);
            dispatch(output_.pixels.type(), [&]<class To>(To) {
                std::transform(values.begin(), values.end(),
                               reinterpret_cast<To*>(output_.pixels.data(start)),
                               [](double value) { return saturate<To>(value); });
            });
        }
    }

    [[nodiscard]] const std::byte* address(const Position& output, Index z, Index y,
                                           Index x) const {
        return z == no_pixel || y == no_pixel || x == no_pixel
                   ? nullptr
                   : source_.pixels.data({.t = source_.whole.t > 1 ? output.t : 0,
                                          .c = output.c,
                                          .z = z,
                                          .y = y,
                                          .x = x});
    }

    void look_up_nearest(const Position& start, std::span<const std::byte*> pixels) const {
        const auto place = [this](std::size_t axis, Index index) {
            const auto taps = tables_[axis][index];
            return taps.empty() ? no_pixel : taps.front().place;
        };
        const Index z = place(0, start.z);
        const Index y = place(1, start.y);
        for (Index x = 0; auto& pixel : pixels) {
            pixel = address(start, z, y, place(2, x++));
        }
    }

    void blend(const Position& start, Index first_x, std::span<double> line,
               std::span<double> values) const {
        if (tables_[0][start.z].empty() || tables_[1][start.y].empty()) {
            std::fill(values.begin(), values.end(), fill_);
            return;
        }
        std::fill(line.begin(), line.end(), 0);
        for (const Tap& z : tables_[0][start.z]) {
            for (const Tap& y : tables_[1][start.y]) {
                add_row(address(start, z.place, y.place, first_x), z.weight * y.weight, line);
            }
        }
        for (Index x = 0; double& value : values) {
            const auto taps = tables_[2][x++];
            double sum = taps.empty() ? fill_ : 0;
            for (const auto [place, weight] : taps) {
                sum += weight * (place == no_pixel ? fill_ : line.data()[place - first_x]);
            }
            value = sum;
        }
    }

    void add_row(const std::byte* row, double weight, std::span<double> line) const {
        if (row == nullptr) {
            for (double& sum : line) {
                sum += weight * fill_;
            }
            return;
        }
        dispatch(source_.pixels.type(), [&]<class T>(T) {
            for (const auto* pixel = reinterpret_cast<const T*>(row); double& sum : line) {
                sum += weight * static_cast<double>(*pixel++);
            }
        });
    }

    /// Along one axis of the input, for the pixels of the output's window from `pixel` on.
    void find_coordinates(std::size_t axis, const Coordinate& mapped, Position pixel,
                          std::span<double> coordinates) const {
        const Index channel =
            field_ != nullptr ? static_cast<Index>(axis) + field_->whole.c - 3 : -1;
        if (channel < 0) {
            pixel = pixel + output_.origin;
            for (double& coordinate : coordinates) {
                coordinate = mapped.at(pixel);
                ++pixel.x;
            }
            return;
        }
        pixel.c = channel;
        for (const Axis shared : {Axis::t, Axis::z, Axis::y}) {
            pixel[shared] = field_->whole[shared] > 1 ? pixel[shared] : 0;
        }
        read_field(field_->pixels, pixel, coordinates);
        if (resampling_.is_nearest()) {
            std::transform(coordinates.begin(), coordinates.end(), coordinates.begin(),
                           FixedRow::rounded);
        }
    }

    /// Calls `visit(x, plane, rows, columns)` for each plane that each pixel of an output row
    /// reads, and so not at all for a pixel that is the fill value outright.
    template <class Visit> void trace(const Position& start, Visit visit) const {
        // Taps are found for many pixels at once, so that their long chains of arithmetic overlap.
        constexpr std::size_t batch = 32;
        std::array<double, batch> coordinates;
        Zyx<std::array<SplineTaps, batch>> taps;
        const Zyx<Coordinate> mapped{{{resampling_, 0}, {resampling_, 1}, {resampling_, 2}}};
        const auto width = static_cast<std::size_t>(shape_.x);
        for (std::size_t first = 0; first < width; first += batch) {
            const std::size_t count = std::min(batch, width - first);
            for (std::size_t axis = 0; axis < 3; ++axis) {
                Position pixel = start;
                pixel.x = static_cast<Index>(first);
                find_coordinates(axis, mapped[axis], pixel, {coordinates.data(), count});
                axes_[axis].spline_taps({coordinates.data(), count}, taps[axis].data());
            }
            for (std::size_t i = 0; i < count; ++i) {
                if (taps[1][i].count > 0 && taps[2][i].count > 0) {
                    for_planes(taps[0][i], taps[1][i], [&](const Tap& plane, const auto& rows) {
                        visit(first + i, plane, rows, taps[2][i]);
                    });
                }
            }
        }
    }

    template <class Visit>
    void for_planes(const SplineTaps& planes, const SplineTaps& rows, Visit visit) const {
        for (std::size_t k = 0; k < planes.count; ++k) {
            if (resampling_.plane_shear == 0) {
                visit(planes.taps[k], rows);
                continue;
            }
            const double steps =
                planes.coordinate - static_cast<double>(planes.first + static_cast<Index>(k));
            const double shear = resampling_.plane_shear;
            SplineTaps sheared{};
            axes_[1].unmapped_taps(resampling_.is_nearest()
                                       ? FixedRow::sheared(rows.coordinate, steps, shear)
                                       : rows.coordinate + steps * shear,
                                   sheared);
            visit(planes.taps[k], sheared);
        }
    }

    void find_nearest(const Position& start, std::span<const std::byte*> pixels) const {
        std::fill(pixels.begin(), pixels.end(), nullptr);
        trace(start, [&](std::size_t x, const Tap& plane, const auto& rows, const auto& columns) {
            pixels[x] = address(start, plane.place, rows.taps[0].place, columns.taps[0].place);
        });
    }

    void gather(const Position& start, std::span<double> values) const {
        const auto sum = dispatch(source_.pixels.type(), []<class T>(T) { return sum_plane<T>; });
        const std::byte* volume = address(start, 0, 0, 0);
        const Strides strides = source_.pixels.strides();
        std::fill(values.begin(), values.end(), fill_);
        std::size_t begun = values.size();
        trace(start, [&](std::size_t x, const Tap& plane, const auto& rows, const auto& columns) {
            const double value = plane.place == no_pixel ? fill_
                                                         : sum(volume + plane.place * strides.z,
                                                               strides.y, rows, columns, fill_);
            values[x] = (std::exchange(begun, x) == x ? values[x] : 0) + plane.weight * value;
        });
    }

    Resampling resampling_;
    InputWindow source_;
    OutputWindow output_;
    const InputWindow* field_;
    Zyx<SampledAxis> axes_;
    std::vector<TapTable> tables_; ///< For z, y and x if the map is separable.
    Shape shape_;
    double fill_;
};

} // namespace

void resample(const Resampling& resampling, const InputWindow& input, const OutputWindow& output,
              const InputWindow* field) {
    if (needs_coefficients(resampling)) {
        const Coefficients coefficients(resampling, input);
        Sampler(resampling, coefficients.window(), output, field).run();
    } else {
        Sampler(resampling, input, output, field).run();
    }
}

Index resample_margin(const Resampling& resampling, std::size_t axis) {
    if (resampling.averaged[axis]) {
        // Half of the stretch that one output pixel covers.
        return static_cast<Index>(std::ceil(std::abs(resampling.map[axis][axis]) / 2));
    }
    const int order = resampling.order[axis];
    return order / 2 + (is_prefiltered(resampling, axis) ? prefilter_reach(order) : 0);
}

std::size_t resample_scratch(const Resampling& resampling, const Shape& input_tile,
                             const Shape& output_tile) {
    Shape source = input_tile;
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const Index inputs = source[spatial_axes[i]] += 2 * padding(resampling, i);
        const Index outputs = output_tile[spatial_axes[i]];
        bytes += static_cast<std::size_t>(inputs + outputs + 1) * sizeof(Index) +
                 TapTable::most_taps(resampling, i, inputs, outputs) * sizeof(Tap);
    }
    if (needs_coefficients(resampling)) {
        bytes += static_cast<std::size_t>(source.pixels()) * sizeof(double) + page_size;
    }
    const Index threads =
        std::clamp<Index>(rows_in(output_tile) / row_grain(output_tile), 1, thread_count());
    return bytes + static_cast<std::size_t>(threads * (source.x + output_tile.x)) * sizeof(double);
}

} // namespace climg::reference
