#include "core/pixel.hpp"
#include "ops/rank/selector.hpp"
#include "ops/rank/sorting.hpp"

#include <algorithm>

// Shapes cl_kernels/rank/network.cl. The numbers were chosen on an NVIDIA H100, and with PoCL.

namespace climg::ops {

bool try_network(engine::Step& step, const device::Tuning& tuning, const Selector& selector) {
    const Index count = std::ssize(selector.cells);
    const bool on_gpu = tuning.group > 1;
    const auto bytes = static_cast<Index>(size_of(selector.type));
    const Index word_bytes = on_gpu ? std::max<Index>(bytes, 4) : bytes;
    // A network keeps about one and a half footprints in registers.
    const Index roomy = on_gpu && tuning.registers > 0 ? tuning.registers / 2 : 169;
    const Index most = roomy * 4 / std::max<Index>(bytes, 4);
    if (!tuning.specialised || count > most) {
        return false;
    }
    const Index depth = selector.bounds.size(0);
    const Index height = selector.bounds.size(1);
    const Index width = selector.bounds.size(2);
    const Index rows = count <= 27 && on_gpu ? 8 : 4;
    const int group = std::min(tuning.group, 128);
    const Index vectors = on_gpu ? 1 : 32;
    const bool paired = on_gpu && tuning.pairs && bytes <= 2;
    // Where loading takes longer than sorting, a group is better off with fewer outputs, so that
    // each work-item loads only one column.
    const bool loads_once = on_gpu && width <= 5 && (width <= 3 || depth > 1);
    const Zyx<Index> block{1, paired ? 2 * rows : rows,
                           group * vectors * tuning.lanes - (loads_once ? width - 1 : 0)};
    const Index row_bytes = round_up(block[2] + width - 1, tuning.lanes) * word_bytes + 16;
    if (std::cmp_greater(depth * (rows + height - 1) * row_bytes + 64, tuning.local_memory)) {
        return false;
    }

    std::vector<std::int32_t> cells;
    std::string identity = text(selector.ranks.front());
    for (const auto& [z, y, x] : selector.cells) {
        cells.insert(cells.end(), {x, z * static_cast<std::int32_t>(rows + height - 1) + y});
        append_text(identity, ' ', x, ',', cells.back());
    }
    device::Program program = selector.program("rank/network.cl", group, tuning.lanes);
    program.define("BLOCK_WIDTH", block[2])
        .define("WIDTH", width)
        .define("HEIGHT", height)
        .define("DEPTH", depth)
        .define("COUNT", count)
        .define("ROWS", rows)
        .define("PAIRED", paired)
        .generate(identity, [=] {
            return write_network(selector.cells, height, selector.ranks.front(), rows);
        });
    step.programs = {program};
    step.tailored = true;
    // Where there is NaN, a pixel counts its neighbours once for each bit.
    const Index redone = is_float(selector.type) ? rows * (8 * bytes + 1) * (count + 2) : 0;
    step.on_device = [=](const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& output) {
        device::Groups groups = cover(output, block, 20 + 5 * static_cast<double>(count));
        groups.iterations = redone;
        selector.launch(launch, program, "network", groups, inputs.front(), output,
                        {device::Lookup(cells)});
    };
    return true;
}

} // namespace climg::ops
