// Each row of the output is built up one element of the structure at a time: the input row under
// that element is moved up or down by its height, and folded into the result.

#include "reference/structure.hpp"

#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"
#include "reference/rows.hpp"

#include <algorithm>

namespace climg::reference {
namespace {

/// to = from + amount, saturating. For integers the amount is whole.
template <class T>
void raise_row(std::byte* to, const std::byte* from, Index count, double amount) {
    const auto apply = [&](auto function) {
        const auto* pixels = reinterpret_cast<const T*>(from);
        std::transform(pixels, pixels + count, reinterpret_cast<T*>(to), function);
    };
    if constexpr (std::is_floating_point_v<T>) {
        apply([step = saturate<T>(amount)](T pixel) { return pixel + step; });
    } else {
        // Unsigned arithmetic holds the distance between any two pixels.
        using Bits = std::make_unsigned_t<T>;
        using Limits = std::numeric_limits<T>;
        const Bits step = saturate<Bits>(std::abs(amount));
        if (amount > 0) {
            const auto highest = static_cast<T>(static_cast<Bits>(Limits::max()) - step);
            apply([=](T pixel) {
                return static_cast<T>(static_cast<Bits>(std::min(pixel, highest)) + step);
            });
        } else {
            const auto lowest = static_cast<T>(static_cast<Bits>(Limits::min()) + step);
            apply([=](T pixel) {
                return static_cast<T>(static_cast<Bits>(std::max(pixel, lowest)) - step);
            });
        }
    }
}

} // namespace

void extremum_with_heights(const Extremum& filter, const InputWindow& input,
                           const OutputWindow& output) {
    const Shape& shape = output.pixels.shape();
    const PixelType type = output.pixels.type();
    const auto pixel_size = static_cast<Index>(size_of(type));
    const Index width = filter.size[2];
    const auto offset = [&](std::size_t axis, Index element) {
        return (element - filter.centre[axis]) * (filter.mirrored ? -1 : 1);
    };
    const Index leftmost = std::min(offset(2, 0), offset(2, width - 1));
    const RowReader reader(input, filter.border, filter.fill, output.origin.x + leftmost,
                           shape.x + width - 1);
    const RowExtremum extremum(type, filter.maximum);
    const auto raise = dispatch(type, []<class T>(T) { return &raise_row<T>; });

    const Index grain = divide_up(Index{1} << 18, shape.x * filter.mask->shape().pixels());
    parallel_for(shape.pixels() / shape.x, grain, [&](Index begin, Index end) {
        std::vector<std::byte> line(static_cast<std::size_t>((shape.x + width - 1) * pixel_size));
        std::vector<std::byte> raised(line.size());
        for (Index number = begin; number < end; ++number) {
            const Position at = row_position(shape, number);
            std::byte* result = output.pixels.data(at);
            extremum.clear(result, shape.x);
            for (Index row = 0; row < filter.size[0] * filter.size[1]; ++row) {
                Position from = at;
                from.z += output.origin.z + offset(0, row / filter.size[1]);
                from.y += output.origin.y + offset(1, row % filter.size[1]);
                reader.read(from, line.data());
                const auto* inside = filter.mask->pixels<std::uint8_t>().data() + row * width;
                const auto* heights = filter.heights->pixels<double>().data() + row * width;
                for (Index x = 0; x < width; ++x) {
                    if (inside[x] != 0) {
                        raise(raised.data(), line.data() + (offset(2, x) - leftmost) * pixel_size,
                              shape.x, filter.maximum ? heights[x] : -heights[x]);
                        extremum.accumulate(result, raised.data(), shape.x);
                    }
                }
            }
        }
    });
}

std::size_t heights_scratch(const Extremum& filter, PixelType type, const Shape& output_tile) {
    const Index threads = std::min<Index>(thread_count(), output_tile.pixels() / output_tile.x);
    return static_cast<std::size_t>(output_tile.x + filter.size[2]) *
           (2 * static_cast<std::size_t>(threads) * size_of(type) + sizeof(Index));
}

} // namespace climg::reference
