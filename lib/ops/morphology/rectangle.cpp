#include "ops/morphology/pass.hpp"

#include <algorithm>

// Chooses and shapes the kernel for one rectangle of a box. The numbers for box.cl were chosen on
// an NVIDIA H100, and those for rectangle.cl with PoCL on an Intel Xeon.

namespace climg::ops {
namespace {

using engine::Node;
using engine::Planner;

/// The macros of box.cl.
struct BoxShaping {
    int group = 1;
    Index block_width = 1;
    Index block_height = 1;
    Index tile_height = 1;
    Index pitch = 1;
    Index down = 1;
    Index across = 1;
    Index out = 1;
    double cost = 0; ///< About how many loads a word of the output takes.
};

/// For a rectangle that is one pixel wide, which needs no tile.
BoxShaping shape_line(const Planner& planner, const Pass& pass) {
    const int group = std::min(planner.tuning()->group, 64);
    constexpr Index run = 32;
    return {.group = group,
            .block_width = Index{group} * (is_paired(planner, pass) ? 2 : 1),
            .block_height = run,
            .tile_height = run,
            .down = run,
            .out = run};
}

/// The widest tile of this height. Empty if none fits.
std::optional<BoxShaping> shape_tile(const Planner& planner, const Pass& pass, const Bounds& bounds,
                                     Index tile_height) {
    const device::Tuning& tuning = *planner.tuning();
    const Index height = bounds.size(1);
    const Index width = bounds.size(2);
    const Index per_word = is_paired(planner, pass) ? 2 : 1;
    const Index word_bytes = size_of(planner.stored(pass.input->info.type)) == 8 ? 8 : 4;
    // About how many words a work-item makes at once, which it holds in registers.
    const Index run = 128 / word_bytes;

    BoxShaping box{.group = std::min(tuning.group, 128),
                   .block_height = tile_height - (pass.twice ? height - 1 : 0),
                   .tile_height = tile_height,
                   .down = std::min(tile_height, pass.twice ? run * per_word : run)};
    const Index word_rows = tile_height / per_word;
    const Index runs = box.group / word_rows;
    const Index table_bytes = 8 * (tile_height + height);
    const Index margin = (pass.twice ? 2 : 1) * (width - 1) + 2 * (per_word - 1);
    const Index widest =
        (static_cast<Index>(tuning.local_memory) - table_bytes) / word_bytes / word_rows - 3;
    if (runs < per_word || widest - margin < runs || box.block_height < 4) {
        return std::nullopt;
    }
    box.across = std::min((widest - margin) / runs, pass.twice ? run : 3 * run / 2);
    box.block_width = runs * box.across;
    // The work-items that read a column of the tile together must meet different banks.
    const Index columns = box.block_width + margin;
    box.pitch = word_rows == 16 && box.across % 2 == 1 ? (columns + 1) / 4 * 4 + 2 : columns | 1;
    const Index bands =
        std::max(box.group / (box.block_width / per_word), divide_up(box.block_height, run / 2));
    box.out = round_up(divide_up(box.block_height, bands), per_word);

    const auto over = [](Index whole, Index part) {
        return static_cast<double>(whole) / static_cast<double>(part);
    };
    const auto slide = [&](Index side, Index results) { return 3 + over(side, results); };
    box.cost =
        over(tile_height, box.block_height) *
        (2 * slide(height, box.down) * over(columns, box.block_width) + slide(width, box.across));
    return box;
}

std::optional<BoxShaping> shape_box(const Planner& planner, const Pass& pass,
                                    const Bounds& bounds) {
    if (bounds.size(2) == 1 && !pass.twice) {
        return shape_line(planner, pass);
    }
    std::optional<BoxShaping> best;
    for (Index tile_height = pass.twice ? 128 : 32; tile_height >= 4; tile_height /= 2) {
        const auto box = shape_tile(planner, pass, bounds, tile_height);
        best = box && (!best || box->cost < best->cost) ? box : best;
    }
    return best;
}

const Node& add_in_groups(Planner& planner, const Pass& pass, bool transposed,
                          const BoxShaping& box) {
    const Bounds bounds = pass.seen(transposed);
    device::Program program = pass.program(planner, "morphology/box.cl", box.group);
    program.define("WIDTH", bounds.size(2))
        .define("HEIGHT", bounds.size(1))
        .define("TWICE", pass.twice)
        .define("PAIRED", is_paired(planner, pass))
        .define("BLOCK_WIDTH", box.block_width)
        .define("TILE_HEIGHT", box.tile_height)
        .define("PITCH", box.pitch)
        .define("DOWN", box.down)
        .define("ACROSS", box.across)
        .define("OUT", box.out);
    const double work = 40 + static_cast<double>(bounds.size(1) + bounds.size(2)) / 4;
    const auto launch_box = [=](const PassLauncher& launch) {
        launch(program, "box", cover(launch.output(), {1, box.block_height, box.block_width}, work),
               {}, {device::as_xyz(bounds.first)});
    };
    return add_pass(planner, pass,
                    {.programs = {std::move(program)},
                     .tailored = true,
                     .transposed = transposed,
                     .launch = launch_box});
}

const Node& add_in_vectors(Planner& planner, const Pass& pass, bool transposed) {
    const device::Tuning& tuning = *planner.tuning();
    const Bounds bounds = pass.seen(transposed);
    const auto key_bytes = static_cast<Index>(size_of(planner.stored(pass.input->info.type)));
    // A quarter of local memory is for one row's keys and offsets, and the rest for the block.
    const Index quarter = static_cast<Index>(tuning.local_memory) / 4;
    const Index room = quarter / (key_bytes + 8) - longest_side(tuning) - Index{2} * tuning.lanes;
    const Index capacity = 3 * quarter / key_bytes;
    // The few rows that are worked on at once stay in the first-level cache.
    const Index widest = std::min(4096 / key_bytes, room);
    device::Program program = pass.program(planner, "morphology/rectangle.cl", 1, tuning.lanes);
    program.define("WIDEST", widest + longest_side(tuning)).define("CAPACITY", capacity);
    const Index width =
        std::max<Index>(std::min(widest, capacity / (bounds.size(1) + 2)) / tuning.lanes, 1) *
        tuning.lanes;
    const auto launch_strips = [=, lanes = tuning.lanes,
                                busy = tuning.resident_items](const PassLauncher& launch) {
        const Zyx<Index> block = strip_for(launch.output(), width, lanes, bounds.size(1), busy);
        launch(program, "rectangle", cover(launch.output(), block, 80.0 / lanes), {},
               {device::as_xyz(bounds.first), width_and_height({0, bounds.size(1), bounds.size(2)}),
                width_and_height(block)});
    };
    return add_pass(
        planner, pass,
        {.programs = {std::move(program)}, .transposed = transposed, .launch = launch_strips});
}

} // namespace

Index longest_side(const device::Tuning& tuning) {
    if (tuning.lanes > 1) {
        return std::clamp<Index>(static_cast<Index>(tuning.local_memory) / 256, 1, 255);
    }
    return tuning.group > 1 ? 201 : 63;
}

bool gains_from_twice(const Planner& planner, const Pass& pass) {
    const Index side = std::max(pass.bounds.size(1), pass.bounds.size(2));
    return planner.tuning()->group > 1 && side > 1 && side <= 25 &&
           shape_box(planner, pass, pass.bounds);
}

const Node& add_rectangle(Planner& planner, const Pass& pass, bool transposed) {
    const device::Tuning& tuning = *planner.tuning();
    if (tuning.lanes > 1) {
        return add_in_vectors(planner, pass, transposed);
    }
    const Bounds bounds = pass.seen(transposed);
    if (const auto box = tuning.specialised ? shape_box(planner, pass, bounds) : std::nullopt) {
        return add_in_groups(planner, pass, transposed, *box);
    }
    const auto [x, y, z, unused] = device::as_xyz(bounds.first);
    std::vector<Run> runs(static_cast<std::size_t>(bounds.size(1)));
    for (std::int32_t row = y; Run & run : runs) {
        run = {z, row++, x, static_cast<std::int32_t>(bounds.size(2))};
    }
    return add_sweep(planner, pass, std::move(runs), transposed);
}

} // namespace climg::ops
