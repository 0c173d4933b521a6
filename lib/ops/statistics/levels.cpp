#include "ops/statistics/levels.hpp"

#include "reference/natural.hpp"

namespace climg::statistics {
namespace {

/// Some pixels: how many they are, and the sum of their bins' numbers.
struct Class {
    std::uint64_t count = 0;
    std::uint64_t sum = 0;

    void add(const Bin& bin) {
        count += bin.count;
        sum += bin.count * bin.at;
    }
    [[nodiscard]] Class without(const Class& part) const {
        return {count - part.count, sum - part.sum};
    }
    [[nodiscard]] double mean() const {
        return static_cast<double>(sum) / static_cast<double>(count);
    }
};

Class class_of(std::span<const Bin> bins) {
    Class all;
    for (const Bin& bin : bins) {
        all.add(bin);
    }
    return all;
}

/// The variance between two classes, times a constant, as a fraction of Numbers.
template <class Number> std::pair<Number, Number> separation(const Class& dark, const Class& all) {
    const Class bright = all.without(dark);
    const Number gap =
        Number(bright.sum) * Number(dark.count) - Number(dark.sum) * Number(bright.count);
    return {gap * gap, Number(dark.count) * Number(bright.count)};
}

bool separates_better(const Class& dark, const Class& other, const Class& all) {
    const auto [above, below] = separation<reference::Natural<6>>(dark, all);
    const auto [other_above, other_below] = separation<reference::Natural<6>>(other, all);
    return other_above * below < above * other_below;
}

/// The first split with the greatest variance between its classes. Doubles decide, unless two
/// splits are closer than their rounding could tell.
std::uint64_t otsu(const Bins& bins) {
    constexpr double doubt = 1e-8;
    const Class all = class_of(bins);
    Class dark;
    Class best_dark;
    double best = 0;
    std::uint64_t level = 0;
    for (const Bin& bin : std::span(bins).first(bins.size() - 1)) {
        dark.add(bin);
        const auto [above, below] = separation<double>(dark, all);
        const double variance = above / below;
        if (variance > best * (1 + doubt) ||
            (variance > best * (1 - doubt) && separates_better(dark, best_dark, all))) {
            best = variance;
            best_dark = dark;
            level = bin.at;
        }
    }
    return level;
}

/// The first split with the greatest (n0 n1)² / (q0 q1), where n sums a class's counts and q their
/// squares.
std::uint64_t yen(const Bins& bins) {
    const auto square = [](auto value) {
        return static_cast<double>(value) * static_cast<double>(value);
    };
    std::vector<double> squares_after(bins.size());
    for (std::size_t i = bins.size() - 1; i > 0; --i) {
        squares_after[i - 1] = squares_after[i] + square(bins[i].count);
    }
    const Class all = class_of(bins);
    Class dark;
    double squares = 0;
    double best = 0;
    std::uint64_t level = 0;
    for (std::size_t i = 0; i + 1 < bins.size(); ++i) {
        dark.add(bins[i]);
        squares += square(bins[i].count);
        const double correlation =
            square(dark.count) * square(all.count - dark.count) / (squares * squares_after[i]);
        if (correlation > best) {
            best = correlation;
            level = bins[i].at;
        }
    }
    return level;
}

/// The first bin that holds the midpoint of the two means which a split after it gives.
std::uint64_t isodata(const Bins& bins) {
    const Class all = class_of(bins);
    Class dark;
    for (std::size_t i = 0;; ++i) {
        dark.add(bins[i]);
        const auto middle =
            static_cast<std::uint64_t>((dark.mean() + all.without(dark).mean()) / 2);
        if (middle < bins[i + 1].at || i + 2 == bins.size()) {
            return middle;
        }
    }
}

/// The bin that lies furthest below a line from the highest peak to the end of its longer tail.
std::uint64_t triangle(const Bins& bins) {
    const Bin peak = *std::max_element(
        bins.begin(), bins.end(), [](const Bin& a, const Bin& b) { return a.count < b.count; });
    const std::uint64_t last = bins.back().at;
    const auto from_tail = [&](std::uint64_t bin) {
        return peak.at < last - peak.at ? last - bin : bin;
    };
    std::vector<double> depths(from_tail(peak.at));
    const auto width = static_cast<double>(depths.size());
    const auto height = static_cast<double>(peak.count);
    const double length = std::sqrt(height * height + width * width);
    for (std::size_t x = 0; x < depths.size(); ++x) {
        depths[x] = height / length * static_cast<double>(x);
    }
    for (const Bin& bin : bins) {
        if (const std::uint64_t x = from_tail(bin.at); x < depths.size()) {
            depths[x] -= width / length * static_cast<double>(bin.count);
        }
    }
    const auto deepest = std::max_element(depths.begin(), depths.end()) - depths.begin();
    return from_tail(static_cast<std::uint64_t>(deepest));
}

} // namespace

std::uint64_t last_background_bin(ThresholdMethod method, const Bins& bins) {
    return method == ThresholdMethod::triangle  ? triangle(bins)
           : method == ThresholdMethod::yen     ? yen(bins)
           : method == ThresholdMethod::isodata ? isodata(bins)
                                                : otsu(bins);
}

double li_level(const Bins& bins, double tolerance) {
    const Class all = class_of(bins);
    double level = all.mean();
    // The level moves one way only, and stays once no bin changes sides.
    for (std::size_t round = 0; round <= bins.size(); ++round) {
        const auto first_bright =
            std::partition_point(bins.begin(), bins.end() - 1, [&](const Bin& bin) {
                return static_cast<double>(bin.at) <= level;
            });
        const Class dark = class_of({bins.begin(), first_bright});
        if (dark.sum == 0) {
            break;
        }
        const double low = dark.mean();
        const double high = all.without(dark).mean();
        const double before = std::exchange(level, (low - high) / (std::log(low) - std::log(high)));
        if (std::abs(level - before) <= tolerance) {
            break;
        }
    }
    return level;
}

} // namespace climg::statistics
