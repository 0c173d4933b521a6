#include "ops/statistics/edges.hpp"
#include "ops/statistics/surveying.hpp"
#include "ops/statistics/tables.hpp"
#include "ops/statistics/words.hpp"

#include <climg/histogram.hpp>

namespace climg {
namespace statistics {
namespace {

/// Where a histogram's bins lie in a volume. That depends on the keys of its finite pixels, here
/// called its extent, unless a range is given.
class Ruler {
public:
    Ruler(Histogram histogram, PixelType type, const Keys& keys)
        : histogram_(std::move(histogram)), type_(type), keys_(keys) {}

    /// NumPy computes in float32 if the range comes from such pixels, and rounds to it in any case.
    [[nodiscard]] std::vector<double> edges(const KeyRange& extent) const {
        if (!histogram_.range.empty()) {
            std::vector<double> edges = even_edges(histogram_.range[0], histogram_.range[1],
                                                   histogram_.bins, PixelType::float64);
            for (double& edge : edges) {
                edge = holds(type_, edge) ? rounded_to(type_, edge) : edge;
            }
            return edges;
        }
        const double low = extent.empty() ? 0 : keys_.real(extent.first);
        const double high = extent.empty() ? 1 : keys_.real(extent.last);
        const double margin = low == high ? 0.5 : 0;
        return even_edges(low - margin, high + margin, histogram_.bins,
                          type_ == PixelType::float32 ? type_ : PixelType::float64);
    }

    [[nodiscard]] Binning binning(const KeyRange& extent) const {
        Binning binning = between_edges(edges(extent), keys_);
        // As doubles, the outer edges may fall short of 64-bit integers.
        if (histogram_.range.empty() && !extent.empty()) {
            binning.keys = {std::min(binning.keys.first, extent.first), extent.last};
            binning.edges.resize(std::max<std::size_t>(binning.edges.size(), 1));
            binning.edges.front() = binning.keys.first;
        }
        return binning;
    }

private:
    Histogram histogram_;
    PixelType type_;
    Keys keys_;
};

/// A volume's result is its extent, and then its bins.
engine::Tally pack_histogram(const KeyRange& extent, const Bins& bins) {
    return pack(bins, {extent.first, extent.last});
}

/// One fold counts every value, and the host gathers those into bins.
Counting count_values_into_bins(const Ruler& ruler, const Keys& keys) {
    Counting counting = every_value(keys);
    counting.conclude = [ruler](const Bins& values, const Position&) {
        const KeyRange extent{values.front().at, values.back().at};
        const Binning binning = ruler.binning(extent);
        Bins bins;
        for (const Bin& value : values) {
            if (binning.keys.holds(value.at)) {
                append(bins, {binning.bin_of(value.at), value.count});
            }
        }
        return pack_histogram(extent, bins);
    };
    return counting;
}

Counting count_into_bins(const Ruler& ruler, Index bins,
                         const std::shared_ptr<const engine::Finding>& surveys) {
    const auto extent = [surveys](const Position& at) {
        const Survey survey = surveys ? survey_at(*surveys, at) : Survey{};
        return KeyRange{survey.least, survey.most};
    };
    return {.binnings = [=](const Position& at) { return std::vector{ruler.binning(extent(at))}; },
            .most_bins = static_cast<std::size_t>(bins),
            .has_edges = true,
            .conclude = [=](const Bins& found,
                            const Position& at) { return pack_histogram(extent(at), found); }};
}

Table histogram_table(const engine::Finding& found, const Ruler& ruler, const Shape& shape,
                      Index bins) {
    std::vector<double> lows;
    std::vector<double> highs;
    std::vector<std::int64_t> counts;
    for (const Position& at : volumes_of(shape)) {
        const engine::Tally& words = found.at(at.t, at.c);
        const std::vector<double> edges = ruler.edges({words[0], words[1]});
        const std::size_t first_row = counts.size();
        lows.insert(lows.end(), edges.begin(), edges.end() - 1);
        highs.insert(highs.end(), edges.begin() + 1, edges.end());
        counts.resize(lows.size());
        for (const Bin& bin : unpack<Bin>(std::span(words).subspan(2))) {
            counts[first_row + bin.at] = static_cast<std::int64_t>(bin.count);
        }
    }
    return table_by_volume(shape, {{"low", lows}, {"high", highs}, {"count", counts}}, bins);
}

void plan_histogram(engine::Planner& planner, const engine::Node& input,
                    const Histogram& histogram) {
    const Index bins = histogram.bins;
    if (bins < 1 || bins > Histogram::max_bins) {
        throw InvalidArgument(text("bins is ", bins, "; expected 1 to ", Histogram::max_bins));
    }
    check_low_and_high(histogram.range, "range");
    const Keys keys(planner.stored(input.info.type));
    const Ruler ruler(histogram, input.info.type, keys);
    const bool needs_extent = !keys.are_few() && histogram.range.empty();
    const auto surveys = needs_extent ? add_surveying(planner, input) : nullptr;
    const auto found = add_counting(planner, input,
                                    keys.are_few() ? count_values_into_bins(ruler, keys)
                                                   : count_into_bins(ruler, bins, surveys));
    planner.tabulate(
        [=, shape = input.info.shape] { return histogram_table(*found, ruler, shape, bins); });
}

} // namespace
} // namespace statistics

Histogram::operator Operation() const {
    return engine::make_measurement(1, [*this](engine::Planner& planner, engine::Nodes inputs) {
        statistics::plan_histogram(planner, *inputs.front(), *this);
    });
}

} // namespace climg
