#include "reference/project.hpp"

#include "core/axes.hpp"
#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"

#include <algorithm>

namespace climg::reference {
namespace {

/// Folds each line into a Total. Neighbouring lines go together, so that memory is read in order.
template <class T, class Total, class Fold>
void reduce(Axis axis, const ConstImageView& input, const ImageView& output, Fold fold,
            Index divisor = 1) {
    constexpr Index strip = 512;
    const Shape& shape = output.shape();
    const Index length = input.shape()[axis];
    const Index step = input.strides()[axis] / Index{sizeof(T)};
    const Index strips = divide_up(shape.x, strip);
    const Index grain = divide_up(Index{1} << 18, length * std::min(strip, shape.x));
    parallel_for(shape.pixels() / shape.x * strips, grain, [&](Index begin, Index end) {
        std::array<Total, strip> storage;
        Total* totals = storage.data();
        for (Index task = begin; task < end; ++task) {
            Position at = row_position(shape, task / strips);
            at.x = task % strips * strip;
            const Index count = std::min(strip, shape.x - at.x);
            const auto* pixels = reinterpret_cast<const T*>(input.data(at));
            std::transform(pixels, pixels + count, totals, saturate<Total, T>);
            for (Index i = 1; i < length; ++i) {
                for (Index x = 0; x < count; ++x) {
                    totals[x] = fold(totals[x], static_cast<Total>(pixels[i * step + x]));
                }
            }
            for (Index x = 0; divisor > 1 && x < count; ++x) {
                totals[x] /= static_cast<Total>(divisor);
            }
            copy_serially({totals, {.x = count}}, output.crop({at, {.x = count}}));
        }
    });
}

} // namespace

void project(Axis axis, Reduction reduction, const ConstImageView& input, const ImageView& output) {
    dispatch(input.type(), [&]<class T>(T) {
        if (reduction == Reduction::maximum) {
            reduce<T, T>(axis, input, output,
                         [](T a, T b) { return std::isnan(a) || b > a ? b : a; });
        } else if (reduction == Reduction::minimum) {
            reduce<T, T>(axis, input, output,
                         [](T a, T b) { return std::isnan(a) || b < a ? b : a; });
        } else {
            reduce<T, double>(axis, input, output, std::plus<>(),
                              reduction == Reduction::mean ? input.shape()[axis] : 1);
        }
    });
}

} // namespace climg::reference
