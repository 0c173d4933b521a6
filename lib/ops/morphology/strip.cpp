#include "ops/morphology/pass.hpp"
#include "ops/morphology/slices.hpp"

#include <algorithm>

// Shapes cl_kernels/morphology/strip.cl for a footprint. The numbers were chosen with PoCL on an
// AMD EPYC with AVX2.

namespace climg::ops {
namespace {

/// Beyond this, registers spill so much that the table-driven kernel is as fast.
constexpr Index largest_span = 35;
constexpr Index register_bytes = 32;
constexpr Index batch = 8;

/// Blocks as wide as will fit, and only as many as keep the device busy, since each begins with
/// `height` rows that finish nothing.
Zyx<Index> block_for(const device::Tile& output, Index widest, Index lanes, Index height,
                     Index busy) {
    const Shape& shape = output.shape();
    const Index width = round_up(divide_up(shape.x, divide_up(shape.x, widest)), lanes);
    const auto [z, y, x] = cover(output, {1, shape.y, width}, 0).count;
    const Index wanted =
        std::clamp(divide_up(shape.y, divide_up(busy, z * y * x)), 4 * height, 32 * height);
    return {1, divide_up(shape.y, divide_up(shape.y, wanted)), width};
}

} // namespace

const engine::Node* try_strip(engine::Planner& planner, const Pass& pass, std::vector<Run> runs) {
    const Bounds bounds = pass.bounds;
    const Index height = bounds.size(1);
    const auto key_bytes = static_cast<Index>(size_of(planner.stored(pass.input->info.type)));
    // AVX2 and NEON have no minimum of 64-bit integers, so those gain nothing.
    if (bounds.size(0) > 1 || std::max(height, bounds.size(2)) > largest_span || key_bytes > 4) {
        return nullptr;
    }
    const auto slices = std::make_shared<const Slices>(std::move(runs), true);
    const device::Tuning& tuning = *planner.tuning();
    const Index lanes = std::min<Index>(tuning.lanes, register_bytes / key_bytes);
    const Index vectors = static_cast<Index>(tuning.local_memory) / (lanes * key_bytes);
    const Index columns =
        (vectors - batch * divide_up(bounds.size(2) - 1, lanes)) / (batch + height);
    if (!slices->concentric() || columns < 1) {
        return nullptr;
    }
    device::Program program =
        pass.program(planner, "morphology/strip.cl", 1, static_cast<int>(lanes));
    program.define("WIDTH", bounds.size(2))
        .define("HEIGHT", height)
        .define("COLUMNS", columns)
        .define("BATCH", batch);
    generate_march(program, slices, 1, false);

    const auto work =
        static_cast<double>(30 + 2 * slices->comparisons(1)) / static_cast<double>(lanes);
    const Index busy = tuning.resident_items;
    return &add_pass(
        planner, pass, false, [=, program = std::move(program)](const PassLauncher& launch) {
            const Zyx<Index> block =
                block_for(launch.output(), columns * lanes, lanes, height, busy);
            launch(program, "strip", cover(launch.output(), block, work), {},
                   {corner_of(bounds), std::array{static_cast<std::int32_t>(block[2]),
                                                  static_cast<std::int32_t>(block[1])}});
        });
}

} // namespace climg::ops
