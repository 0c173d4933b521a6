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
    generate_march(program, slices, {});

    const auto work =
        static_cast<double>(30 + 2 * slices->comparisons(1)) / static_cast<double>(lanes);
    const Index busy = tuning.resident_items;
    const auto launch_strips = [=](const PassLauncher& launch) {
        const Zyx<Index> block = strip_for(launch.output(), columns * lanes, lanes, height, busy);
        launch(program, "strip", cover(launch.output(), block, work), {},
               {device::as_xyz(bounds.first), width_and_height(block)});
    };
    return &add_pass(planner, pass,
                     {.programs = {program}, .tailored = true, .launch = launch_strips});
}

} // namespace climg::ops
