// The output is cut into blocks, and each thread streams the input rows of its blocks.
//
// Along x, the extremum of n neighbours comes from two overlapping ones of at least n / 2. A box
// then slides along y and z at three comparisons a pixel, whatever its size (van Herk 1992; Gil and
// Werman 1993). Any other footprint costs one comparison a run (Urbach and Wilkinson 2008).

#include "reference/morphology.hpp"

#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"
#include "reference/rows.hpp"
#include "reference/runs.hpp"
#include "reference/structure.hpp"

#include <algorithm>
#include <cstring>

namespace climg::reference {
namespace {

/// Rows of pixels, all of one length.
class Rows {
public:
    Rows(Index rows, Index length, Index pixel_size)
        : row_bytes_(length * pixel_size), bytes_(static_cast<std::size_t>(rows * row_bytes_)) {}

    std::byte* operator[](Index row) { return bytes_.data() + row * row_bytes_; }

private:
    Index row_bytes_;
    std::vector<std::byte> bytes_;
};

/// How an output is cut up between threads.
struct Blocks {
    Blocks(const Shape& output, const Zyx<Stretch>& reach, Index pixel_size)
        : whole(output), shape{.z = output.z, .y = output.y, .x = output.x} {
        // Narrow enough that the rows in use stay in cache, unless that would be mostly halo.
        const Index widest = std::max(8192 / pixel_size, 8 * reach[2].length);
        shape.x = divide_up(shape.x, divide_up(shape.x, widest));
        const Index wanted = Index{2} * thread_count();
        while (count() < wanted && shape.pixels() > worth_a_thread) {
            // Halve whichever axis adds the least work. Starting a row costs as much as some
            // pixels.
            const auto waste = [&](Axis axis) {
                const auto i = static_cast<std::size_t>(axis) - static_cast<std::size_t>(Axis::z);
                const Index halo = reach[i].length - 1 + (axis == Axis::x ? 128 : 0);
                return shape[axis] == 1
                           ? HUGE_VAL
                           : static_cast<double>(halo) / static_cast<double>(shape[axis]);
            };
            const Axis axis =
                *std::min_element(spatial_axes.begin(), spatial_axes.end(),
                                  [&](Axis a, Axis b) { return waste(a) < waste(b); });
            shape[axis] = divide_up(shape[axis], 2);
        }
    }

    [[nodiscard]] Index along(Axis axis) const { return divide_up(whole[axis], shape[axis]); }

    [[nodiscard]] Index count() const {
        return whole.t * whole.c * along(Axis::z) * along(Axis::y) * along(Axis::x);
    }

    [[nodiscard]] Index grain() const { return divide_up(worth_a_thread / 2, shape.pixels()); }

    [[nodiscard]] Region operator[](Index number) const {
        Region block;
        for (const Axis axis : {Axis::x, Axis::y, Axis::z, Axis::c, Axis::t}) {
            block.origin[axis] = number % along(axis) * shape[axis];
            block.shape[axis] = std::min(shape[axis], whole[axis] - block.origin[axis]);
            number /= along(axis);
        }
        return block;
    }

    static constexpr Index worth_a_thread = Index{1} << 16;
    Shape whole;
    Shape shape;
};

/// The extremum of the last `length` rows of a stream.
///
/// The stream is cut into groups of `length`. Any window is a suffix of one group and a prefix of
/// the next. The rows of a group take the places of the suffixes that are no longer needed.
class Slider {
public:
    Slider(const RowExtremum& extremum, Index length, Index pixels, Index pixel_size)
        : extremum_(extremum), length_(length), pixels_(pixels),
          bytes_(static_cast<std::size_t>(pixels * pixel_size)),
          rows_(length + 1, pixels, pixel_size) {}

    void restart() { count_ = 0; }

    /// Where to write the next row.
    std::byte* next() { return rows_[count_ % length_]; }

    /// Takes that row in. Returns whether a window is full.
    bool push() {
        const Index place = count_++ % length_;
        if (place == length_ - 1) {
            for (Index row = place; row > 0; --row) {
                extremum_.accumulate(rows_[row - 1], rows_[row], pixels_);
            }
        } else if (place == 0) {
            std::memcpy(prefix(), rows_[0], bytes_);
        } else if (count_ > length_) {
            extremum_.accumulate(prefix(), rows_[place], pixels_);
        }
        return count_ >= length_;
    }

