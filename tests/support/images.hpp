#pragma once

#include "common/compare.hpp"
#include "common/samples.hpp"

#include <climg/image.hpp>

#include <vector>

// Short ways to make small images and look at them.

template <class T> climg::Image image_of(const climg::Shape& shape, const std::vector<T>& pixels) {
    return climg::Image(climg::ConstImageView(pixels.data(), shape));
}

template <class T> climg::Image row_of(const std::vector<T>& pixels) {
    return image_of({.x = static_cast<climg::Index>(pixels.size())}, pixels);
}

template <class T> climg::Image filled(const climg::Shape& shape, T value) {
    return image_of(shape, std::vector<T>(static_cast<std::size_t>(shape.pixels()), value));
}

inline climg::Image noise(const climg::Shape& shape, climg::PixelType type,
                          std::uint64_t seed = 1) {
    return climg::apps::noise({.shape = shape, .type = type}, seed);
}

inline climg::Image with_spacing(climg::Image image, const climg::Spacing& spacing) {
    image.set_spacing(spacing);
    return image;
}

template <class T> std::vector<T> values(const climg::Image& image) {
    const auto pixels = image.pixels<T>();
    return {pixels.begin(), pixels.end()};
}

template <class T> T& pixel(climg::Image& image, const climg::Position& at) {
    return *reinterpret_cast<T*>(image.view().data(at));
}

template <class T> T pixel(const climg::Image& image, const climg::Position& at) {
    return *reinterpret_cast<const T*>(image.view().data(at));
}

inline climg::Image converted(const climg::ConstImageView& image, climg::PixelType type) {
    climg::Image result(image.shape(), type);
    climg::copy(image, result);
    return result;
}

using climg::apps::reversed;

inline climg::Image flipped(const climg::Image& image, climg::Axis axis) {
    return climg::Image(reversed(image.view(), axis));
}

/// Empty if the images agree within the bound, and otherwise how they differ. Write
/// `CHECK(difference(a, b) == same)`, which prints that.
inline std::string difference(const climg::ConstImageView& actual,
                              const climg::ConstImageView& expected, double bound = 0) {
    const auto verdict = climg::apps::compare(actual, expected, bound);
    return verdict.passed ? std::string() : verdict.message;
}

inline constexpr const char* same = "";
