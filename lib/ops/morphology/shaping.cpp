#include "ops/morphology/shaping.hpp"

#include <algorithm>

// Shapes cl_kernels/morphology/march.cl for a footprint. The numbers were chosen on NVIDIA's H100
// and H200.

namespace climg::ops {
namespace {

/// What one work-item may hold and do. Its comparisons bound the time that compiling takes.
struct Allowance {
    Index for_output = 0; ///< Comparisons for one output in straight code. More take a loop.
    Index for_plane = 0;  ///< And for all of its outputs.
    Index for_batch = 0;  ///< And for an unrolled batch.
    Index keys = 0;       ///< Under way for all of its outputs.
    Index columns = 0;
    Index ways = 0;
};

/// For a GPU that must stay within Tuning::registers, and for one that need not.
constexpr Allowance lean{
    .for_output = 600, .for_plane = 600, .for_batch = 300, .keys = 72, .columns = 1, .ways = 2};
constexpr Allowance roomy{
    .for_output = 1000, .for_plane = 2600, .for_batch = 1600, .keys = 160, .columns = 2, .ways = 3};

/// Fitted to what Intel's compiler spills, which tests/kernels/cross_compile.py reports.
Index registers_for(const Pass& pass, const Slices& slices, const Shaping& shaping, Index cells,
                    Index words) {
    const bool flat = slices.size(1) == 1;
    const Index outputs = shaping.visit.outputs();
    const Index for_addresses = (flat ? slices.size(2) / 6 : 16) + 14 * words;
    // The slices of a disk are all found before any is used, and about half of a ball's.
    const Index found = divide_up(static_cast<Index>(slices.count()), flat ? 1 : 2);
    const Index pending = (pass.twice ? 2 : 1) * slices.size(0);
    const Index for_loads = shaping.staged ? cells * (1 + words * shaping.batch) : 16;
    const Index for_pairs = shaping.paired ? for_loads + 2 * outputs * shaping.batch : 0;
    return for_addresses + words * outputs * (pending + found) + for_loads + for_pairs;
}

/// More outputs share more loads, but each has `keys` under way, and so leaves fewer registers for
/// other work-items.
Visit choose_visit(const Pass& pass, const Slices& slices, const Allowance& allowance, Index keys) {
    const bool flat = slices.size(1) == 1;
    Visit visit{.ways = allowance.ways, .looped = slices.comparisons(1) > allowance.for_output};
    const auto fits = [&](Index rows, Index columns) {
        return visit.looped ? rows * keys <= 130
                            : rows * columns * keys <= allowance.keys &&
                                  columns * slices.comparisons(rows) <= allowance.for_plane;
    };
    // A narrow footprint waits for memory and not for its loads, and a narrow image would leave
    // half of a group idle.
    if (!visit.looped && slices.size(2) > 9 && (!flat || pass.input->info.shape.x > 256) &&
        fits(flat ? 1 : 2, allowance.columns)) {
        visit.columns = allowance.columns;
    }
    visit.rows = flat ? 1 : visit.looped ? 2 : 4;
    while (visit.rows > 1 && !fits(visit.rows, visit.columns)) {
        visit.rows /= 2;
    }
    if (flat && !visit.looped && !pass.twice && visit.columns == 1 && slices.size(2) > 40) {
        visit.span = 5;
    }
    return visit;
}

/// Shares a block out among the work-items of a group.
void lay_out(Shaping& shaping, const Pass& pass, const Slices& slices, int largest_group) {
    const Visit& visit = shaping.visit;
    const bool flat = slices.size(1) == 1;
    const auto width_for = [&](Index items) {
        const Index overlap = pass.twice ? slices.size(2) - 1 : 0;
        return (items * visit.columns - overlap) * (shaping.paired ? 2 : 1);
    };
    const bool is_narrow = flat && slices.size(2) < 32 && width_for(64) >= pass.input->info.shape.x;
    shaping.group = std::min(largest_group, visit.looped ? 256 : is_narrow ? 64 : 128);
    shaping.items_x = flat ? shaping.group : 32 / visit.columns;
    shaping.width = width_for(shaping.items_x);
    shaping.height = shaping.group / shaping.items_x * visit.rows;
}

} // namespace

std::optional<Shaping> shape_march(const engine::Planner& planner, const Pass& pass,
                                   const Slices& slices, bool paired) {
    const device::Tuning& tuning = *planner.tuning();
    const Index words = size_of(planner.stored(pass.input->info.type)) == 8 ? 2 : 1;
    const bool is_lean = tuning.registers > 0;
    const Allowance& allowance = is_lean || words > 1 ? lean : roomy;
    const Index keys = words * (slices.size(0) + static_cast<Index>(slices.count()));
    Shaping shaping{.visit = choose_visit(pass, slices, allowance, keys), .paired = paired};
    const Visit& visit = shaping.visit;
    // A list visits every pixel of the largest slice, where the table visits every run.
    if (keys > most_keys ||
        (visit.looped &&
         slices.loads(1) > std::min<Index>(longest_list, 12 * std::ssize(slices.runs())))) {
        return std::nullopt;
    }
    lay_out(shaping, pass, slices, tuning.group);

    const Index pitch =
        shaping.items_x * visit.columns + round_up(slices.size(2) - 1, visit.columns);
    const Index area = pitch * (shaping.height + slices.size(1) - 1);
    const Index cells = divide_up(area, shaping.group);
    const Index tiles = pass.twice || visit.span > 1 ? 2 : 1;
    const Index plane_bytes = (tiles * area + visit.outputs() * shaping.group) * words * 4;
    const Index comparisons = visit.columns * slices.comparisons(visit.rows);
    const bool is_short = paired ? keys < 24 : is_lean && keys > 24;
    const Index shortest = is_lean || visit.looped ? 1 : 2;
    const Index longest =
        std::min<Index>(is_short ? 4 : 8, is_lean ? 8 : roomy.for_batch / comparisons);
    shaping.batch = std::min(std::max(std::min(16 * visit.columns / cells, longest), shortest),
                             static_cast<Index>(tuning.local_memory) / plane_bytes);
    // Many staged cells spill whatever else is held, since each needs an address too.
    shaping.staged = !is_lean || cells * words <= tuning.registers / 11;
    shaping.registers = registers_for(pass, slices, shaping, cells, words);
    // Pairs are not worth a pass more, and Intel's compiler needs many registers to part them.
    if (paired && is_lean && shaping.registers > tuning.registers * 3 / 5) {
        return shape_march(planner, pass, slices, false);
    }
    // That estimate can be a dozen too low, so close to the limit a short loop makes room.
    const bool tight = is_lean && shaping.registers > tuning.registers * 5 / 6;
    if (tight) {
        shaping.batch = std::min<Index>(shaping.batch, 2);
    }
    shaping.unrolled = !tight && shaping.batch * comparisons <= allowance.for_batch;
    // A large disk leaves room for so few other work-items that they do not hide its loads.
    const bool has_room = is_lean ? shaping.registers <= tuning.registers * 2 / 3 : keys < 160;
    shaping.ahead = shaping.staged && has_room && shaping.height == 1 && keys * visit.columns >= 30;
    constexpr Index most_cells = 32;
    return shaping.batch > 0 && cells <= most_cells ? std::optional(shaping) : std::nullopt;
}

} // namespace climg::ops
