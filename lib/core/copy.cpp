#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"

#include <cstring>

namespace climg {
namespace {

using CopyRow = void (*)(const std::byte* from, Index from_step, std::byte* to, Index to_step,
                         Index count);

/// Pixels go through memcpy because a caller's view need not be aligned.
template <class From, class To>
void copy_row(const std::byte* from, Index from_step, std::byte* to, Index to_step, Index count) {
    if (std::is_same_v<From, To> && from_step == sizeof(From) && to_step == sizeof(To)) {
        std::memcpy(to, from, static_cast<std::size_t>(count) * sizeof(To));
        return;
    }
    for (Index i = 0; i < count; ++i) {
        From pixel;
        std::memcpy(&pixel, from + i * from_step, sizeof pixel);
        const To converted = saturate<To>(pixel);
        std::memcpy(to + i * to_step, &converted, sizeof converted);
    }
}

/// Copies the pixels [begin, end), counted in the order of a dense image.
void copy_range(const ConstImageView& from, const ImageView& to, Index begin, Index end) {
    const CopyRow copy = dispatch(from.type(), [&]<class From>(From) {
        return dispatch(to.type(), []<class To>(To) -> CopyRow { return copy_row<From, To>; });
    });
    if (is_dense(from) && is_dense(to)) {
        const auto from_step = static_cast<Index>(size_of(from.type()));
        const auto to_step = static_cast<Index>(size_of(to.type()));
        copy(from.data() + begin * from_step, from_step, to.data() + begin * to_step, to_step,
             end - begin);
        return;
    }
    const Shape& shape = from.shape();
    while (begin < end) {
        Position at = row_position(shape, begin / shape.x);
        at.x = begin % shape.x;
        const Index count = std::min(shape.x - at.x, end - begin);
        copy(from.data(at), from.strides().x, to.data(at), to.strides().x, count);
        begin += count;
    }
}

Index pixels_to_copy(const ConstImageView& from, const ImageView& to) {
    if (from.shape() != to.shape()) {
        throw InvalidArgument(text("cannot copy an image of ", from.shape(), " into ", to.shape()));
    }
    return from.shape().pixels();
}

} // namespace

void copy_serially(const ConstImageView& from, const ImageView& to) {
    copy_range(from, to, 0, pixels_to_copy(from, to));
}

void copy(const ConstImageView& from, const ImageView& to) {
    constexpr Index worth_a_thread = Index{1} << 20;
    parallel_for(pixels_to_copy(from, to), worth_a_thread,
                 [&](Index begin, Index end) { copy_range(from, to, begin, end); });
}

} // namespace climg
