#include "ops/restoration/likeness.hpp"

#include "core/grid.hpp"
#include "ops/restoration/alignment.hpp"
#include "ops/statistics/pieces.hpp"
#include "ops/statistics/words.hpp"

#include <algorithm>
#include <cmath>

// Shapes cl_kernels/restoration/likeness.cl.

namespace climg::restoration {
namespace {

using reference::Products;

constexpr Index most_groups = 512;

/// The offset that a pixel of a match stands for.
Zyx<Index> offset_at(Index pixel, const Shape& match) {
    Zyx<Index> offset{pixel / match.x / match.y, pixel / match.x % match.y, pixel % match.x};
    for (std::size_t i = 0; i < 3; ++i) {
        offset[i] -= 2 * offset[i] > extents(match)[i] ? extents(match)[i] : 0;
    }
    return offset;
}

Index groups_for(Index pixels) {
    return std::min(divide_up(pixels, 2048), most_groups);
}

/// Launches a kernel whose groups each write one Result, and fetches those.
template <class Result>
std::vector<Result> gather(const device::Launcher& launch, const device::Program& program,
                           const char* kernel, Index pixels, double work,
                           std::vector<device::Argument> arguments) {
    const Index groups = groups_for(pixels);
    arguments.insert(arguments.begin(), static_cast<std::int32_t>(groups));
    arguments.emplace_back(launch.scratch());
    launch.launch(
        program, kernel,
        {.count = {1, 1, groups}, .work = work * static_cast<double>(divide_up(pixels, groups))},
        arguments);
    std::vector<Result> results(static_cast<std::size_t>(groups));
    launch.read(launch.scratch(), 0, std::as_writable_bytes(std::span(results)));
    return results;
}

Index highest_pixel(const device::Launcher& launch, const device::Program& program,
                    const device::Tile& volume) {
    struct Peak {
        float value;
        std::int32_t place;
    };
    const Index pixels = volume.shape().pixels();
    const auto peaks = gather<Peak>(launch, program, "highest", pixels, 4, {volume});
    const auto is_lower = [](const Peak& a, const Peak& b) { return a.value < b.value; };
    const Index place = std::max_element(peaks.begin(), peaks.end(), is_lower)->place;
    statistics::expect_possible(place >= 0 && place < pixels);
    return place;
}

Products products(const device::Launcher& launch, const device::Program& program,
                  const device::Tile& still, const device::Tile& frame,
                  const reference::Comparison& comparison) {
    Region region = comparison.region;
    Region moved = region;
    std::array<float, 4> fraction{};
    for (std::size_t i = 0; i < 3; ++i) {
        const double whole = std::floor(comparison.offset[i]);
        moved.origin[spatial_axes[i]] += static_cast<Index>(whole);
        fraction[2 - i] = static_cast<float>(comparison.offset[i] - whole);
    }
    region.origin = region.origin + still.window.origin;
    moved.origin = moved.origin + frame.window.origin;
    Products total;
    for (const auto& part : gather<std::array<float, Products::count>>(
             launch, program, "products", region.shape.pixels(), 600,
             {still.crop(region), frame.crop(moved), fraction})) {
        std::transform(part.begin(), part.end(), total.sums.begin(), total.sums.begin(),
                       std::plus<double>());
    }
    return total;
}

} // namespace

engine::Fold aligning_fold(const Planner& planner, const Node& frames, const Node& references,
                           engine::Nodes matches) {
    const Shape volume = volume_of(frames.info.shape);
    const Shape offsets = volume_of(matches.front()->info.shape);
    engine::Fold fold{.inputs = {&frames, &references}, .block = volume};
    fold.inputs.insert(fold.inputs.end(), matches.begin(), matches.end());
    const device::Tuning* tuning = planner.tuning();
    if (tuning == nullptr) {
        fold.on_host = [=](engine::InputWindows windows) {
            std::vector<Zyx<Index>> peaks;
            for (const InputWindow& match : windows.subspan(2)) {
                peaks.push_back(offset_at(reference::highest_pixel(match.pixels), offsets));
            }
            const auto compare = [&](const reference::Comparison& comparison) {
                return reference::products(windows[1].pixels, windows[0].pixels, comparison);
            };
            return statistics::pack(std::vector{align(volume, peaks, compare)});
        };
        return fold;
    }
    // Every work-item has its sums in local memory.
    device::Program program("restoration/likeness.cl", std::min(tuning->group, 64),
                            least_overlap(volume.x) >= tuning->lanes ? tuning->lanes : 1);
    program.define("TAPS_Z", can_move(volume.z) ? 4 : 1)
        .define("TAPS_Y", can_move(volume.y) ? 4 : 1)
        .define("TAPS_X", can_move(volume.x) ? 4 : 1);
    fold.on_device = [=](const device::Launcher& launch, engine::Tiles tiles) {
        std::vector<Zyx<Index>> peaks;
        for (const device::Tile& match : tiles.subspan(2)) {
            peaks.push_back(offset_at(highest_pixel(launch, program, match), offsets));
        }
        const auto compare = [&](const reference::Comparison& comparison) {
            return products(launch, program, tiles[1], tiles[0], comparison);
        };
        return statistics::pack(std::vector{align(volume, peaks, compare)});
    };
    fold.scratch = [offsets](const Shape&) {
        return static_cast<std::size_t>(groups_for(offsets.pixels())) * Products::count *
               sizeof(float);
    };
    return fold;
}

} // namespace climg::restoration
