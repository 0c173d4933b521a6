#include "psf_channel.hpp"

#include <algorithm>
#include <cstring>

namespace climg::apps {

Region BeadChannel::around(const Position& centre, const Zyx<Index>& radius) const {
    Region region{.origin = {.c = index}};
    for (std::size_t i = 0; i < 3; ++i) {
        const Axis axis = spatial_axes[i];
        const Index stop = std::min(centre[axis] + radius[i] + 1, shape()[axis]);
        region.origin[axis] = std::max<Index>(centre[axis] - radius[i], 0);
        region.shape[axis] = stop - region.origin[axis];
    }
    return region;
}

Image BeadChannel::read(const Region& region) const {
    Image stored(region.shape, source.info().type);
    source.read(region.origin, stored);
    Image pixels(region.shape, PixelType::float32);
    copy(stored, pixels);
    return pixels;
}

Error BeadChannel::error(std::string_view problem) const {
    return Error{text(shape().c > 1 ? text("channel ", index) : "the image", ' ', problem)};
}

bool are_within(const Zyx<double>& reach, const Position& a, const Position& b) {
    const auto apart = [&](Axis axis) { return static_cast<double>(std::abs(a[axis] - b[axis])); };
    return apart(Axis::z) <= reach[0] && apart(Axis::y) <= reach[1] && apart(Axis::x) <= reach[2];
}

float value_at(const ConstImageView& image, const Position& at) {
    float value = 0;
    std::memcpy(&value, image.data(at), sizeof value);
    return value;
}

std::optional<double> width_of(const ConstImageView& image, const Position& peak, Axis axis,
                               double baseline) {
    const double top = value_at(image, peak);
    const double half = (top + baseline) / 2;
    if (top <= half) {
        return {};
    }
    double width = 0;
    for (const Index step : {-1, 1}) {
        Position at = peak;
        for (double inner = top; inner > half;) {
            at[axis] += step;
            if (at[axis] < 0 || at[axis] >= image.shape()[axis]) {
                return {};
            }
            const double outer = value_at(image, at);
            width += outer > half ? 1 : (inner - half) / (inner - outer);
            inner = outer;
        }
    }
    return width;
}

double median_of(std::vector<double> values) {
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

} // namespace climg::apps
