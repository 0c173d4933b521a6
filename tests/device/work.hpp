#pragma once

#include "common/compare.hpp"
#include "common/samples.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/variable.hpp"

#include <climg/climg.hpp>

// The tests of this folder are about devices, not operations. They share one, because each new
// kernel costs a compilation.

inline const climg::TopHat filter{.footprint = climg::box({2, 2})};

inline climg::Image sample(const climg::Shape& shape = {.z = 3, .y = 64, .x = 128},
                           climg::PixelType type = climg::PixelType::uint16) {
    return climg::apps::noise({.shape = shape, .type = type}, 1);
}

inline climg::Image on_cpu_path(const climg::Operation& operation, const climg::Image& input) {
    return climg::Context("reference").run(operation, input);
}

/// "exact", or what is wrong.
inline std::string difference(const climg::Image& actual, const climg::Image& expected) {
    return climg::apps::compare(actual, expected).message;
}
