#include "ops/statistics/edges.hpp"
#include "ops/statistics/levels.hpp"
#include "ops/statistics/remapping.hpp"
#include "ops/statistics/surveying.hpp"
#include "ops/statistics/tables.hpp"

#include <climg/threshold.hpp>

#include <numeric>

namespace climg {
namespace statistics {
namespace {

using engine::Node;
using engine::Planner;

/// A threshold, as a fold concludes it.
struct Level {
    Key last_background = 0;
    double value = 0; ///< Only Li's method and floats have one that is not that key's.

    [[nodiscard]] engine::Tally packed() const {
        return {last_background, std::bit_cast<std::uint64_t>(value)};
    }
};

Level level_at(const engine::Finding& levels, const Position& at) {
    const engine::Tally& words = levels.at(at.t, at.c);
    return {words[0], std::bit_cast<double>(words[1])};
}

/// From bins of 2^shift integers each.
Level integer_level(ThresholdMethod method, Bins bins, int shift, const Keys& keys) {
    const Key first = bins.front().at;
    for (Bin& bin : bins) {
        bin.at = (bin.at - first) >> shift;
    }
    if (bins.size() == 1) {
        return {first, keys.real(first)};
    }
    if (method == ThresholdMethod::li) {
        const double rise = std::ldexp(li_level(bins, 0.5), shift);
        return {first + static_cast<Key>(rise), keys.real(first) + rise};
    }
    const Key beyond = (last_background_bin(method, bins) + 1) << shift;
    const Key last = first + std::min(beyond - 1, keys.numbers().last - first);
    return {last, keys.real(last)};
}

Counting count_few_integers(ThresholdMethod method, const Keys& keys) {
    Counting counting = every_value(keys);
    counting.conclude = [=](const Bins& bins, const Position&) {
        return integer_level(method, bins, 0, keys).packed();
    };
    return counting;
}

/// Each value has a bin, unless they are so many that neighbours must share one.
Counting count_many_integers(ThresholdMethod method, const Keys& keys,
                             const std::shared_ptr<const engine::Finding>& surveys) {
    static constexpr int most_bits = 20;
    const auto binning = [surveys](const Position& at) {
        const Survey survey = survey_at(*surveys, at);
        const auto bits = static_cast<int>(std::bit_width(survey.most - survey.least));
        return Binning{{survey.least, survey.most}, std::max(bits - most_bits, 0)};
    };
    return {.binnings = [=](const Position& at) { return std::vector{binning(at)}; },
            .most_bins = std::size_t{1} << most_bits,
            .counts_all = true,
            .conclude =
                [=](const Bins& bins, const Position& at) {
                    return integer_level(method, bins, binning(at).shift, keys).packed();
                }};
}

/// scikit-image gives Li's method the floats themselves, for which narrow bins stand in.
double li_of_floats(Bins bins, const std::vector<double>& edges) {
    std::uint64_t least_gap = edges.size();
    for (std::size_t i = 1; i < bins.size(); ++i) {
        least_gap = std::min(least_gap, bins[i].at - bins[i - 1].at);
    }
    // The centres are at odd numbers of half bins. The least pixel counts as 0, as it does there.
    for (Bin& bin : std::span(bins).subspan(1)) {
        bin.at = 2 * bin.at + 1;
    }
    const double halves = li_level(bins, static_cast<double>(least_gap));
    return std::lerp(edges.front(), edges.back(),
                     halves / 2 / static_cast<double>(edges.size() - 1));
}

/// From the bins between `edges`.
double float_level(ThresholdMethod method, Bins bins, const std::vector<double>& edges) {
    // Where floats are coarser than the bins, the first of those may be empty.
    const Key first = bins.front().at;
    for (Bin& bin : bins) {
        bin.at -= first;
    }
    if (bins.size() == 1) {
        return edges.front();
    }
    if (method == ThresholdMethod::li) {
        return li_of_floats(std::move(bins), edges);
    }
    const std::size_t bin = first + last_background_bin(method, bins);
    return std::midpoint(edges[bin], edges[bin + 1]);
}

Counting count_floats(ThresholdMethod method, const ImageInfo& image, const Keys& keys,
                      const std::shared_ptr<const engine::Finding>& surveys) {
    const bool li = method == ThresholdMethod::li;
    const Index count = li ? 65536 : 256;
    const PixelType type = image.type;
    const auto edges = [=](const Position& at) {
        const Survey survey = survey_at(*surveys, at);
        // Without finite pixels, the level is 0.
        const bool any = survey.finite > 0;
        return even_edges(any ? keys.real(survey.least) : 0, any ? keys.real(survey.most) : 0,
                          count, li ? PixelType::float64 : type);
    };
    Counting counting{.most_bins = static_cast<std::size_t>(count), .has_edges = true};
    counting.binnings = [=](const Position& at) {
        return std::vector{between_edges(edges(at), keys)};
    };
    counting.conclude = [=, shape = image.shape](const Bins& bins, const Position& at) {
        const Survey survey = survey_at(*surveys, at);
        if (survey.finite + survey.below + survey.above == 0) {
            throw InvalidArgument(text(
                shape.t * shape.c == 1 ? "the image" : text("frame ", at.t, " of channel ", at.c),
                " holds nothing but NaN, so it has no threshold"));
        }
        const double level =
            rounded_to(type, bins.empty() ? 0 : float_level(method, bins, edges(at)));
        return Level{keys.before(keys.above(level)).last, level}.packed();
    };
    return counting;
}

void check_method(ThresholdMethod method) {
    if (method < ThresholdMethod::otsu || method > ThresholdMethod::isodata) {
        throw InvalidArgument(
            text("there is no threshold method number ", static_cast<int>(method)));
    }
}

/// The folds that find a Level for each volume.
std::shared_ptr<const engine::Finding> add_levels(Planner& planner, const Node& input,
                                                  ThresholdMethod method) {
    check_method(method);
    const Keys keys(planner.stored(input.info.type));
    if (keys.are_few()) {
        return add_counting(planner, input, count_few_integers(method, keys));
    }
    const auto surveys = add_surveying(planner, input);
    return add_counting(planner, input,
                        is_float(keys.type()) ? count_floats(method, input.info, keys, surveys)
                                              : count_many_integers(method, keys, surveys));
}

const Node& plan_threshold(Planner& planner, const Threshold& threshold, const Node& input) {
    const Keys keys(planner.stored(input.info.type));
    if (!threshold.level) {
        const auto levels = add_levels(planner, input, threshold.method);
        return add_mask(planner, input, [levels, last = keys.numbers().last](const Position& at) {
            const Key background = level_at(*levels, at).last_background;
            return background < last ? KeyRange{background + 1, last} : KeyRange{};
        });
    }
    if (threshold.method != Threshold{}.method) {
        throw InvalidArgument("a threshold takes a method or a level, but not both");
    }
    const auto level = saturate<double>(*threshold.level);
    if (std::isnan(level)) {
        throw InvalidArgument("the level is nan; expected a number");
    }
    // As in NumPy, the float32 0.1 is not above the level 0.1.
    const KeyRange foreground =
        keys.above(is_float(keys.type()) ? rounded_to(keys.type(), level) : *threshold.level);
    return add_mask(planner, input, foreground);
}

void plan_levels(Planner& planner, const Node& input, ThresholdMethod method) {
    const auto levels = add_levels(planner, input, method);
    const PixelType type = method == ThresholdMethod::li ? PixelType::float64 : input.info.type;
    planner.tabulate([=, shape = input.info.shape] {
        std::vector<Scalar> values;
        for (const Position& at : volumes_of(shape)) {
            const Level level = level_at(*levels, at);
            values.push_back(is_float(type) ? level.value
                                            : Keys(type).value(level.last_background));
        }
        return table_by_volume(shape, {{"level", column_for(type, values)}});
    });
}

} // namespace
} // namespace statistics

Threshold::operator Operation() const {
    return engine::make_operation(*this, statistics::plan_threshold);
}

ThresholdLevel::operator Operation() const {
    return engine::make_measurement(1, [*this](engine::Planner& planner, engine::Nodes inputs) {
        statistics::plan_levels(planner, *inputs.front(), method);
    });
}

} // namespace climg
