#include "ops/statistics/counting.hpp"

#include "ops/statistics/pieces.hpp"
#include "ops/statistics/words.hpp"

namespace climg::statistics {
namespace {

using engine::Tally;

/// Counts of neighbouring bins. Those that it leaves out are empty.
struct Counts {
    std::size_t first = 0;
    std::vector<std::uint32_t> values = {};
};

/// The bins that one visit to a part counts. More take several visits, so that a small tile needs
/// little memory.
std::size_t bins_at_once(std::size_t most_bins, Index pixels) {
    return std::min(most_bins, static_cast<std::size_t>(std::max(Index{1} << 16, pixels / 4)));
}

/// The bins from `first` on, and at most `count` of them.
Binning slice(const Binning& binning, std::size_t first, std::size_t count) {
    const std::size_t end = std::min(first + count, binning.bins());
    Binning part{{binning.start_of(first), binning.keys.last}, binning.shift};
    if (end < binning.bins()) {
        const Key beyond = binning.start_of(end);
        part.keys = beyond > part.keys.first ? KeyRange{part.keys.first, beyond - 1} : KeyRange{};
    }
    if (!binning.edges.empty()) {
        part.edges.assign(binning.edges.data() + first, binning.edges.data() + end);
    }
    return part;
}

Tally tally_bins(const Counting& counting, const Region& part,
                 const std::function<Counts(const Binning&)>& count) {
    const std::size_t at_once = bins_at_once(counting.most_bins, part.shape.pixels());
    Bins bins;
    Index counted = 0;
    for (const Binning& binning : counting.binnings(part.origin)) {
        for (std::size_t first = 0; first < binning.bins(); first += at_once) {
            const Binning some = slice(binning, first, at_once);
            const Counts counts = some.keys.empty() ? Counts{} : count(some);
            std::size_t bin = first + counts.first;
            for (const std::uint32_t value : counts.values) {
                if (value != 0) {
                    bins.push_back({counting.has_edges ? bin : binning.start_of(bin), value});
                }
                counted += value;
                ++bin;
            }
        }
    }
    expect_possible(counted == part.shape.pixels() ||
                    (counted < part.shape.pixels() && !counting.counts_all));
    return pack(bins);
}

void merge_bins(Tally& total, const Tally& part) {
    Bins all = unpack<Bin>(pack(unpack<Bin>(part), total));
    std::inplace_merge(all.begin(), all.begin() + std::ssize(total) / 2, all.end(),
                       [](const Bin& a, const Bin& b) { return a.at < b.at; });
    Bins merged;
    for (const Bin& bin : all) {
        append(merged, bin);
    }
    total = pack(merged);
}

/// Runs statistics/count.cl.
class DeviceCounter {
public:
    static constexpr std::size_t header = 2;

    DeviceCounter(const device::Tuning& tuning, PixelType type, const Counting& counting)
        : pieces_(tuning), program_(pieces_.program("statistics/count.cl", type)) {
        // A GPU keeps more groups at work if each takes less of the local memory.
        const std::size_t fitting = std::bit_floor(tuning.local_memory / sizeof(std::uint32_t));
        slots_ = std::min({std::bit_ceil(std::max(counting.most_bins, std::size_t{256})), fitting,
                           std::size_t{tuning.group > 1 ? 4096U : 65536U}});
        program_.define("SLOTS", slots_)
            .define("CROWDED", counting.most_bins > slots_)
            .define("BY_EDGES", counting.has_edges)
            .define("BY_VALUE", counting.counts_all && Keys(type).are_few());
    }

    Counts operator()(const device::Launcher& launch, const device::Tile& tile,
                      const Binning& binning) const {
        const Rows rows({&tile, 1});
        const auto bins = static_cast<std::int32_t>(binning.bins());
        const bool searches = !binning.edges.empty();
        device::Groups groups = pieces_.share(rows.size, searches ? 40 : 10, searches ? 22 : 1);
        groups.iterations += 2 * static_cast<Index>(slots_) / program_.group();

        launch(program_, "clear", pieces_.cover({Index{header} + bins, 1, 1, 1}, 1),
               {launch.scratch(), bins});
        launch(program_, "count", groups,
               {static_cast<std::int32_t>(groups.count[2]), *tile.buffer, rows.size,
                rows.places.front(), launch.scratch(), bins,
                std::array{binning.keys.first, binning.keys.last},
                searches ? device::Argument(device::Lookup(binning.edges))
                         : device::Argument(std::int32_t{binning.shift})});
        return read(launch, binning.bins());
    }

private:
    /// The first bins come with the header, which spares most cameras' images a second wait.
    static Counts read(const device::Launcher& launch, std::size_t bins) {
        const auto read_words = [&](std::size_t first, std::size_t count) {
            std::vector<std::uint32_t> words(count);
            launch.read(launch.scratch(), first * sizeof(std::uint32_t),
                        std::as_writable_bytes(std::span(words)));
            return words;
        };
        const std::size_t early = std::min<std::size_t>(bins, 4096);
        const std::vector<std::uint32_t> words = read_words(0, header + early);
        const std::size_t end = words[1];
        expect_possible(end <= bins);
        const std::size_t first = std::min<std::size_t>(~words[0], end);
        if (end > early) {
            return {first, read_words(header + first, end - first)};
        }
        return {first, {words.data() + header + first, words.data() + header + end}};
    }

    Pieces pieces_;
    device::Program program_;
    std::size_t slots_ = 0;
};

} // namespace

Counting every_value(const Keys& keys) {
    const Binning binning{keys.numbers()};
    return {.binnings = [binning](const Position&) { return std::vector{binning}; },
            .most_bins = binning.bins(),
            .counts_all = true};
}

std::shared_ptr<const engine::Finding> add_counting(engine::Planner& planner,
                                                    const engine::Node& input, Counting counting) {
    engine::Fold fold{.inputs = {&input}, .pools_frames = counting.pools_frames};
    fold.merge = merge_bins;
    fold.conclude = [conclude = std::move(counting.conclude)](const Tally& total,
                                                              const Position& at) {
        return conclude(unpack<Bin>(total), at);
    };
    const std::size_t most_bins = counting.most_bins;
    if (const device::Tuning* tuning = planner.tuning()) {
        const DeviceCounter counter(*tuning, planner.stored(input.info.type), counting);
        fold.on_device = [counting, counter](const device::Launcher& launch, engine::Tiles tiles) {
            return tally_bins(counting, tiles.front().window, [&](const Binning& binning) {
                return counter(launch, tiles.front(), binning);
            });
        };
        fold.scratch = [most_bins](const Shape& part) {
            return (DeviceCounter::header + bins_at_once(most_bins, part.pixels())) *
                   sizeof(std::uint32_t);
        };
    } else {
        fold.on_host = [counting](engine::InputWindows windows) {
            const ConstImageView& pixels = windows.front().pixels;
            return tally_bins(counting, {windows.front().origin, pixels.shape()},
                              [&](const Binning& binning) {
                                  return Counts{0, reference::count(pixels, binning)};
                              });
        };
        fold.scratch = [most_bins](const Shape& part) {
            return reference::bytes_to_count(part.pixels(), bins_at_once(most_bins, part.pixels()));
        };
    }
    return planner.fold(std::move(fold));
}

} // namespace climg::statistics
