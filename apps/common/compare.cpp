#include "common/compare.hpp"

#include "core/axes.hpp"
#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"
#include "ops/inquiries.hpp"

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

Range range_of(const ConstImageView& image, Range range = {}) {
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

/// The bound on a result whose errors are in proportion to `magnitude`.
Allowance in_proportion(double magnitude, const Trial& trial, const ConstImageView& output) {
    Index side = 0;
    for (const Axis axis : spatial_axes) {
        side = std::max({side, trial.inputs.front().shape()[axis], output.shape()[axis]});
    }
    const PixelType type = output.type();
    const bool narrow = size_of(type) <= 2;
    const bool in_double = !trial.in_float && !narrow && type != PixelType::float32;
    const double bound = magnitude * (in_double ? 1e-10 : side <= 2048 ? 1e-5 : 1e-4);
    return {.bound = is_float(type) ? bound : std::floor(bound) + 1,
            .float_rounding = !in_double && !narrow};
}

Allowance allowance(const Trial& trial, const ConstImageView& expected) {
    using ops::Accuracy;
    const ops::Arguments arguments = trial.entry.complete(trial.arguments);
    Accuracy accuracy = trial.entry.accuracy(arguments);
    if (accuracy == Accuracy::exact_in_integers) {
        accuracy = is_float(expected.type()) ? Accuracy::of_input : Accuracy::exact;
    }
    if (accuracy == Accuracy::exact) {
        return {.float_rounding = trial.in_float && expected.type() == PixelType::float64};
    }
    if (accuracy == Accuracy::iterated) {
        return {.bound = 1e-4 * range_of(expected).magnitude};
    }
    if (accuracy == Accuracy::of_drift) {
        const bool is_table = trial.entry.result == ops::Result::table;
        return {.bound = is_table ? 0.01 : std::ceil(0.01 * range_of(expected).magnitude)};
    }
    if (accuracy == Accuracy::of_input || accuracy == Accuracy::of_finite_input) {
        Range range;
        for (const ConstImageView& input : trial.inputs) {
            range = range_of(input, range);
        }
        for (const ops::Parameter& parameter : trial.entry.parameters) {
            if (parameter.is_pixel) {
                range.add(
                    saturate<double>(ops::find<Scalar>(arguments, parameter.name).value_or(0)));
            }
        }
        Allowance allowed = in_proportion(range.magnitude, trial, expected);
        allowed.non_finite = !range.finite && accuracy == Accuracy::of_finite_input;
        return allowed;
    }
    std::vector<ImageInfo> infos;
    infos.reserve(trial.inputs.size());
    for (const ConstImageView& input : trial.inputs) {
        infos.push_back(input.info());
    }
    const bool wants_double = ops::wants_double(trial.entry.build(arguments), infos);
    if (accuracy == Accuracy::ieee && !(trial.in_float && wants_double)) {
        // Some devices flush denormals to 0.
        return {.bound = is_float(expected.type()) ? std::numeric_limits<float>::min() : 0};
    }
    // Arithmetic is in float unless something calls for doubles, whatever the result's type.
    Trial arithmetic = trial;
    arithmetic.in_float = trial.in_float || !wants_double;
    return in_proportion(range_of(expected).magnitude, arithmetic, expected);
}

/// `judge_floats` is for columns of floats, which it gets as rows of pixels.
template <class Judge>
Verdict judge_table(const Table& actual, const Table& expected, const Judge& judge_floats) {
    const auto is_like = [](const Column& a, const Column& b) {
        return a.name == b.name && a.values.index() == b.values.index();
    };
    if (actual.rows() != expected.rows() ||
        !std::equal(actual.columns().begin(), actual.columns().end(), expected.columns().begin(),
                    expected.columns().end(), is_like)) {
        return {.passed = false, .max_error = HUGE_VAL, .message = "the rows or columns differ"};
    }
    const auto as_row = [](const Column& column) {
        const auto& values = std::get<std::vector<double>>(column.values);
        return ConstImageView(values.data(), Shape{.x = static_cast<Index>(values.size())});
    };
    Verdict worst{.message = "exact"};
    for (std::size_t i = 0; i < expected.columns().size(); ++i) {
        const Column& found = actual.columns()[i];
        const Column& wanted = expected.columns()[i];
        if (found == wanted) {
            continue;
        }
        Verdict verdict{.passed = false, .max_error = HUGE_VAL, .message = "a value differs"};
        if (std::holds_alternative<std::vector<double>>(wanted.values)) {
            verdict = judge_floats(as_row(found), as_row(wanted));
        }
        verdict.message = text("in column ", quote(wanted.name), ", ", verdict.message);
        if (!verdict.passed) {
            return verdict;
        }
        worst = verdict.max_error > worst.max_error ? verdict : worst;
    }
    return worst;
}

} // namespace

Verdict compare(const ConstImageView& actual, const ConstImageView& expected, double bound) {
    return judge(actual, expected, {.bound = bound});
}

Verdict verify(const Trial& trial, const ConstImageView& actual, const ConstImageView& expected) {
    return judge(actual, expected, allowance(trial, expected));
}

Verdict compare(const Table& actual, const Table& expected) {
    return judge_table(actual, expected,
                       [](const auto& a, const auto& b) { return compare(a, b); });
}

Verdict verify(const Trial& trial, const Table& actual, const Table& expected) {
    return judge_table(actual, expected,
                       [&](const auto& a, const auto& b) { return verify(trial, a, b); });
}

void round_to_float(Image& image) {
    if (image.type() == PixelType::float64) {
        for (double& pixel : image.pixels<double>()) {
            pixel = static_cast<float>(pixel);
        }
    }
}

} // namespace climg::apps
