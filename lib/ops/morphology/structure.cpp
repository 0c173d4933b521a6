#include "core/pixel.hpp"
#include "ops/morphology/pass.hpp"

#include <algorithm>
#include <map>

// Writes the tables that cl_kernels/morphology/structure.cl follows.

namespace climg::ops {
namespace {

/// How a group is laid over the output, and how large a cell its tile has room for.
struct CellShaping {
    Index items_x = 1;
    Index columns = 4;
    Index rows = 4;
    Index width = 1;
    Index height = 1;
    Index cell = 33; ///< The longest side.
    Index pitch = 1;

    CellShaping(const device::Tuning& tuning, PixelType type) {
        const std::size_t level_bytes = std::max<std::size_t>(size_of(type), 4);
        if (tuning.group > 1) {
            items_x = 32;
            columns = 2;
        }
        if (level_bytes > 4) {
            columns /= 2;
        }
        width = columns * items_x * tuning.lanes;
        height = rows * tuning.group / items_x;
        for (;; --cell) {
            pitch = round_up(width + cell - 1, tuning.lanes);
            if (static_cast<std::size_t>(pitch * (height + cell - 1)) * level_bytes <=
                tuning.local_memory) {
                break;
            }
        }
    }
};

template <class T> void append(std::vector<std::byte>& bytes, const T& value) {
    const auto more = std::as_bytes(std::span(&value, 1));
    bytes.insert(bytes.end(), more.begin(), more.end());
}

/// Appends the kernel's `Height` for pixels of type T.
template <class T> void append_height(std::vector<std::byte>& bytes, double height) {
    if constexpr (std::is_floating_point_v<T>) {
        append(bytes, saturate<T>(height));
    } else {
        using Key = std::make_unsigned_t<T>;
        const Key down = saturate<Key>(height);
        const Key up = saturate<Key>(-height);
        if constexpr (sizeof(T) <= 2) {
            append(bytes, std::int32_t{down} - std::int32_t{up});
        } else {
            append(bytes, std::array{down, up});
        }
    }
}

struct CellTables {
    std::vector<std::array<std::int32_t, 4>> cells;
    std::vector<std::int32_t> places;
    std::vector<std::byte> heights;
    std::array<std::int32_t, 2> reach = {};
};

CellTables tables_for(const Extremum& filter, std::span<const Run> runs, const CellShaping& shaping,
                      PixelType type) {
    const Bounds bounds = bounds_of(runs);
    const auto even_cut = [&](std::size_t axis) {
        return divide_up(bounds.size(axis), divide_up(bounds.size(axis), shaping.cell));
    };
    const Zyx<Index> size{1, even_cut(1), even_cut(2)};

    struct Tap {
        Index place;
        double height;
    };
    std::map<Zyx<Index>, std::vector<Tap>> cells;
    const auto heights = filter.heights->pixels<double>();
    for (const Run& run : runs) {
        for (Zyx<Index> offset{run.z, run.y, run.x}; offset[2] < run.x + run.length; ++offset[2]) {
            Zyx<Index> corner{};
            Index element = 0;
            for (std::size_t i = 0; i < 3; ++i) {
                corner[i] = offset[i] - (offset[i] - bounds.first[i]) % size[i];
                element = element * filter.size[i] + filter.centre[i] +
                          (filter.mirrored ? -offset[i] : offset[i]);
            }
            cells[corner].push_back(
                {(offset[1] - corner[1]) * shaping.pitch + offset[2] - corner[2],
                 heights[static_cast<std::size_t>(element)]});
        }
    }

    CellTables tables{.cells = {},
                      .places = {},
                      .heights = {},
                      .reach = width_and_height({0, size[1] - 1, size[2] - 1})};
    const auto begin_cell = [&](const Zyx<Index>& corner) {
        tables.cells.push_back(device::as_xyz(corner));
        tables.cells.back()[3] = static_cast<std::int32_t>(tables.places.size());
    };
    for (const auto& [corner, taps] : cells) {
        begin_cell(corner);
        for (const Tap& tap : taps) {
            tables.places.push_back(static_cast<std::int32_t>(tap.place));
            dispatch(type, [&]<class T>(T) { append_height<T>(tables.heights, tap.height); });
        }
    }
    begin_cell({});
    return tables;
}

} // namespace

const engine::Node& add_structure(engine::Planner& planner, const Pass& pass,
                                  const Extremum& filter, std::span<const Run> runs) {
    const device::Tuning& tuning = *planner.tuning();
    const PixelType type = planner.stored(pass.input->info.type);
    const CellShaping shaping(tuning, type);
    device::Program program =
        pass.program(planner, "morphology/structure.cl", tuning.group, tuning.lanes);
    program.define("ITEMS_X", shaping.items_x)
        .define("COLUMNS", shaping.columns)
        .define("ROWS", shaping.rows)
        .define("PITCH", shaping.pitch)
        .define("HEIGHT", shaping.height + shaping.cell - 1);
    const auto tables = std::make_shared<const CellTables>(tables_for(filter, runs, shaping, type));

    // A large structure is done in parts, so that no work-item runs for long.
    const auto [reach_x, reach_y] = tables->reach;
    const Index loads = divide_up((shaping.width + reach_x) * (shaping.height + reach_y),
                                  Index{tuning.group} * tuning.lanes);
    const Index per_cell = Index{reach_x + 1} * (reach_y + 1) + 4 * loads;
    const auto at_once = static_cast<std::int32_t>(std::max<Index>(16384 / per_cell, 1));
    const auto count = static_cast<std::int32_t>(tables->cells.size() - 1);
    const auto launch_parts = [=, lanes = tuning.lanes](const PassLauncher& launch) {
        for (std::int32_t first = 0; first < count; first += at_once) {
            const std::int32_t end = std::min(first + at_once, count);
            const Index iterations = (end - first) * per_cell;
            device::Groups groups = cover(launch.output(), {1, shaping.height, shaping.width},
                                          3.0 * static_cast<double>(iterations) / lanes);
            groups.iterations = iterations;
            launch(program, "structure", groups, {first == 0, end == count},
                   {device::Lookup(tables->cells), device::Lookup(tables->places),
                    device::Lookup(tables->heights), first, end, tables->reach});
        }
    };
    return add_pass(planner, pass,
                    {.programs = {program},
                     .passes = static_cast<int>(divide_up(count, at_once)),
                     .launch = launch_parts});
}

} // namespace climg::ops
