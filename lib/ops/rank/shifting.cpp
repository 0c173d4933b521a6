#include "core/pixel.hpp"
#include "ops/rank/selector.hpp"

#include <map>

// Shapes cl_kernels/rank/shifting.cl, whose words are used here. The numbers were chosen with PoCL.

namespace climg::ops {

bool try_shifting(engine::Step& step, const device::Tuning& tuning, const Selector& selector) {
    const Index depth = selector.bounds.size(0);
    const Index height = selector.bounds.size(1);
    const Index width = selector.bounds.size(2);
    const Index words = divide_up(depth * height, 32);
    const auto planes = static_cast<Index>(8 * size_of(selector.type) + 1);
    const Zyx<Index> block{1, 128, 128};
    const Index pitch = round_up(block[2] + width - 1, tuning.lanes);
    const auto room = static_cast<Index>(tuning.local_memory) / 4;
    if (tuning.lanes == 1 || (planes * words + 1) * pitch + words * width * tuning.lanes > room) {
        return false;
    }

    std::map<Index, std::uint32_t> footprint;
    for (const auto& [z, y, x] : selector.cells) {
        const Index row = z * height + y;
        footprint[row / 32 * pitch + x] |= 1U << row % 32;
    }
    std::vector<std::uint32_t> places;
    for (const auto& [offset, bits] : footprint) {
        places.insert(places.end(), {static_cast<std::uint32_t>(offset), bits});
    }

    device::Program program = selector.program("rank/shifting.cl", 1, tuning.lanes);
    program.define("ROOM", room);
    step.programs = {program};
    const Index count = std::ssize(footprint);
    step.on_device = [=](const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& output) {
        const auto work = static_cast<double>(8 * planes * (count + words + depth));
        selector.launch(launch, program, "shifting", cover(output, block, work), inputs.front(),
                        output,
                        {device::as_xyz(block), static_cast<std::int32_t>(words),
                         static_cast<std::int32_t>(pitch), device::Lookup(places),
                         static_cast<std::int32_t>(count)});
    };
    return true;
}

} // namespace climg::ops