    /// Writes `count` pixels of the window's extremum, from a byte offset in the row on.
    void result(std::byte* to, Index offset, Index count) {
        const Index place = count_ % length_;
        extremum_.combine(to, rows_[place] + offset, (place == 0 ? rows_[0] : prefix()) + offset,
                          count);
    }

private:
    std::byte* prefix() { return rows_[length_]; }

    RowExtremum extremum_;
    Index length_;
    Index pixels_;
    std::size_t bytes_;
    Rows rows_;
    Index count_ = 0;
};

/// Filters one block of the output.
class BlockFilter {
public:
    BlockFilter(const Extremum& filter, const Zyx<Stretch>& reach, const InputWindow& input,
                const OutputWindow& output, const Region& block)
        : extremum_(input.pixels.type(), filter.maximum), reach_(reach),
          output_(output.pixels.crop(block)),
          shape_(block.shape), origin_{.t = block.origin.t,
                                       .c = block.origin.c,
                                       .z = output.origin.z + block.origin.z,
                                       .y = output.origin.y + block.origin.y},
          pixel_size_(static_cast<Index>(size_of(input.pixels.type()))),
          line_length_(shape_.x + reach[2].length - 1),
          reader_(input, filter.border, filter.fill,
                  output.origin.x + block.origin.x + reach[2].first, line_length_),
          lines_(2, line_length_, pixel_size_) {}

    void box() {
        const Stretch z_reach = reach_[0];
        const Stretch y_reach = reach_[1];
        const Stretch x_reach = reach_[2];
        const Index row_bytes = shape_.x * pixel_size_;
        Slider rows(extremum_, y_reach.length, shape_.x, pixel_size_);
        const auto filter_plane = [&](Index z, std::byte* to, Index stride) {
            rows.restart();
            for (Index y = 0; y < shape_.y + y_reach.length - 1; ++y) {
                read_line(z + z_reach.first, y + y_reach.first);
                const Index half = divide_up(x_reach.length, 2);
                const std::byte* line = widen_line(half);
                extremum_.combine(rows.next(), line, line + (x_reach.length - half) * pixel_size_,
                                  shape_.x);
                if (rows.push()) {
                    rows.result(to + (y - y_reach.length + 1) * stride, 0, shape_.x);
                }
            }
        };

        if (z_reach.length == 1) {
            for (Index z = 0; z < shape_.z; ++z) {
                filter_plane(z, output_.data({.z = z}), output_.strides().y);
            }
            return;
        }
        Slider planes(extremum_, z_reach.length, shape_.y * shape_.x, pixel_size_);
        for (Index z = 0; z < shape_.z + z_reach.length - 1; ++z) {
            filter_plane(z, planes.next(), row_bytes);
            if (planes.push()) {
                for (Index y = 0; y < shape_.y; ++y) {
                    planes.result(output_.data({.z = z - z_reach.length + 1, .y = y}),
                                  y * row_bytes, shape_.x);
                }
            }
        }
    }

    void from_runs(const std::vector<Run>& runs) {
        for (Index row = 0; row < shape_.z * shape_.y; ++row) {
            extremum_.clear(output_.data(row_position(shape_, row)), shape_.x);
        }
        for (Index z = 0; z < shape_.z + reach_[0].length - 1; ++z) {
            for (Index y = 0; y < shape_.y + reach_[1].length - 1; ++y) {
                scatter_line(z + reach_[0].first, y + reach_[1].first, runs);
            }
        }
    }

private:
    /// Folds one input row into every output row that has a run on it.
    void scatter_line(Index z, Index y, const std::vector<Run>& runs) {
        read_line(z, y);
        for (const Run& run : runs) {
            const Position to{.z = z - run.z, .y = y - run.y};
            if (to.z >= 0 && to.z < shape_.z && to.y >= 0 && to.y < shape_.y) {
                const Index offset = (run.x - reach_[2].first) * pixel_size_;
                extremum_.accumulate(output_.data(to), widen_line(run.length) + offset, shape_.x);
            }
        }
    }

    void read_line(Index z, Index y) {
        reader_.read({.t = origin_.t, .c = origin_.c, .z = origin_.z + z, .y = origin_.y + y},
                     lines_[current_]);
        width_ = 1;
    }

