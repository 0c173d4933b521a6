#include "ops/rank/selector.hpp"

#include <algorithm>
#include <bit>

// Shapes cl_kernels/rank/planes.cl, whose words are used here. The numbers were chosen on an NVIDIA
// H100, and with PoCL.

namespace climg::ops {
namespace {

/// The kernel's `Layout`, and how many outputs a group makes.
struct PlaneLayout {
    Index width = 1;
    Index bytes = 1;
    Index team = 1;
    Index words = 1;
    Index planes = 1;
    Index pitch = 1;
    Index length = 1;

    /// Spreads each output over a team, in a group that makes `outputs` without teams.
    void share(Index members, Index outputs) {
        // An output's first column may begin at any byte of a word that `bytes` can lead to.
        const Index shift = bytes % 4 == 0 ? 0 : bytes % 2 == 0 ? 2 : 3;
        team = members;
        length = outputs / team;
        words = divide_up(divide_up(width * bytes + shift, 4), team);
        pitch = (length - 1) * bytes / 4 + team * words;
    }

    [[nodiscard]] std::array<std::int32_t, 8> numbers() const {
        const auto narrow = [](Index number) { return static_cast<std::int32_t>(number); };
        return {narrow(width), narrow(bytes),  narrow(team),
                narrow(words), narrow(planes), narrow(pitch)};
    }
};

/// The words of candidates that stay in a GPU's registers, and in a processor's nearest cache. A
/// general kernel steps through all that it has room for, so it gets fewer.
constexpr Index tailored_words = 64;
constexpr Index general_words = 24;
constexpr Index cached_words = 4096;

/// For a processor, which has room for as many outputs as have this many words each.
Index words_held(const PlaneLayout& layout) {
    return layout.words <= 128 ? 128 : static_cast<Index>(std::bit_ceil(std::size_t(layout.words)));
}

void fit(PlaneLayout& layout, int group, Index bits, Index room, Index most_words) {
    layout.planes = std::min<Index>(bits, 16);
    layout.share(1, group);
    if (group == 1) {
        layout.share(1, std::max<Index>(2 * cached_words / words_held(layout), 1));
    }
    while (layout.team < group && layout.words > most_words) {
        layout.share(2 * layout.team, group);
    }
    // A shorter stretch of outputs saves room only while it is longer than the footprint.
    while (layout.planes * layout.pitch > room) {
        if (layout.team < group && (layout.planes == 1 || layout.length > 2 * layout.width)) {
            layout.share(2 * layout.team, group);
        } else if (layout.planes > 1) {
            layout.planes /= 2;
        } else {
            return;
        }
    }
}

} // namespace

void add_planes(engine::Step& step, const device::Tuning& tuning, Selector selector) {
    // Only the rows that hold some of the footprint are stacked, as pairs of y and z.
    std::vector<std::int32_t> rows;
    std::vector<Index> row_of_cell;
    for (const auto& [z, y, x] : selector.cells) {
        if (rows.empty() || rows.back() != z || rows[rows.size() - 2] != y) {
            rows.insert(rows.end(), {y, z});
        }
        row_of_cell.push_back(std::ssize(rows) / 2 - 1);
    }
    PlaneLayout layout{.width = selector.bounds.size(2), .bytes = divide_up(std::ssize(rows), 16)};
    rows.resize(static_cast<std::size_t>(16 * layout.bytes));

    const int group = tuning.group;
    const auto bits = static_cast<Index>(8 * size_of(selector.type));
    const Index room = static_cast<Index>(tuning.local_memory) / 4 - 2 * group;
    step.tailored = tuning.specialised && group > 1;
    fit(layout, group, bits, room, step.tailored ? tailored_words : general_words);

    std::vector<std::uint32_t> footprint(static_cast<std::size_t>(1 + layout.team * layout.words));
    for (std::size_t i = 0; i < row_of_cell.size(); ++i) {
        const Index bit = 32 + 8 * layout.bytes * selector.cells[i][2] + row_of_cell[i];
        footprint[static_cast<std::size_t>(bit / 32)] |= 1U << bit % 32;
    }

    device::Program program = selector.program("rank/planes.cl", group, 1);
    const Index filled = layout.planes * layout.pitch;
    if (step.tailored) {
        const auto n = layout.numbers();
        program.define("LAYOUT", text(n[0], ',', n[1], ',', n[2], ',', n[3], ',', n[4], ',', n[5]));
    }
    const Index held = group == 1      ? words_held(layout)
                       : step.tailored ? layout.words
                                       : round_up(layout.words, general_words);
    program.define("WORDS", held)
        .define("OUTPUTS", group == 1 ? layout.length : 1)
        .define("ROOM", step.tailored ? filled : std::max(room, filled));
    step.programs = {program};

    const Index rounds = bits / layout.planes + 1;
    const Index loads = rounds * 8 * layout.bytes * (layout.length + layout.width);
    const Index work = 15 * loads / layout.length + 5 * bits * layout.team * layout.words;
    step.on_device = [=, selector = std::move(selector), rows = std::move(rows),
                      footprint = std::move(footprint)](const device::Launcher& launch,
                                                        engine::Tiles inputs,
                                                        const device::Tile& output) {
        device::Groups groups = cover(output, {1, 1, layout.length}, static_cast<double>(work));
        groups.iterations = loads / 8 / group;
        selector.launch(launch, program, "planes", groups, inputs.front(), output,
                        {layout.numbers(), device::Lookup(rows), device::Lookup(footprint)});
    };
}

} // namespace climg::ops
