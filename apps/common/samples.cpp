#include "common/samples.hpp"

#include "core/pixel.hpp"

#include <algorithm>
#include <random>

namespace climg::apps {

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

void add_non_finite(Image& image, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    dispatch(image.type(), [&]<class T>(T) {
        if constexpr (std::is_floating_point_v<T>) {
            using Limits = std::numeric_limits<T>;
            const auto pixels = image.pixels<T>();
            std::fill_n(pixels.begin(), pixels.size() / 8, Limits::quiet_NaN());
            for (std::size_t i = 0; i <= pixels.size() / 64; ++i) {
                pixels[random() % pixels.size()] = Limits::quiet_NaN();
            }
            pixels[random() % pixels.size()] = Limits::infinity();
            pixels[random() % pixels.size()] = -Limits::infinity();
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
