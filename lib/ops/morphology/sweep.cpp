#include "ops/morphology/pass.hpp"

#include <algorithm>
#include <tuple>

// Writes the table that cl_kernels/morphology/sweep.cl follows.

namespace climg::ops {
namespace {

enum Code : std::int32_t { load, grow, take };
using Instruction = std::array<std::int32_t, 4>;

constexpr std::int32_t one_row = 65536;

/// How a group is laid over the output, and how much of the input it can hold.
struct SweepShaping {
    Index items_x = 1;
    Index columns = 1;
    Index rows = 1;
    Index width = 1;
    Index height = 1;
    Index capacity = 0;

    SweepShaping(const device::Tuning& tuning, std::size_t key_bytes)
        : capacity(static_cast<Index>(tuning.local_memory / key_bytes) /
                   (tuning.group > 1 ? 2 : 1)) {
        if (tuning.group > 1) {
            items_x = 32;
            columns = 2;
            rows = 4;
        } else {
            columns = tuning.lanes > 1 ? 16 : 32;
            rows = tuning.lanes > 1 ? 64 : 8;
        }
        // About half of a tile, or more, is left for the footprint.
        while (true) {
            width = columns * items_x * tuning.lanes;
            height = rows * tuning.group / items_x;
            if (15 * width * height <= 8 * capacity || rows * columns == 1) {
                break;
            }
            (rows > 1 && (columns == 1 || 4 * height >= width) ? rows : columns) /= 2;
        }
    }
};

/// A footprint too large for a tile is cut into cells, each with a LOAD of its own.
class TableWriter {
public:
    TableWriter(std::vector<Run> runs, const SweepShaping& shaping, Index lanes) {
        const Bounds bounds = bounds_of(runs);
        const auto rows_beside = [&](Index cell_width) {
            return (shaping.capacity - lanes) / round_up(shaping.width + cell_width - 1, lanes) -
                   shaping.height + 1;
        };
        // Cells are narrowed until they can be a fair number of rows high.
        Index width = 0;
        for (Index cuts = 1; width != 1; cuts *= 2) {
            width = divide_up(bounds.size(2), cuts);
            if (width < one_row &&
                rows_beside(width) >= std::min({bounds.size(1), width / 4 + 1, shaping.height})) {
                break;
            }
        }
        const Index height =
            divide_up(bounds.size(1), divide_up(bounds.size(1), rows_beside(width)));
        reach = {static_cast<std::int32_t>(width - 1), static_cast<std::int32_t>(height - 1)};

        const auto cell = [&](const Run& run) {
            return std::tuple(run.z, (run.y - bounds.first[1]) / height,
                              (run.x - bounds.first[2]) / width);
        };
        for (std::size_t i = 0; i < runs.size(); ++i) {
            const auto room =
                static_cast<std::int32_t>(width - (runs[i].x - bounds.first[2]) % width);
            if (const Run run = runs[i]; run.length > room) {
                runs[i].length = room;
                runs.push_back({run.z, run.y, run.x + room, run.length - room});
            }
        }
        std::sort(runs.begin(), runs.end(), [&](const Run& a, const Run& b) {
            return std::tuple(cell(a), a.length, a.y, a.x) <
                   std::tuple(cell(b), b.length, b.y, b.x);
        });
        for (auto first = runs.begin(); first != runs.end();) {
            const auto end = std::find_if(
                first, runs.end(), [&](const Run& run) { return cell(run) != cell(*first); });
            write_cell({&*first, static_cast<std::size_t>(end - first)});
            first = end;
        }
    }

    std::vector<Instruction> table;
    std::vector<std::int32_t> loads; ///< Where in the table each cell begins.
    std::array<std::int32_t, 2> reach = {};

private:
    void write_cell(std::span<const Run> runs) {
        const Bounds bounds = bounds_of(runs);
        const auto [x, y, z, unused] = device::as_xyz(bounds.first);
        loads.push_back(static_cast<std::int32_t>(table.size()));
        table.push_back({load, z, y, x});

        std::int32_t length = 1;
        if (runs.front().length == bounds.size(2) && std::ssize(runs) == bounds.size(1)) {
            const auto rows = static_cast<std::int32_t>(runs.size());
            std::int32_t height = 1;
            lengthen(length, runs.front().length, 1, 1);
            lengthen(height, rows, 3, one_row);
            cover_run(0, rows, height, one_row);
        } else {
            for (const Run& run : runs) {
                lengthen(length, run.length, 2, 1);
                cover_run((run.y - y) * one_row + run.x - x, run.length, length, 1);
            }
        }
        write_takes();
    }

