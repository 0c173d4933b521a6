#include "psf_search.hpp"

#include "core/pixel.hpp"

#include <climg/arrangement.hpp>
#include <climg/branch.hpp>
#include <climg/expression.hpp>
#include <climg/filters.hpp>
#include <climg/gaussian.hpp>
#include <climg/labels.hpp>
#include <climg/measure.hpp>
#include <climg/segmentation.hpp>
#include <climg/summarize.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace climg::apps {
namespace {

/// A peak with less than this share of a bead's height is not another bead.
constexpr double faint = 0.25;

struct Peak {
    Position at;
    double height; ///< Above the background.
};

struct Levels {
    double baseline;
    double brightest_pixel;
    double prominence; ///< How far a peak must stand out.
};

Branch pixels_of(const BeadChannel& channel) {
    return Branch::input() | Crop{.c = channel.index} | Cast{PixelType::float32};
}

Levels measure_levels(const BeadChannel& channel) {
    const auto summarize = [&](const Branch& image, const std::vector<double>& percentiles) {
        return channel.context.measure(image | Summarize{percentiles}, channel.source,
                                       channel.options);
    };
    const Branch pixels = pixels_of(channel);
    const Table all = summarize(pixels, {50});
    const double baseline = all.column<double>("p50").front();
    const double brightest = all.column<double>("max").front();
    if (all.column<Index>("count").front() < channel.shape().pixels() / channel.shape().c ||
        !std::isfinite(all.column<double>("sum").front())) {
        throw channel.error("has pixels that are NaN or infinite; crop them away, or replace them");
    }
    // The difference of two blurs keeps the noise, but little of a broad bead or an uneven
    // background. Its percentiles 16 and 84 lie one standard deviation from the middle.
    const Table detail = summarize(combine(input(0) - input(1), {pixels | Gaussian{.sigma = 1},
                                                                 pixels | Gaussian{.sigma = 2}}),
                                   {16, 84});
    const double noise =
        (detail.column<double>("p84").front() - detail.column<double>("p16").front()) / 2;
    // Counts of a few photons have far longer tails than normal noise, hence the wide margin. The
    // other two terms serve images whose noise is lost in rounding, or absent.
    const double rounding = is_float(channel.source.info().type) ? 0 : 2;
    return {baseline, brightest, std::max({20 * noise, rounding, (brightest - baseline) / 1000})};
}

/// Brightest first.
std::vector<Peak> find_peaks(const BeadChannel& channel, const Levels& levels) {
    if (levels.brightest_pixel <= levels.baseline) {
        return {};
    }
    // The median removes hot pixels. A border that repeated pixels would let those at the edge
    // pass.
    const Branch heights = pixels_of(channel) | (input() - levels.baseline) |
                           Median{.footprint = box({1, 1}), .border = Border::constant} |
                           Gaussian{.sigma = 1} | max(input(), 0);
    const Branch labels = heights | Maxima{.prominence = levels.prominence} | Label{};
    const Table table = channel.context.measure(
        combine(Measure{{"start", "stop", "intensity_max"}}, {labels, heights}), channel.source,
        channel.options);
    std::vector<Peak> peaks;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        Peak peak{{.c = channel.index}, table.column<double>("intensity_max")[row]};
        for (const Axis axis : spatial_axes) {
            const Index start = table.column<Index>(text("start_", letter(axis)))[row];
            const Index stop = table.column<Index>(text("stop_", letter(axis)))[row];
            peak.at[axis] = (start + stop - 1) / 2;
        }
        peaks.push_back(peak);
    }
    std::stable_sort(peaks.begin(), peaks.end(),
                     [](const Peak& a, const Peak& b) { return a.height > b.height; });
    return peaks;
}

