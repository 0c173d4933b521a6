#include "reference/remap.hpp"

#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "reference/spans.hpp"

namespace climg::reference {
namespace {

template <class From, class To, class Function>
void remap(const ConstImageView& input, const ImageView& output, Function function) {
    parallel_for(input.shape().pixels(), pixels_per_thread, [&](Index begin, Index end) {
        for_each_span<From>(input, begin, end, [&](const Position& at, std::span<const From> row) {
            std::transform(row.begin(), row.end(), reinterpret_cast<To*>(output.data(at)),
                           function);
        });
    });
}

template <class To> To at_height(double share) {
    if constexpr (std::is_floating_point_v<To>) {
        return static_cast<To>(share);
    } else {
        using Level = std::make_unsigned_t<To>;
        constexpr auto top = static_cast<double>(std::numeric_limits<Level>::max());
        return std::isnan(share) ? To{0} : from_key<To>(saturate<Level>(share * top));
    }
}

std::uint64_t level_of(const IntegerRamp& ramp, Key key) {
    __uint128_t level = 0;
    const bool at_top = key > ramp.slope.last ||
                        __builtin_mul_overflow(ramp.rise, key - ramp.slope.first, &level) ||
                        __builtin_add_overflow(level, ramp.start, &level);
    return key < ramp.slope.first ? 0
           : at_top               ? std::numeric_limits<std::uint64_t>::max()
                                  : static_cast<std::uint64_t>(level >> 64);
}

} // namespace

void mask(const KeyRange& foreground, const ConstImageView& input, const ImageView& output) {
    dispatch(input.type(), [&]<class T>(T) {
        remap<T, std::uint8_t>(input, output,
                               [foreground](T pixel) { return foreground.holds(to_key(pixel)); });
    });
}

void ramp_floats(double low, double high, const ConstImageView& input, const ImageView& output) {
    // Halves have a finite difference.
    const double unit = std::isfinite(high - low) ? 1 : 0.5;
    const auto share = [=](double pixel) {
        return pixel <= low    ? 0
               : pixel >= high ? 1
                               : (pixel * unit - low * unit) / (high * unit - low * unit);
    };
    dispatch(output.type(), [&]<class To>(To) {
        const auto function = [share](double pixel) { return at_height<To>(share(pixel)); };
        if (input.type() == PixelType::float32) {
            remap<float, To>(input, output, function);
        } else {
            remap<double, To>(input, output, function);
        }
    });
}

void ramp_integers(const IntegerRamp& ramp, const ConstImageView& input, const ImageView& output) {
    dispatch(input.type(), [&]<class From>(From) {
        if constexpr (std::is_integral_v<From>) {
            dispatch(output.type(), [&]<class To>(To) {
                remap<From, To>(input, output, [ramp](From pixel) {
                    const std::uint64_t level = level_of(ramp, to_key(pixel));
                    if constexpr (std::is_floating_point_v<To>) {
                        return static_cast<To>(level) * To{0x1p-64};
                    } else {
                        return from_key<To>(level);
                    }
                });
            });
        }
    });
}

} // namespace climg::reference
