#include "core/views.hpp"

#include "core/axes.hpp"
#include "core/channels.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <cstdlib>

namespace climg {

Strides dense_strides(const Shape& shape, PixelType type) {
    shape.validate();
    const auto x = static_cast<Index>(size_of(type));
    const Index y = x * shape.x;
    const Index z = y * shape.y;
    const Index c = z * shape.z;
    return {c * shape.c, c, z, y, x};
}

bool is_dense(const ConstImageView& view) {
    const Strides dense = dense_strides(view.shape(), view.type());
    return std::all_of(all_axes.begin(), all_axes.end(), [&](Axis axis) {
        return view.shape()[axis] == 1 || view.strides()[axis] == dense[axis];
    });
}

std::span<const std::byte> address_range(const ConstImageView& view) {
    Position lowest;
    Position highest;
    for (const Axis axis : all_axes) {
        (view.strides()[axis] < 0 ? lowest : highest)[axis] = view.shape()[axis] - 1;
    }
    return {view.data(lowest), view.data(highest) + size_of(view.type())};
}

bool may_overlap(const ConstImageView& a, const ConstImageView& b) {
    const auto first = address_range(a);
    const auto second = address_range(b);
    const std::less<> before;
    return before(first.data(), second.data() + second.size()) &&
           before(second.data(), first.data() + first.size());
}

bool may_overlap_itself(const ConstImageView& view) {
    const auto step = [&](Axis axis) { return std::abs(view.strides()[axis]); };
    auto axes = all_axes;
    std::sort(axes.begin(), axes.end(), [&](Axis a, Axis b) { return step(a) < step(b); });
    auto covered = static_cast<Index>(size_of(view.type()));
    for (const Axis axis : axes) {
        if (view.shape()[axis] > 1 && step(axis) < covered) {
            return true;
        }
        covered += step(axis) * (view.shape()[axis] - 1);
    }
    return false;
}

Position row_position(const Shape& shape, Index row) {
    const Index plane = row / shape.y;
    const Index volume = plane / shape.z;
    return {.t = volume / shape.c, .c = volume % shape.c, .z = plane % shape.z, .y = row % shape.y};
}

template <class Byte>
BasicImageView<Byte>::BasicImageView(Pointer data, ImageInfo info)
    : BasicImageView(data, std::move(info), Strides{}) {
    strides_ = dense_strides(info_.shape, info_.type);
}

template <class Byte>
BasicImageView<Byte>::BasicImageView(Pointer data, ImageInfo info, const Strides& strides)
    : data_(static_cast<Byte*>(data)), info_(std::move(info)), strides_(strides) {
    info_.shape.validate();
    if (data == nullptr) {
        throw InvalidArgument("the image has no pixels: it is empty, or its pointer is null");
    }
}

template <class Byte> BasicImageView<Byte> BasicImageView<Byte>::crop(const Region& region) const {
    region.shape.validate();
    for (const Axis axis : all_axes) {
        if (region.origin[axis] < 0 || region.origin[axis] > shape()[axis] - region.shape[axis]) {
            throw InvalidArgument(text("a region of ", region.shape[axis], " pixels from ",
                                       letter(axis), " = ", region.origin[axis],
                                       " is outside an image of ", shape()));
        }
    }
    ImageInfo part = info_;
    if (region.shape.c != shape().c) {
        part.rgb = false;
        keep_channels(part, region.origin.c, region.shape.c);
    }
    part.shape = region.shape;
    return {data(region.origin), std::move(part), strides_};
}

template class BasicImageView<std::byte>;
template class BasicImageView<const std::byte>;

} // namespace climg
