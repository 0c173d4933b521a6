#include "ops/statistics/percentiles.hpp"

#include "ops/statistics/words.hpp"

#include <numeric>
#include <set>

// A percentile lies between the pixels of two ranks, which are found by radix selection: a count by
// the keys' first 16 bits says which bin holds each rank, the next count looks only into those
// bins, and so on.

namespace climg::statistics {
namespace {

/// A pixel that is sought: the first key of the bin that holds it, and its rank in there.
struct Sought {
    Key bin = 0;
    std::uint64_t rank = 0;
};

struct Search {
    Sought lower = {};
    Sought upper = {};
    double weight = 0; ///< Of the upper one.
};

/// There are none without pixels.
std::vector<Search> start_searches(const Bins& bins, const std::vector<double>& percents) {
    const std::uint64_t pixels =
        std::accumulate(bins.begin(), bins.end(), std::uint64_t{0},
                        [](std::uint64_t sum, const Bin& bin) { return sum + bin.count; });
    std::vector<Search> searches;
    for (std::size_t i = 0; pixels > 0 && i < percents.size(); ++i) {
        const double place = static_cast<double>(pixels - 1) * (percents[i] / 100);
        const auto rank = static_cast<std::uint64_t>(place);
        const double weight = place - static_cast<double>(rank);
        searches.push_back({{0, rank}, {0, weight > 0 ? rank + 1 : rank}, weight});
    }
    return searches;
}

Sought narrowed(Sought sought, const Bins& bins) {
    auto bin = std::partition_point(bins.begin(), bins.end(),
                                    [&](const Bin& one) { return one.at < sought.bin; });
    for (; bin != bins.end() && sought.rank >= bin->count; ++bin) {
        sought.rank -= bin->count;
    }
    if (bin == bins.end()) {
        throw InvalidArgument("the image changed while its percentiles were being found");
    }
    return {bin->at, sought.rank};
}

std::vector<Search> narrowed(std::vector<Search> searches, const Bins& bins) {
    for (Search& search : searches) {
        search.lower = narrowed(search.lower, bins);
        search.upper = narrowed(search.upper, bins);
    }
    return searches;
}

/// NumPy's rule, except where that overflows or subtracts infinities.
double interpolate(const Search& found, const Keys& keys) {
    const double lower = keys.real(found.lower.bin);
    const double upper = keys.real(found.upper.bin);
    const double gap = is_float(keys.type())
                           ? upper - lower
                           : static_cast<double>(found.upper.bin - found.lower.bin);
    if (!std::isfinite(gap)) {
        return lower == upper ? lower : lower * (1 - found.weight) + upper * found.weight;
    }
    return found.weight < 0.5 ? lower + gap * found.weight : upper - gap * (1 - found.weight);
}

std::vector<double> interpolate(const std::vector<Search>& found, std::size_t percents,
                                const Keys& keys) {
    std::vector<double> values(percents, std::numeric_limits<double>::quiet_NaN());
    std::transform(found.begin(), found.end(), values.begin(),
                   [&](const Search& search) { return interpolate(search, keys); });
    return values;
}

} // namespace

void check_percentiles(const std::vector<double>& percents) {
    for (const double percent : percents) {
        if (!(percent >= 0 && percent <= 100)) {
            throw InvalidArgument(text("a percentile is ", percent, "; expected 0 to 100"));
        }
    }
}

std::vector<double> percentiles_of(const Bins& bins, const std::vector<double>& percents,
                                   const Keys& keys) {
    return interpolate(narrowed(start_searches(bins, percents), bins), percents.size(), keys);
}

std::shared_ptr<const engine::Finding>
add_percentiles(engine::Planner& planner, const engine::Node& input, const Percentiles& wanted) {
    const Keys keys(planner.stored(input.info.type));
    const int digit = std::min(keys.bits(), 16);
    std::shared_ptr<const engine::Finding> earlier;
    for (int shift = keys.bits() - digit; shift >= 0; shift -= digit) {
        Counting counting{.most_bins = std::size_t{1} << digit,
                          .pools_frames = wanted.pools_frames};
        counting.binnings = [=, among = wanted.among](const Position& at) {
            if (!earlier) {
                return std::vector{Binning{among, shift}};
            }
            std::set<Key> starts;
            for (const Search& search : unpack<Search>(earlier->at(at.t, at.c))) {
                starts.insert({search.lower.bin, search.upper.bin});
            }
            std::vector<Binning> binnings;
            for (const Key first : starts) {
                const Key more = std::min((Key{1} << (shift + digit)) - 1, among.last - first);
                binnings.push_back({{first, first + more}, shift});
            }
            return binnings;
        };
        counting.conclude = [=, percents = wanted.percents](const Bins& bins, const Position& at) {
            const std::vector<Search> searches = narrowed(
                earlier ? unpack<Search>(earlier->at(at.t, at.c)) : start_searches(bins, percents),
                bins);
            return shift > 0 ? pack(searches) : pack(interpolate(searches, percents.size(), keys));
        };
        earlier = add_counting(planner, input, std::move(counting));
    }
    return earlier;
}

} // namespace climg::statistics
