#include "ops/geometry/field_ranges.hpp"

#include <algorithm>
#include <bit>

// A tally is pairs of words: the number of a cell, and a range within it. Once it is concluded, it
// has one pair for every cell in turn.

namespace climg::ops {
namespace {

using reference::Between;

/// The side of what one work-item of cl_kernels/geometry/ranges.cl does.
constexpr Index patch = 16;

/// Cells are whole patches, and so few that looking through them for each tile costs little.
Grid cells_for(const Shape& field) {
    constexpr Index most = 1 << 16;
    Grid cells{volume_of(field), {.y = patch, .x = patch}};
    while (cells.count() > most) {
        const auto length = [&](Axis axis) {
            return cells.count(axis) > 1 ? cells.block[axis] : Shape::max_extent;
        };
        cells.block[*std::min_element(spatial_axes.begin(), spatial_axes.end(),
                                      [&](Axis a, Axis b) { return length(a) < length(b); })] *= 2;
    }
    return cells;
}

/// Calls `visit(number, part)` for each block of a grid that a region meets, in C order, with the
/// part of the region that lies in it.
template <class Visit> void for_each_under(const Grid& grid, const Region& region, Visit visit) {
    const Region under = grid.under(region);
    for (Index i = 0; i < under.shape.z * under.shape.y * under.shape.x; ++i) {
        const Position at{.z = under.origin.z + i / under.shape.x / under.shape.y,
                          .y = under.origin.y + i / under.shape.x % under.shape.y,
                          .x = under.origin.x + i % under.shape.x};
        Region part = region;
        for (const Axis axis : spatial_axes) {
            part.origin[axis] = std::max(region.origin[axis], at[axis] * grid.block[axis]);
            part.shape[axis] = std::min(region.origin[axis] + region.shape[axis],
                                        (at[axis] + 1) * grid.block[axis]) -
                               part.origin[axis];
        }
        visit(static_cast<std::size_t>((at.z * grid.count(Axis::y) + at.y) * grid.count(Axis::x) +
                                       at.x),
              part);
    }
}

void append(engine::Tally& tally, std::size_t cell, const Between& range) {
    tally.insert(tally.end(), {cell, std::bit_cast<std::uint64_t>(range)});
}

/// The tally of a region, from the ranges of the patches under it.
engine::Tally tally_patches(const Grid& cells, const Region& region,
                            std::span<const Between> ranges) {
    const Grid patches{cells.whole, {.y = patch, .x = patch}};
    const Region all = patches.under(region);
    engine::Tally tally;
    for_each_under(cells, region, [&](std::size_t cell, const Region& part) {
        const Region under = patches.under(part);
        const Position first = under.origin - all.origin;
        Between range;
        for (Index row = 0; row < under.shape.z * under.shape.y; ++row) {
            const Index z = first.z + row / under.shape.y;
            const Index y = first.y + row % under.shape.y;
            for (const Between& more : ranges.subspan(
                     static_cast<std::size_t>((z * all.shape.y + y) * all.shape.x + first.x),
                     static_cast<std::size_t>(under.shape.x))) {
                range.include(more);
            }
        }
        append(tally, cell, range);
    });
    return tally;
}

void find_on_device(engine::Fold& fold, const engine::Planner& planner, const Grid& cells,
                    const std::vector<Between>& limits) {
    const int group = std::min(planner.tuning()->group, 32);
    device::Program program("geometry/ranges.cl", group);
    program.define("FIELD", planner.stored(fold.inputs.front()->info.type)).define("PATCH", patch);
    fold.on_device = [=](const device::Launcher& launch, engine::Tiles tiles) {
        const device::Tile& tile = tiles.front();
        const device::Tile aligned = tile.aligned({1, patch, patch});
        const auto [first, last] = limits[static_cast<std::size_t>(tile.window.origin.c)];
        launch(program, "ranges", cover(aligned, {1, patch, patch * group}, 10),
               {tile, launch.scratch(), std::array{first, last}});
        const auto [z, y, x] = cover(aligned, {1, patch, patch}, 0).count;
        std::vector<Between> ranges(static_cast<std::size_t>(z * y * x));
        launch.read(launch.scratch(), 0, std::as_writable_bytes(std::span(ranges)));
        return tally_patches(cells, tile.window, ranges);
    };
    fold.scratch = [](const Shape& part) {
        return static_cast<std::size_t>(part.z * (part.y / patch + 2) * (part.x / patch + 2)) *
               sizeof(Between);
    };
}

void find_on_host(engine::Fold& fold, const Grid& cells, const std::vector<Between>& limits) {
    fold.on_host = [=](engine::InputWindows windows) {
        const InputWindow& window = windows.front();
        engine::Tally tally;
        for_each_under(cells, window.region(), [&](std::size_t cell, const Region& part) {
            const Between range = reference::range_of(
                window.crop(part).pixels, limits[static_cast<std::size_t>(window.origin.c)]);
            append(tally, cell, range);
        });
        return tally;
    };
}

engine::Tally by_cell(const engine::Tally& pairs, const Grid& cells) {
    std::vector<Between> ranges(static_cast<std::size_t>(cells.count()));
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
        ranges[pairs[i]].include(std::bit_cast<Between>(pairs[i + 1]));
    }
    engine::Tally tally;
    for (std::size_t cell = 0; cell < ranges.size(); ++cell) {
        append(tally, cell, ranges[cell]);
    }
    return tally;
}

} // namespace

FieldRanges::FieldRanges(engine::Planner& planner, const engine::Node& field,
                         const std::vector<Between>& limits)
    : cells_(cells_for(field.info.shape)) {
    // With one result for all frames, the engine can size its buffers from the tiles of one.
    engine::Fold fold{.inputs = {&field}, .pools_frames = true};
    fold.merge = [cells = cells_](engine::Tally& total, const engine::Tally& part) {
        total.insert(total.end(), part.begin(), part.end());
        if (std::ssize(total) > 8 * cells.count()) {
            total = by_cell(total, cells);
        }
    };
    fold.conclude = [cells = cells_](const engine::Tally& total, const Position&) {
        return by_cell(total, cells);
    };
    if (planner.tuning() != nullptr) {
        find_on_device(fold, planner, cells_, limits);
    } else {
        find_on_host(fold, cells_, limits);
    }
    finding_ = planner.fold(std::move(fold));
}

std::optional<Between> FieldRanges::of(const Region& region, Index channel) const {
    if (!finding_ || !finding_->results().contains({0, channel})) {
        return std::nullopt;
    }
    const engine::Tally& ranges = finding_->at(0, channel);
    Between range;
    for_each_under(cells_, region, [&](std::size_t cell, const Region&) {
        range.include(std::bit_cast<Between>(ranges[2 * cell + 1]));
    });
    return range;
}

} // namespace climg::ops
