#include "common/compare.hpp"

#include "core/axes.hpp"
#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"

#include <climg/context.hpp>

#include <algorithm>
#include <cstring>
#include <mutex>

namespace climg::apps {
namespace {

/// The differences that a comparison lets pass.
struct Allowance {
    double bound = 0;
    bool float_rounding = false; ///< One unit in the last place of a float32.
    bool non_finite = false;     ///< Anything, where either side is NaN or infinite.
    const Image* ties = nullptr; ///< Anything, where this uint8 volume is not 0.
};

template <class T> T load(const ConstImageView& image, const Position& at) {
    T pixel;
    std::memcpy(&pixel, image.data(at), sizeof pixel);
    return pixel;
}

template <class T> double distance(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
        // Doubles could not tell neighbouring 64-bit integers apart.
        return static_cast<double>(static_cast<std::uint64_t>(std::max(a, b)) -
                                   static_cast<std::uint64_t>(std::min(a, b)));
    } else if (std::isfinite(a) && std::isfinite(b)) {
        return std::abs(static_cast<double>(a) - static_cast<double>(b));
    } else {
        return a == b || (std::isnan(a) && std::isnan(b)) ? 0 : HUGE_VAL;
    }
}

std::string pixel_text(const ConstImageView& image, const Position& at) {
    return dispatch(image.type(),
                    [&]<class T>(T) { return to_string(Scalar(load<T>(image, at))); });
}

/// Calls `work(begin, end)` on ranges of rows, in parallel.
void for_rows(const Shape& shape, const std::function<void(Index, Index)>& work) {
    parallel_for(shape.pixels() / shape.x, divide_up(Index{1} << 18, shape.x), work);
}

struct Findings {
    void add(const Findings& other) {
        max_error = std::max(max_error, other.max_error);
        wrong += other.wrong;
        first_wrong = std::min(first_wrong, other.first_wrong);
    }

    double max_error = 0;
    Index wrong = 0;
    Index first_wrong = std::numeric_limits<Index>::max();
};

template <class T>
void check_row(const ConstImageView& actual, const ConstImageView& expected, Index row,
               const Allowance& allowed, Findings& findings) {
    const Shape& shape = actual.shape();
    for (Position at = row_position(shape, row); at.x < shape.x; ++at.x) {
        const T wanted = load<T>(expected, at);
        const double error = distance(load<T>(actual, at), wanted);
        if (error == 0 || (allowed.non_finite && std::isinf(error))) {
            continue;
        }
        if (allowed.ties && allowed.ties->bytes()[static_cast<std::size_t>(
                                row % (shape.z * shape.y) * shape.x + at.x)] != std::byte{0}) {
            continue;
        }
        findings.max_error = std::max(findings.max_error, error);
        const bool rounded = allowed.float_rounding && std::isfinite(error) &&
                             error <= 0x1p-23 * std::abs(static_cast<double>(wanted));
        if (error > allowed.bound && !rounded) {
            findings.add({.wrong = 1, .first_wrong = row * shape.x + at.x});
        }
    }
}

Verdict judge(const ConstImageView& actual, const ConstImageView& expected,
              const Allowance& allowed) {
    const Shape& shape = expected.shape();
    if (actual.shape() != shape || actual.type() != expected.type()) {
        return {.passed = false,
                .max_error = HUGE_VAL,
                .bound = allowed.bound,
                .wrong_pixels = shape.pixels(),
                .message = text("the result is ", actual.shape(), " ", actual.type(), "; expected ",
                                shape, " ", expected.type())};
    }
    const auto check = dispatch(actual.type(), []<class T>(T) { return check_row<T>; });
    Findings all;
    std::mutex mutex;
    for_rows(shape, [&](Index begin, Index end) {
        Findings part;
        for (Index row = begin; row < end; ++row) {
            check(actual, expected, row, allowed, part);
        }
        const std::scoped_lock lock(mutex);
        all.add(part);
    });

    Verdict verdict{all.wrong == 0, all.max_error, allowed.bound, all.wrong, "exact"};
    if (all.wrong > 0) {
        Position at = row_position(shape, all.first_wrong / shape.x);
        at.x = all.first_wrong % shape.x;
        verdict.message =
            text(all.wrong, " of ", shape.pixels(), " pixels are wrong, by up to ", all.max_error,
                 " where ", allowed.bound, " is allowed; the first, at t,c,z,y,x ", at.t, ",", at.c,
                 ",", at.z, ",", at.y, ",", at.x, ", is ", pixel_text(actual, at), " instead of ",
                 pixel_text(expected, at));
    } else if (all.max_error > 0) {
        verdict.message = text("off by at most ", all.max_error, " of ", allowed.bound, " allowed");
    }
    return verdict;
}

struct Range {
    void add(double value) {
        if (std::isfinite(value)) {
            magnitude = std::max(magnitude, std::abs(value));
        } else {
            finite = false;
        }
    }