    /// Grows the tile's elements until `most` of them cover `wanted`.
    void lengthen(std::int32_t& length, std::int32_t wanted, std::int32_t most, std::int32_t step) {
        while (length * most < wanted) {
            write_takes();
            const std::int32_t added = std::min(wanted - length, 2 * length);
            table.push_back({grow, std::min(added, length) * step, added * step, 0});
            length += added;
        }
    }

    void cover_run(std::int32_t start, std::int32_t wanted, std::int32_t length,
                   std::int32_t step) {
        for (std::int32_t offset = 0; offset < wanted; offset += length) {
            takes_.push_back(start + std::min(offset, wanted - length) * step);
        }
    }

    void write_takes() {
        for (std::size_t i = 0; i < takes_.size(); i += 3) {
            const auto offset = [&](std::size_t k) {
                return takes_[std::min(k, takes_.size() - 1)];
            };
            table.push_back({take, offset(i), offset(i + 1), offset(i + 2)});
        }
        takes_.clear();
    }

    std::vector<std::int32_t> takes_;
};

} // namespace

const engine::Node& add_sweep(engine::Planner& planner, const Pass& pass, std::vector<Run> runs,
                              bool transposed) {
    const device::Tuning& tuning = *planner.tuning();
    const SweepShaping shaping(tuning, size_of(planner.stored(pass.input->info.type)));
    device::Program program =
        pass.program(planner, "morphology/sweep.cl", tuning.group, tuning.lanes);
    program.define("ITEMS_X", shaping.items_x)
        .define("COLUMNS", shaping.columns)
        .define("ROWS", shaping.rows)
        .define("CAPACITY", shaping.capacity);
    const auto written =
        std::make_shared<const TableWriter>(std::move(runs), shaping, tuning.lanes);

    // A long table is followed in parts of whole cells, so that no work-item runs for long.
    const Index loops = shaping.capacity / (Index{tuning.group} * tuning.lanes) + 1;
    const Index longest = tuning.lanes > 1 ? 4096 : std::max<Index>(30000 / loops, 1);
    std::vector<std::int32_t> cuts{0};
    for (const auto size = static_cast<std::int32_t>(written->table.size()); cuts.back() < size;) {
        const std::int32_t first = cuts.back();
        const auto next =
            std::upper_bound(written->loads.begin(), written->loads.end(), first + longest);
        cuts.push_back(next == written->loads.end() ? size
                       : *std::prev(next) > first   ? *std::prev(next)
                                                    : *next);
    }
    const auto launch_parts = [=](const PassLauncher& launch) {
        for (std::size_t part = 1; part < cuts.size(); ++part) {
            const std::int32_t first = cuts[part - 1];
            const std::int32_t end = cuts[part];
            device::Groups groups = cover(launch.output(), {1, shaping.height, shaping.width},
                                          16.0 * (end - first) / tuning.lanes);
            const auto instructions = std::span(written->table)
                                          .subspan(static_cast<std::size_t>(first),
                                                   static_cast<std::size_t>(end - first));
            for (const Instruction& instruction : instructions) {
                groups.iterations +=
                    instruction[0] == take ? 2 * shaping.rows * shaping.columns : 2 * loops;
            }
            launch(program, "sweep", groups, {first == 0, end == cuts.back()},
                   {device::Lookup(written->table), first, end, written->reach});
        }
    };
    return add_pass(planner, pass,
                    {.programs = {program},
                     .passes = static_cast<int>(cuts.size() - 1),
                     .transposed = transposed,
                     .launch = launch_parts});
}

} // namespace climg::ops
