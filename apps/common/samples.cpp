#include "common/samples.hpp"

#include "core/axes.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"

#include <algorithm>
#include <random>

namespace climg::apps {
namespace {

/// Space is divided into cubes, each with one ball in it. This is the number of the ball at a
/// pixel, from 1 on, or 0 between them.
Index ball_at(const Position& at, const Shape& shape, std::uint64_t seed) {
    constexpr Index side = 12;
    Index cube = 0;
    Index squared_distance = 0;
    for (const Axis axis : spatial_axes) {
        cube = cube * divide_up(shape[axis], side) + at[axis] / side;
        const Index offset = at[axis] % side - std::min(side, shape[axis]) / 2;
        squared_distance += offset * offset;
    }
    const Index radius = 1 + (7 * cube + at.t + 2 * at.c + static_cast<Index>(seed % 5)) % 5;
    return squared_distance < radius * radius ? cube + 1 : 0;
}

} // namespace

Image noise(const ImageInfo& info, std::uint64_t seed) {
    // The standard fixes the engines' output, but not that of the distributions.
    std::mt19937_64 random(seed);
    Image image = Image::uninitialized(info);
    dispatch(info.type, [&]<class T>(T) {
        for (T& pixel : image.pixels<T>()) {
            if constexpr (std::is_integral_v<T>) {
                pixel = static_cast<T>(random());
            } else {
                pixel = static_cast<T>(static_cast<double>(random() >> 11) * 0x1p-53 * 2000 - 1000);
            }
        }
    });
    return image;
}

Image sample(ops::Sample::Content content, const ImageInfo& info, std::uint64_t seed) {
    using Content = ops::Sample::Content;
    if (content == Content::noise) {
        return noise(info, seed);
    }
    std::mt19937_64 random(seed);
    const double brightest = size_of(info.type) == 1 ? 120 : 4000;
    const auto value = [&](Index ball) {
        if (content == Content::markers) {
            return random() % 16 == 0 ? static_cast<double>(ball) : 0;
        }
        if (content != Content::spots) {
            return static_cast<double>(content == Content::mask ? std::min<Index>(ball, 1) : ball);
        }
        const double fraction = static_cast<double>(random() >> 11) * 0x1p-53;
        return brightest * (ball > 0 ? 0.5 + 0.5 * fraction : 0.2 * fraction);
    };
    Image image = Image::uninitialized(info);
    dispatch(info.type, [&]<class T>(T) {
        auto pixel = image.pixels<T>().begin();
        for (Index row = 0; row < info.shape.pixels() / info.shape.x; ++row) {
            for (Position at = row_position(info.shape, row); at.x < info.shape.x; ++at.x) {
                *pixel++ = saturate<T>(value(ball_at(at, info.shape, seed)));
            }
        }
    });
    return image;
}

std::vector<ImageInfo> sample_infos(const ops::Entry& entry, const ops::Arguments& arguments,
                                    const ImageInfo& first, std::size_t turn) {
    std::vector<ImageInfo> infos;
    for (const ops::InputImage* input : entry.images(arguments)) {
        ImageInfo& info = infos.emplace_back(first);
        const ops::Sample& suits = input->sample;
        if (infos.size() == 1) {
            continue;
        }
        if (suits.shape) {
            info.shape = suits.shape(arguments, first.shape, infos.size() - 1);
        }
        if (info.shape.c != first.shape.c) {
            info.channel_names.clear();
            info.rgb = false;
        }
        if (!suits.types.empty()) {
            info.type = suits.types[turn % suits.types.size()];
        }
    }
    return infos;
}

void add_non_finite(Image& image, std::uint64_t seed, bool infinities) {
    std::mt19937_64 random(seed);
    dispatch(image.type(), [&]<class T>(T) {
        if constexpr (std::is_floating_point_v<T>) {
            using Limits = std::numeric_limits<T>;
            const auto pixels = image.pixels<T>();
            // No frame is all NaN, since that would have no threshold.
            const Shape& shape = image.shape();
            std::fill_n(pixels.begin(), shape.z * shape.y * shape.x / 8, Limits::quiet_NaN());
            for (std::size_t i = 0; i <= pixels.size() / 64; ++i) {
                pixels[random() % pixels.size()] = Limits::quiet_NaN();
            }
            if (infinities) {
                pixels[random() % pixels.size()] = Limits::infinity();
                pixels[random() % pixels.size()] = -Limits::infinity();
            }
        }
    });
}

Image poison(const Image& right) {
    Image image(right.view());
    dispatch(image.type(), [&]<class T>(T) {
        for (T& pixel : image.pixels<T>()) {
            if constexpr (std::is_integral_v<T>) {
                pixel = static_cast<T>(pixel ^ static_cast<T>(T{1} << (8 * sizeof(T) - 1)));
            } else {
                pixel = std::isfinite(pixel) ? std::numeric_limits<T>::max() : 0;
            }
        }
    });
    return image;
}

} // namespace climg::apps