    double magnitude = 0; ///< The largest that is finite.
    bool finite = true;
};

Range range_of(const ConstImageView& image) {
    Range range;
    const Shape& shape = image.shape();
    dispatch(image.type(), [&]<class T>(T) {
        for (Index row = 0; row < shape.pixels() / shape.x; ++row) {
            for (Position at = row_position(shape, row); at.x < shape.x; ++at.x) {
                range.add(static_cast<double>(load<T>(image, at)));
            }
        }
    });
    return range;
}

bool has_parameter(const ops::Entry& entry, std::string_view name) {
    return std::any_of(entry.parameters.begin(), entry.parameters.end(),
                       [&](const ops::Parameter& parameter) { return parameter.name == name; });
}

std::optional<Index> order_of(const Trial& trial) {
    if (!has_parameter(trial.entry, "order")) {
        return {};
    }
    const ops::Parameter& parameter = trial.entry.parameter("order");
    return ops::find<Index>(trial.arguments, "order")
        .value_or(std::get<Index>(ops::parse_value(parameter, parameter.fallback)));
}

Allowance interpolation_allowance(const Trial& trial, const ConstImageView& output) {
    Range range = range_of(trial.input);
    range.add(saturate<double>(ops::find<Scalar>(trial.arguments, "fill").value_or(0)));
    Index side = 0;
    for (const Axis axis : spatial_axes) {
        side = std::max({side, trial.input.shape()[axis], output.shape()[axis]});
    }

    const PixelType type = output.type();
    const bool narrow = size_of(type) <= 2;
    const bool in_double = !trial.in_float && !narrow && type != PixelType::float32;
    const double bound = range.magnitude * (in_double ? 1e-10 : side <= 2048 ? 1e-5 : 1e-4);
    return {.bound = is_float(type) ? bound : std::floor(bound) + 1,
            .float_rounding = !in_double && !narrow,
            .non_finite = !range.finite && order_of(trial).value_or(0) > 1};
}

/// Marks the outputs whose coordinate is within 1e-4 of a tie on some axis.
///
/// Stripes of 0 and 1 stay stripes under `mirror`, however far out. Interpolated linearly, they
/// give one half wherever a coordinate lies halfway between two pixels.
Image find_ties(const Trial& trial) {
    ops::Arguments arguments = trial.arguments;
    arguments["order"] = Index{1};
    arguments["border"] = std::string("mirror");
    arguments["type"] = std::string("float32");
    if (has_parameter(trial.entry, "antialias")) {
        arguments["antialias"] = false;
    }
    const Operation probe = trial.entry.make(arguments);
    const auto [depth, height, width] = extents(trial.input.shape());
    Image stripes(ImageInfo{.shape = {.z = depth, .y = height, .x = width},
                            .spacing = trial.input.info().spacing});
    Image ties(probe.output(stripes.info()).shape, PixelType::uint8);
    const Context cpu("reference");
    const Strides steps = stripes.view().strides();
    for (const Axis axis : spatial_axes) {
        for (Index i = 0; auto& pixel : stripes.pixels<std::uint8_t>()) {
            pixel = static_cast<std::uint8_t>(i++ / steps[axis] % stripes.shape()[axis] % 2);
        }
        const Image phases = cpu.run(probe, stripes);
        for (auto tie = ties.bytes().begin(); const float phase : phases.pixels<float>()) {
            *tie++ |= static_cast<std::byte>(std::abs(phase - 0.5F) <= 1e-4F);
        }
    }
    return ties;
}

} // namespace

Verdict compare(const ConstImageView& actual, const ConstImageView& expected, double bound) {
    return judge(actual, expected, {.bound = bound});
}

Verdict verify(const Trial& trial, const ConstImageView& actual, const ConstImageView& expected) {
    const bool nearest = order_of(trial) == 0;
    if (!trial.entry.exact && !nearest) {
        return judge(actual, expected, interpolation_allowance(trial, expected));
    }
    Allowance allowed{.float_rounding = trial.in_float && expected.type() == PixelType::float64};
    Verdict verdict = judge(actual, expected, allowed);
    if (!verdict.passed && nearest) {
        const Image ties = find_ties(trial);
        allowed.ties = &ties;
        verdict = judge(actual, expected, allowed);
        verdict.message += ", apart from ties";
    }
    return verdict;
}

void round_to_float(Image& image) {
    if (image.type() == PixelType::float64) {
        for (double& pixel : image.pixels<double>()) {
            pixel = static_cast<float>(pixel);
        }
    }
}

} // namespace climg::apps