/// The median width of these peaks along one axis. Empty if none falls to half its height.
std::optional<double> width_along(std::size_t i, const BeadChannel& channel,
                                  std::span<const Peak> peaks, double baseline) {
    // A blur across the line calms the noise without widening the peak along it.
    Zyx<Index> radius{2, 2, 2};
    std::vector<Length> sigma{1, 1, 1};
    radius[i] = 256;
    sigma[i] = 0;
    std::vector<double> widths;
    for (const Peak& peak : peaks) {
        const Region line = channel.around(peak.at, radius);
        const Image pixels = channel.context.run(Gaussian{.sigma = sigma}, channel.read(line));
        if (const auto width = width_of(pixels, peak.at - line.origin, spatial_axes[i], baseline)) {
            widths.push_back(*width);
        }
    }
    return widths.empty() ? std::nullopt : std::optional(median_of(widths));
}

/// Drops the faint peaks round a brighter one. They are its rings and side lobes,
/// and can far outnumber the beads.
std::vector<Peak> without_rings(const BeadChannel& channel, const std::vector<Peak>& peaks,
                                double baseline) {
    Zyx<double> widths{};
    for (std::size_t i = 0; i < 3; ++i) {
        const std::span brightest(peaks.data(), std::min<std::size_t>(peaks.size(), 3));
        widths[i] = width_along(i, channel, brightest, baseline).value_or(1);
    }
    std::vector<Peak> kept;
    for (const Peak& peak : peaks) {
        const auto outshines = [&](const Peak& bead) {
            // Light that is out of focus fades with the square of the distance.
            const double count = std::max(6.0, std::sqrt(bead.height / peak.height));
            const Zyx<double> reach{count * widths[0], count * widths[1], count * widths[2]};
            return peak.height < faint * bead.height && are_within(reach, peak.at, bead.at);
        };
        if (std::none_of(kept.begin(), kept.end(), outshines)) {
            kept.push_back(peak);
        }
    }
    return kept;
}

/// The index of a typical bead among peaks sorted by height. It is a median in which each counts
/// by the root of its height, so that neither many dim specks nor one bright clump decide it.
std::size_t typical_among(const std::vector<Peak>& peaks) {
    double weight = 0;
    for (const Peak& peak : peaks) {
        weight += std::sqrt(peak.height) / 2;
    }
    std::size_t i = 0;
    while ((weight -= std::sqrt(peaks[i].height)) > 0) {
        ++i;
    }
    return i;
}

/// Photon noise can split the top of a broad bead into several peaks. The brightest stands for all.
std::vector<Position> one_for_each_bead(const std::vector<Peak>& peaks, const Zyx<double>& widths) {
    const Zyx<double> reach{widths[0] / 2, widths[1] / 2, widths[2] / 2};
    std::vector<Position> kept;
    for (const Peak& peak : peaks) {
        const auto is_same = [&](const Position& bead) { return are_within(reach, peak.at, bead); };
        if (std::none_of(kept.begin(), kept.end(), is_same)) {
            kept.push_back(peak.at);
        }
    }
    std::sort(kept.begin(), kept.end(), [](const Position& a, const Position& b) {
        return std::tie(a.z, a.y, a.x) < std::tie(b.z, b.y, b.x);
    });
    return kept;
}

} // namespace

Beads find_beads(const BeadChannel& channel) {
    const Levels levels = measure_levels(channel);
    std::vector<Peak> peaks = find_peaks(channel, levels);
    if (peaks.empty()) {
        throw channel.error("has no beads: nothing stands clear of the background and its noise");
    }
    peaks = without_rings(channel, peaks, levels.baseline);
    const std::size_t typical = typical_among(peaks);
    const double least = faint * peaks[typical].height;
    std::erase_if(peaks, [least](const Peak& peak) { return peak.height < least; });

    Beads beads{.brightest_pixel = levels.brightest_pixel};
    const auto sample =
        std::span(peaks).subspan(typical).first(std::min<std::size_t>(peaks.size() - typical, 9));
    for (std::size_t i = 0; i < 3; ++i) {
        const auto width = width_along(i, channel, sample, levels.baseline);
        if (!width && channel.shape()[spatial_axes[i]] > 1) {
            throw channel.error(text("has no whole beads: along ", letter(spatial_axes[i]),
                                     ", its peaks reach the edge before they fall to half"));
        }
        beads.widths[i] = width.value_or(0);
    }
    beads.peaks = one_for_each_bead(peaks, beads.widths);
    return beads;
}

} // namespace climg::apps
