#include "ops/morphology/shaping.hpp"

#include <algorithm>

// Runs cl_kernels/morphology/march.cl for a footprint, in as few bands as a GPU's registers allow.

namespace climg::ops {
namespace {

/// With more than this, the table-driven kernel is faster.
constexpr Index most_bands = 6;

/// How many planes a group makes. Every march begins with `depth` planes that finish nothing, so
/// there are only as many marches as keep the device busy.
Index march_length(const device::Tile& output, const Shaping& shaping, Index depth, Index busy) {
    const Index planes = output.shape().z;
    const auto [z, y, x] = cover(output, {planes, shaping.height, shaping.width}, 0).count;
    // All marches should run at once. A compute unit that holds 1024 work-items of up to 50
    // registers holds fewer of these, in eighths. Short ones begin at little cost.
    busy = busy * std::clamp<Index>(400 / shaping.registers, depth > 5 ? 2 : 4, 8) / 8;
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
            shape_march(planner, pass, *slices, is_paired(planner, pass));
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
        .define("ROWS", shaping.visit.rows)
        .define("COLUMNS", shaping.visit.columns)
        .define("SPAN", shaping.visit.span)
        .define("AHEAD", shaping.ahead)
        .define("BATCH", shaping.batch)
        .define("UNROLLED", shaping.unrolled)
        .define("STAGED", shaping.staged)
        .define("RESUMES", resumes);
    generate_march(program, slices, shaping.visit);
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
    groups.iterations =
        visited * (shaping.visit.looped ? slices->comparisons(shaping.visit.rows) : 2);
    launch(program, "march", groups, part,
           {device::as_xyz(bounds.first), static_cast<std::int32_t>(length)});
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
        const Index for_spans = band.shaping.visit.span > 1 ? 4 : 0;
        return tuning.registers > 0 &&
               band.shaping.registers + for_fill + for_spans > tuning.registers;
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
