#include "ops/morphology/pass.hpp"
#include "ops/morphology/slices.hpp"

#include <algorithm>

// Shapes cl_kernels/morphology/march.cl for a footprint. The numbers were chosen on an NVIDIA H100.

namespace climg::ops {
namespace {

/// With more keys under way than this, or more cells or bands, the table-driven kernel is faster.
constexpr Index most_keys = 270;
constexpr Index most_cells = 32;
constexpr Index most_bands = 6;
/// Straight code for more than this takes a second to compile.
constexpr Index most_comparisons = 600;
constexpr Index longest_list = 4500;

struct Shaping {
    int group = 1;
    Index width = 1; ///< Of a block.
    Index height = 1;
    Index rows = 1;
    Index items_x = 1;
    bool paired = false;
    Index batch = 1;
    bool looped = false;
    bool staged = true;
    bool unrolled = false;
    Index registers = 0; ///< About how many a work-item needs.
};

/// Fitted to what Intel's compiler spills, which tests/kernels/cross_compile.py reports.
Index registers_for(const Pass& pass, const Slices& slices, const Shaping& shaping, Index cells,
                    Index words) {
    const bool flat = slices.size(1) == 1;
    const Index for_addresses = (flat ? slices.size(2) / 6 : 16) + 14 * words;
    // The slices of a disk are all found before any is used, and about half of a ball's.
    const Index found = divide_up(static_cast<Index>(slices.count()), flat ? 1 : 2);
    const Index pending = (pass.twice ? 2 : 1) * slices.size(0);
    const Index for_loads = shaping.staged ? cells * (1 + words * shaping.batch) : 16;
    const Index for_pairs = shaping.paired ? for_loads + 2 * shaping.rows * shaping.batch : 0;
    return for_addresses + words * shaping.rows * (pending + found) + for_loads + for_pairs;
}

std::optional<Shaping> shape(const engine::Planner& planner, const Pass& pass, const Slices& slices,
                             bool paired) {
    const device::Tuning& tuning = *planner.tuning();
    const Index words = size_of(planner.stored(pass.input->info.type)) == 8 ? 2 : 1;
    const Index keys = words * (slices.size(0) + static_cast<Index>(slices.count()));
    const bool flat = slices.size(1) == 1;
    Shaping shaping{.paired = paired, .looped = slices.comparisons(1) > most_comparisons};
    // A list visits every pixel of the largest slice, where the table visits every run.
    if (keys > most_keys ||
        (shaping.looped &&
         slices.loads(1) > std::min<Index>(longest_list, 12 * std::ssize(slices.runs())))) {
        return std::nullopt;
    }
    // More rows share more loads, but leave fewer registers for other work-items.
    shaping.rows = flat ? 1 : shaping.looped ? 2 : 4;
    while (shaping.rows > 1 &&
           (shaping.looped ? shaping.rows * keys > 130
                           : shaping.rows * keys > 72 ||
                                 slices.comparisons(shaping.rows) > most_comparisons)) {
        shaping.rows /= 2;
    }
    shaping.group = std::min(tuning.group, shaping.looped ? 256 : 128);
    shaping.items_x = flat ? shaping.group : 32;
    shaping.width =
        (shaping.items_x - (pass.twice ? slices.size(2) - 1 : 0)) * (shaping.paired ? 2 : 1);
    shaping.height = shaping.group / shaping.items_x * shaping.rows;

    const Index area =
        (shaping.items_x + slices.size(2) - 1) * (shaping.height + slices.size(1) - 1);
    const Index cells = divide_up(area, shaping.group);
    const Index plane_bytes =
        ((pass.twice ? 2 : 1) * area + shaping.rows * shaping.group) * words * 4;
    const bool is_roomy = tuning.registers == 0;
    const bool is_short = paired ? keys < 24 : !is_roomy && keys > 24;
    const Index wanted =
        std::clamp<Index>(16 / cells, is_roomy && !shaping.looped ? 2 : 1, is_short ? 4 : 8);
    shaping.batch = std::min(wanted, static_cast<Index>(tuning.local_memory) / plane_bytes);
    // Many staged cells spill whatever else is held, since each needs an address too.
    shaping.staged = is_roomy || cells * words <= tuning.registers / 11;
    shaping.registers = registers_for(pass, slices, shaping, cells, words);
    // Pairs are not worth a pass more, and Intel's compiler needs many registers to part them.
    if (paired && !is_roomy && shaping.registers > tuning.registers * 3 / 5) {
        return shape(planner, pass, slices, false);
    }
    // That estimate can be a dozen too low, so close to the limit a short loop makes room.
    const bool tight = !is_roomy && shaping.registers > tuning.registers * 5 / 6;
    if (tight) {
        shaping.batch = std::min<Index>(shaping.batch, 2);
    }
    shaping.unrolled =
        !tight && shaping.batch * slices.comparisons(shaping.rows) <= (is_roomy ? 400 : 300);
    return shaping.batch > 0 && cells <= most_cells ? std::optional(shaping) : std::nullopt;
}

/// How many planes a group makes. Every march begins with `depth` planes that finish nothing, so
/// there are only as many marches as keep the device busy.
Index march_length(const device::Tile& output, const Shaping& shaping, Index depth, Index busy) {
    const Index planes = output.shape().z;
    const auto [z, y, x] = cover(output, {planes, shaping.height, shaping.width}, 0).count;
    if (shaping.height == 1) {
        // A disk's marches are few and long, so all should run at once. A compute unit that holds
        // 1024 work-items of up to 50 registers holds fewer of these, in eighths.
        busy = busy * std::clamp<Index>(400 / shaping.registers, 2, 8) / 8;
    }
    const Index marches = std::max<Index>(busy / (z * y * x * shaping.group), 1);
    const Index wanted = std::clamp(divide_up(planes, marches), (depth + 1) / 2, 8 * depth + 32);
    return round_up(divide_up(planes, divide_up(planes, wanted)), shaping.batch);
}

/// Some planes of a footprint, with the kernel that marches through them.
struct Band {
    Bounds bounds; ///< As the kernel sees them.
    std::shared_ptr<const Slices> slices;
    Shaping shaping;
};

/// Cuts a footprint across the march into `count` bands, less those that are empty. There are none
/// if one of them cannot march.
std::vector<Band> cut_into_bands(const engine::Planner& planner, Pass pass,
                                 std::span<const Run> runs, bool transposed, Index count) {
    const Bounds whole = pass.seen(transposed);
    const Index depth = divide_up(whole.size(0), count);
    const auto band_of = [&](const Run& run) {
        return ((transposed ? run.y : run.z) - whole.first[0]) / depth;
    };
    std::vector<Band> bands;
    for (auto first = runs.begin(); first != runs.end();) {
        const auto end = std::find_if(
            first, runs.end(), [&](const Run& run) { return band_of(run) != band_of(*first); });
        std::vector<Run> part(first, end);
        pass.bounds = bounds_of(part);
        const auto slices = std::make_shared<const Slices>(std::move(part), transposed);
        const std::optional<Shaping> shaping =
            shape(planner, pass, *slices, is_paired(planner, pass));
        if (!shaping) {
            return {};
        }
        bands.push_back({pass.seen(transposed), slices, *shaping});
        first = end;
    }
    return bands;
}

device::Program program_for(const engine::Planner& planner, const Pass& pass, const Band& band,
                            bool resumes) {
    const auto& [bounds, slices, shaping] = band;
    device::Program program = pass.program(planner, "morphology/march.cl", shaping.group);
    program.define("WIDTH", bounds.size(2))
        .define("HEIGHT", bounds.size(1))
        .define("DEPTH", bounds.size(0))
        .define("ITEMS_X", shaping.items_x)
        .define("PAIRED", shaping.paired)
        .define("TWICE", pass.twice)
        .define("ROWS", shaping.rows)
        .define("BATCH", shaping.batch)
        .define("UNROLLED", shaping.unrolled)
        .define("STAGED", shaping.staged)
        .define("RESUMES", resumes);
    generate_march(program, slices, shaping.rows, shaping.looped);
    return program;
}

void launch_band(const PassLauncher& launch, const device::Program& program, const Band& band,
                 PassLauncher::Part part, Index busy) {
    const auto& [bounds, slices, shaping] = band;
    const Index length = march_length(launch.output(), shaping, bounds.size(0), busy);
    const Index visited = length + bounds.size(0) + shaping.batch;
    const auto work = static_cast<double>(30 + 2 * slices->comparisons(1));
    device::Groups groups =
        cover(launch.output(), {length, shaping.height, shaping.width},
              work * static_cast<double>(visited) / static_cast<double>(length));
    groups.iterations = visited * (shaping.looped ? slices->comparisons(shaping.rows) : 2);
    launch(program, "march", groups, part, {corner_of(bounds), static_cast<std::int32_t>(length)});
}

} // namespace

const engine::Node* try_march(engine::Planner& planner, const Pass& pass,
                              std::span<const Run> runs) {
    const bool transposed = pass.bounds.size(0) == 1;
    if (pass.seen(transposed).size(0) > most_keys || std::ssize(runs) > longest_list) {
        return nullptr;
    }
    // A march that would spill its registers is done in bands, each resuming from the one before.
    const device::Tuning& tuning = *planner.tuning();
    const auto spills = [&](const Band& band) {
        const Index for_fill = pass.border == Border::constant ? 6 : 0;
        return tuning.registers > 0 && band.shaping.registers + for_fill > tuning.registers;
    };
    std::vector<Band> bands;
    for (Index count = 1; count == 1 || std::any_of(bands.begin(), bands.end(), spills); ++count) {
        bands = count <= most_bands ? cut_into_bands(planner, pass, runs, transposed, count)
                                    : std::vector<Band>();
    }
    if (bands.empty() || (pass.twice && bands.size() > 1)) {
        return nullptr;
    }
    std::vector<device::Program> programs;
    programs.reserve(bands.size());
    for (const Band& band : bands) {
        programs.push_back(program_for(planner, pass, band, !programs.empty()));
    }
    const auto launch_bands = [bands, programs,
                               busy = tuning.resident_items](const PassLauncher& launch) {
        for (std::size_t i = 0; i < bands.size(); ++i) {
            launch_band(launch, programs[i], bands[i], {i == 0, i + 1 == bands.size()}, busy);
        }
    };
    return &add_pass(planner, pass,
                     {.programs = std::move(programs),
                      .tailored = true,
                      .passes = static_cast<int>(bands.size()),
                      .transposed = transposed,
                      .launch = launch_bands});
}

} // namespace climg::ops
