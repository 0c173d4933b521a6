#include "core/pixel.hpp"
#include "ops/rank/selector.hpp"
#include "ops/rank/sorting.hpp"

#include <algorithm>

// Shapes cl_kernels/rank/network.cl. The numbers were chosen on an NVIDIA H100, and with PoCL.

namespace climg::ops {
inline Index knob(const char* name, Index value) { const char* v = std::getenv(name); return v ? std::atol(v) : value; } // KNOB

bool try_network(engine::Step& step, const device::Tuning& tuning, const Selector& selector) {
    const Index count = std::ssize(selector.cells);
    const bool on_gpu = tuning.group > 1;
    const auto bytes = static_cast<Index>(size_of(selector.type));
    const Index word_bytes = on_gpu ? std::max<Index>(bytes, 4) : bytes;
    // A network keeps about one and a half footprints in registers.
    const Index most = knob("K_MOST", !on_gpu ? 49 : (tuning.registers == 0 ? 125 : 49) * 4 / word_bytes);
    if (!tuning.specialised || count > most) {
        return false;
    }
    const Index depth = selector.bounds.size(0);
    const Index height = selector.bounds.size(1);
    const Index width = selector.bounds.size(2);
    const Index rows = knob("K_ROWS", count <= 27 && on_gpu ? 8 : 4);
    const int group = std::min<int>(tuning.group, (int)knob("K_GROUP", 128));
    const Index vectors = on_gpu ? 1 : 32;
    const bool paired = on_gpu && tuning.pairs && bytes <= 2;
    const Zyx<Index> block{1, paired ? 2 * rows : rows, group * vectors * tuning.lanes};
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
    program.define("WIDTH", width)
        .define("HEIGHT", height)
        .define("DEPTH", depth)
        .define("COUNT", count)
        .define("ROWS", rows)
        .define("VECTORS", vectors)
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
