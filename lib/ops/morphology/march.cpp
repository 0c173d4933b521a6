#include "ops/morphology/pass.hpp"
#include "ops/morphology/slices.hpp"

#include <algorithm>

// Shapes cl_kernels/morphology/march.cl for a footprint. The numbers were chosen on an NVIDIA H100.

namespace climg::ops {
namespace {

/// Beyond these, registers spill so much that the table-driven kernel is faster.
constexpr Index most_registers = 270;
constexpr Index most_cells = 32;
/// Straight code for more than this takes a second to compile.
constexpr Index most_comparisons = 600;
constexpr Index longest_list = 4500;

struct Shaping {
    int group = 1;
    Index width = 1; ///< Of a block.
    Index height = 1;
    Index rows = 1;
    Index batch = 1;
    bool looped = false;
};

std::optional<Shaping> shape(const Slices& slices, const device::Tuning& tuning, Index words) {
    const Index registers = words * (slices.size(0) + static_cast<Index>(slices.count()));
    const bool flat = slices.size(1) == 1;
    Shaping shaping{.looped = slices.comparisons(1) > most_comparisons};
    // A list visits every pixel of the largest slice, where the table visits every run.
    if (registers > most_registers ||
        (shaping.looped &&
         slices.loads(1) > std::min<Index>(longest_list, 12 * std::ssize(slices.runs())))) {
        return std::nullopt;
    }
    // More rows share more loads, but leave fewer registers for other work-items.
    shaping.rows = flat ? 1 : shaping.looped ? 2 : 4;
    while (shaping.rows > 1 &&
           (shaping.looped ? shaping.rows * registers > 130
                           : shaping.rows * registers > 72 ||
                                 slices.comparisons(shaping.rows) > most_comparisons)) {
        shaping.rows /= 2;
    }
    shaping.group = std::min(tuning.group, shaping.looped ? 256 : 128);
    shaping.width = flat ? shaping.group : 32;
    shaping.height = shaping.group / shaping.width * shaping.rows;

    const Index area = (shaping.width + slices.size(2) - 1) * (shaping.height + slices.size(1) - 1);
    const Index cells = divide_up(area, shaping.group);
    const Index plane_bytes = (area + shaping.rows * shaping.group) * words * 4;
    shaping.batch = std::min({std::clamp<Index>(16 / cells, 1, registers > 24 ? 4 : 8),
                              static_cast<Index>(tuning.local_memory) / plane_bytes});
    return shaping.batch > 0 && cells <= most_cells ? std::optional(shaping) : std::nullopt;
}

/// How many planes a group makes. Every march begins with `depth` planes that finish nothing, so
/// there are only as many marches as keep the device busy.
Index march_length(const device::Tile& output, const Shaping& shaping, Index depth, Index busy) {
    const Index planes = output.shape().z;
    const auto [z, y, x] = cover(output, {planes, shaping.height, shaping.width}, 0).count;
    const Index marches = std::max<Index>(busy / (z * y * x * shaping.group), 1);
    const Index wanted = std::clamp(divide_up(planes, marches), (depth + 1) / 2, 8 * depth + 32);
    return round_up(divide_up(planes, divide_up(planes, wanted)), shaping.batch);
}

} // namespace

const engine::Node* try_march(engine::Planner& planner, const Pass& pass, std::vector<Run> runs) {
    const bool transposed = pass.bounds.size(0) == 1;
    const Bounds bounds = pass.seen(transposed);
    if (bounds.size(0) > most_registers || std::ssize(runs) > longest_list) {
        return nullptr;
    }
    const auto slices = std::make_shared<const Slices>(std::move(runs), transposed);
    const device::Tuning& tuning = *planner.tuning();
    const auto fitting =
        shape(*slices, tuning, size_of(planner.stored(pass.input->info.type)) == 8 ? 2 : 1);
    if (!fitting) {
        return nullptr;
    }
    const Shaping shaping = *fitting;
    const Index comparisons = slices->comparisons(shaping.rows);
    device::Program program = pass.program(planner, "morphology/march.cl", shaping.group);
    program.define("WIDTH", bounds.size(2))
        .define("HEIGHT", bounds.size(1))
        .define("DEPTH", bounds.size(0))
        .define("ITEMS_X", shaping.width)
        .define("ROWS", shaping.rows)
        .define("BATCH", shaping.batch)
        .define("UNROLLED", shaping.batch * comparisons <= most_comparisons / 2);
    generate_march(program, slices, shaping.rows, shaping.looped);

    const auto work = static_cast<double>(30 + 2 * slices->comparisons(1));
    const Index busy = tuning.resident_items / 2;
    return &add_pass(
        planner, pass, transposed, [=, program = std::move(program)](const PassLauncher& launch) {
            const Index length = march_length(launch.output(), shaping, bounds.size(0), busy);
            const Index visited = length + bounds.size(0) + shaping.batch;
            device::Groups groups =
                cover(launch.output(), {length, shaping.height, shaping.width},
                      work * static_cast<double>(visited) / static_cast<double>(length));
            groups.iterations = visited * (shaping.looped ? comparisons : 2);
            launch(program, "march", groups, {},
                   {corner_of(bounds), static_cast<std::int32_t>(length)});
        });
}

} // namespace climg::ops