    /// Makes each pixel of the line the extremum of the `width` that start there.
    const std::byte* widen_line(Index width) {
        while (width_ < width) {
            const Index step = std::min(width_, width - width_);
            width_ += step;
            const std::byte* line = lines_[current_];
            current_ = 1 - current_;
            extremum_.combine(lines_[current_], line, line + step * pixel_size_,
                              line_length_ - width_ + 1);
        }
        return lines_[current_];
    }

    RowExtremum extremum_;
    Zyx<Stretch> reach_;
    ImageView output_;
    Shape shape_;
    Position origin_;
    Index pixel_size_;
    Index line_length_;
    RowReader reader_;
    Rows lines_;
    Index current_ = 0;
    Index width_ = 1;
};

template <class T> T difference(T a, T b) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_unsigned_v<T>) {
        return static_cast<T>(a - std::min(a, b));
    } else if constexpr (std::is_integral_v<T>) {
        const auto lowest = static_cast<T>(Limits::min() + std::max<T>(b, 0));
        const auto highest = static_cast<T>(Limits::max() + std::min<T>(b, 0));
        return static_cast<T>(std::min(std::max(a, lowest), highest) - b);
    } else {
        return a - b;
    }
}

/// Where a window holds the pixel that the output has at `at`.
Position locate(const InputWindow& input, const OutputWindow& output, Position at) {
    for (const Axis axis : spatial_axes) {
        at[axis] = modulo(at[axis] + output.origin[axis] - input.origin[axis], input.whole[axis]);
    }
    return at;
}

} // namespace

void extremum(const Extremum& filter, const InputWindow& input, const OutputWindow& output) {
    if (filter.heights) {
        extremum_with_heights(filter, input, output);
        return;
    }
    const bool is_box = filter.form == Extremum::Form::box;
    const auto footprint = is_box ? std::vector<Run>() : runs(filter, input.whole);
    const auto reach = bounds(filter, input.whole);
    const Blocks blocks(output.pixels.shape(), reach,
                        static_cast<Index>(size_of(input.pixels.type())));
    parallel_for(blocks.count(), blocks.grain(), [&](Index begin, Index end) {
        for (Index number = begin; number < end; ++number) {
            BlockFilter block(filter, reach, input, output, blocks[number]);
            is_box ? block.box() : block.from_runs(footprint);
        }
    });
}

std::size_t extremum_scratch(const Extremum& filter, PixelType type, const Shape& whole,
                             const Shape& output_tile) {
    if (filter.heights) {
        return heights_scratch(filter, type, output_tile);
    }
    const auto pixel_size = static_cast<Index>(size_of(type));
    const auto reach = bounds(filter, whole);
    const Blocks blocks(output_tile, reach, pixel_size);
    const Index threads = std::clamp<Index>(blocks.count() / blocks.grain(), 1, thread_count());
    const Index lines =
        (blocks.shape.x + reach[2].length) * (2 * pixel_size + Index{sizeof(Index)});
    if (filter.form != Extremum::Form::box) {
        return static_cast<std::size_t>(threads * lines) + most_runs(filter) * sizeof(Run);
    }
    const Index planes = reach[0].length == 1 ? 0 : reach[0].length + 1;
    const Index rows = planes * blocks.shape.y + reach[1].length + 1;
    return static_cast<std::size_t>(threads * (lines + rows * blocks.shape.x * pixel_size));
}

void subtract(const InputWindow& a, const InputWindow& b, const OutputWindow& output) {
    const Shape& shape = output.pixels.shape();
    const auto subtract_row = [&](Position at) {
        while (at.x < shape.x) {
            const Position in_a = locate(a, output, at);
            const Position in_b = locate(b, output, at);
            const Index count = std::min({shape.x - at.x, a.whole.x - in_a.x, b.whole.x - in_b.x});
            dispatch(output.pixels.type(), [&]<class T>(T) {
                const auto* first = reinterpret_cast<const T*>(a.pixels.data(in_a));
                std::transform(first, first + count,
                               reinterpret_cast<const T*>(b.pixels.data(in_b)),
                               reinterpret_cast<T*>(output.pixels.data(at)),
                               [](T x, T y) { return difference(x, y); });
            });
            at.x += count;
        }
    };
    const Index grain = divide_up(Index{1} << 18, shape.x);
    parallel_for(shape.pixels() / shape.x, grain, [&](Index begin, Index end) {
        for (Index row = begin; row < end; ++row) {
            subtract_row(row_position(shape, row));
        }
    });
}

} // namespace climg::reference
