#include "ops/knob.hpp"
#include "ops/morphology/pass.hpp"

#include <algorithm>
#include <map>

// Compiles a footprint into cl_kernels/morphology/march.cl.

namespace climg::ops {
namespace {

/// Consecutive planes of a footprint, as the distinct slices among them.
struct Slices {
    /// `sorted` are in ascending order.
    explicit Slices(std::span<const Run> sorted)
        : runs(sorted.begin(), sorted.end()), bounds(bounds_of(sorted)) {
        const auto alike = [](const Run& a, const Run& b) {
            return a.y == b.y && a.x == b.x && a.length == b.length;
        };
        std::size_t end = 0;
        for (Index z = bounds.first[0]; z <= bounds.last[0]; ++z) {
            const std::size_t first = end;
            while (end < runs.size() && runs[end].z == z) {
                ++end;
            }
            const auto slice = sorted.subspan(first, end - first);
            const auto found =
                std::find_if(distinct.begin(), distinct.end(), [&](const Range& range) {
                    const auto known = this->slice(range);
                    return std::equal(known.begin(), known.end(), slice.begin(), slice.end(),
                                      alike);
                });
            slice_of.push_back(static_cast<std::size_t>(found - distinct.begin()));
            if (found == distinct.end()) {
                distinct.push_back({first, end - first});
            }
        }
    }

    using Range = std::pair<std::size_t, std::size_t>;

    [[nodiscard]] std::span<const Run> slice(const Range& range) const {
        return std::span(runs).subspan(range.first, range.second);
    }

    /// The keys that a work-item holds for each of its rows.
    [[nodiscard]] Index registers() const { return std::ssize(slice_of) + std::ssize(distinct); }

    /// An upper bound on the comparisons in a plane, for a work-item of so many rows.
    [[nodiscard]] Index comparisons(Index rows) const {
        Index folds = std::ssize(slice_of);
        Index pixels = 0;
        bool concentric = true;
        for (const Range& range : distinct) {
            for (const Run& run : slice(range)) {
                ++folds;
                pixels += run.length;
                concentric = concentric && 2 * run.x + run.length == 2 * runs[0].x + runs[0].length;
            }
        }
        return folds * rows +
               (concentric ? (rows + bounds.size(1) - 1) * bounds.size(2) : pixels * rows);
    }

    std::vector<Run> runs;
    Bounds bounds;
    std::vector<Range> distinct;
    std::vector<std::size_t> slice_of;
};

/// Writes DECLARE_PENDING and VISIT_PLANE as plain statements on single variables, which compilers
/// get through much faster than arrays and unrolled loops.
class MacroWriter {
public:
    MacroWriter(const Slices& slices, Index rows) : slices_(slices) {
        for (Index y = 0; y < rows + slices.bounds.size(1) - 1; ++y) {
            write_runs(y, rows);
        }
        // Output k has seen k + 1 planes of the footprint.
        for (Index row = 0; row < rows; ++row) {
            const auto pending = [&](std::size_t k) { return text("pending_", k, '_', row); };
            for (std::size_t k = slices.slice_of.size(); k-- > 0;) {
                std::string value = slice_values_[{slices.slice_of[k], row}];
                value = k == 0          ? value
                        : value.empty() ? pending(k - 1)
                                        : least(pending(k - 1), value);
                if (k + 1 == slices.slice_of.size()) {
                    visit_ += text("DONE(", row, ", ", value, "); \\\n");
                } else {
                    declarations_ += text("Keys ", pending(k), " = NOTHING; \\\n");
                    visit_ += text(pending(k), " = ", value, "; \\\n");
                }
            }
        }
    }

    [[nodiscard]] std::string macros() const {
        return text("#define DECLARE_PENDING \\\n", declarations_, "\n#define VISIT_PLANE \\\n",
                    visit_, '\n');
    }

private:
    using Span = std::pair<Index, Index>; ///< Length and start.

    /// A new variable for the lesser of two values, of which the first may be missing.
    std::string least(const std::string& a, const std::string& b) {
        std::string name = text("key_", variables_++);
        visit_ += text("const Keys ", name, " = ", a.empty() ? b : text("min(", a, ", ", b, ')'),
                       "; \\\n");
        return name;
    }

    /// The runs on one row of the tile. Each starts from the longest one inside it.
    void write_runs(Index y, Index rows) {
        std::map<Span, std::vector<std::pair<std::size_t, Index>>> users;
        for (std::size_t slice = 0; slice < slices_.distinct.size(); ++slice) {
            for (const Run& run : slices_.slice(slices_.distinct[slice])) {
                if (const Index row = y - (run.y - slices_.bounds.first[1]);
                    row >= 0 && row < rows) {
                    users[{run.length, run.x - slices_.bounds.first[2]}].emplace_back(slice, row);
                }
            }
        }
        std::map<Span, std::string, std::greater<>> known;
        for (const auto& [span, places] : users) {
            const Index first = span.second;
            const Index end = first + span.first;
            const auto inner = std::find_if(known.begin(), known.end(), [&](const auto& other) {
                return other.first.second >= first && other.first.second + other.first.first <= end;
            });
            const auto [length, start] = inner != known.end() ? inner->first : Span();
            std::string value = length > 0 ? inner->second : "";
            for (Index x = first; x < end; ++x) {
                if (x < start || x >= start + length) {
                    value = least(value, text("AT(", y, ", ", x, ')'));
                }
            }
            known[span] = value;
            for (const auto& place : places) {
                slice_values_[place] = least(slice_values_[place], value);
            }
        }
    }

    const Slices& slices_;
    std::map<std::pair<std::size_t, Index>, std::string> slice_values_; ///< By slice and row.
    std::string declarations_;
    std::string visit_;
    int variables_ = 0;
};

/// One launch: some planes of the footprint.
struct Part {
    device::Program program;
    Bounds bounds;
    Index group_width = 1;
    Index group_height = 1;
    Index batch = 1;
    double work = 0;
};

// Chosen on an NVIDIA H100. Beyond them registers spill, or compiling takes more than a second.
constexpr Index most_registers = 136;
constexpr Index most_comparisons = 2600;
constexpr Index most_cells = 16;
constexpr Index most_parts = 4;

std::optional<Part> shape_part(const engine::Planner& planner, const Pass& pass,
                               std::span<const Run> runs) {
    const auto slices = std::make_shared<const Slices>(runs);
    const Bounds& bounds = slices->bounds;
    const device::Tuning& tuning = *planner.tuning();
    const Index words = size_of(planner.stored(pass.input->info.type)) == 8 ? 2 : 1;
    const bool flat = bounds.size(1) == 1;

    // More rows share more loads, while they leave registers for other work-items.
    Index rows = flat ? 1 : knob("MARCH_ROWS", 4);
    while (rows > 1 && (rows * words * slices->registers() > knob("MARCH_REGISTERS", 72) ||
                        slices->comparisons(rows) > most_comparisons / 2)) {
        rows /= 2;
    }
    const int group =
        std::min(tuning.group, flat ? knob("MARCH_FLAT", 128) : knob("MARCH_GROUP", 128));
    const Index width = flat ? group : 32;
    const Index height = group / width * rows;
    const Index area = (width + bounds.size(2) - 1) * (height + bounds.size(1) - 1);
    const Index cells = divide_up(area, group);
    const Index batch =
        std::min({Index{knob("MARCH_BATCH", 8)}, most_cells / cells,
                  static_cast<Index>(tuning.local_memory) / ((area + rows * group) * words * 4)});
    if (batch < 1 || words * slices->registers() > most_registers ||
        slices->comparisons(rows) > most_comparisons) {
        return std::nullopt;
    }

    device::Program program = pass.program(planner, "morphology/march.cl", group);
    program.define("WIDTH", bounds.size(2))
        .define("HEIGHT", bounds.size(1))
        .define("DEPTH", bounds.size(0))
        .define("ITEMS_X", width)
        .define("ROWS", rows)
        .define("BATCH", batch)
        .define("UNROLLED", batch * slices->comparisons(rows) <= knob("MARCH_UNROLL", 450));
    // Only the shape matters, so a footprint that is mirrored or moved finds the same program.
    std::vector<Run> shape = slices->runs;
    const auto [x, y, z, unused] = corner_of(bounds);
    for (Run& run : shape) {
        run = {run.z - z, run.y - y, run.x - x, run.length};
    }
    program.generate({reinterpret_cast<const char*>(shape.data()), shape.size() * sizeof(Run)},
                     [slices, rows] { return MacroWriter(*slices, rows).macros(); });
    return Part{std::move(program),
                bounds,
                width,
                height,
                batch,
                30 +
                    2 * static_cast<double>(slices->comparisons(rows)) / static_cast<double>(rows)};
}

/// The footprint cut along z into as few parts as fit, or into none.
std::vector<Part> shape_parts(const engine::Planner& planner, const Pass& pass,
                              const std::vector<Run>& runs) {
    const Index depth = runs.back().z - runs.front().z + 1;
    for (Index count = divide_up(depth, most_registers); count <= most_parts; ++count) {
        std::vector<Part> parts;
        auto first = runs.begin();
        while (first != runs.end()) {
            const auto end = std::find_if(first, runs.end(), [&](const Run& run) {
                return run.z - first->z >= divide_up(depth, count);
            });
            auto part = shape_part(planner, pass, {&*first, static_cast<std::size_t>(end - first)});
            if (!part) {
                break;
            }
            parts.push_back(std::move(*part));
            first = end;
        }
        if (first == runs.end()) {
            return parts;
        }
    }
    return {};
}

} // namespace

const engine::Node* try_march(engine::Planner& planner, const Pass& pass, std::vector<Run> runs) {
    if (std::ssize(runs) > most_parts * most_comparisons) {
        return nullptr;
    }
    const bool transposed = pass.bounds.size(0) == 1;
    for (Run& run : runs) {
        run = transposed ? Run{run.y, run.z, run.x, run.length} : run;
    }
    std::vector<Part> parts = shape_parts(planner, pass, runs);
    if (parts.empty()) {
        return nullptr;
    }
    const Index busy = Index{planner.tuning()->resident_items} * knob("MARCH_BUSY", 8) / 16;
    return &add_pass(
        planner, pass, transposed, [parts = std::move(parts), busy](const PassLauncher& launch) {
            const Index planes = launch.output().shape().z;
            for (const Part& part : parts) {
                // Every march begins with `depth` planes that finish nothing, so there are only as
                // many as keep the device busy.
                const Index depth = part.bounds.size(0);
                const auto [z, y, x] =
                    cover(launch.output(), {planes, part.group_height, part.group_width}, 0).count;
                const Index marches = std::max<Index>(busy / (z * y * x * part.program.group()), 1);
                const Index wanted = std::clamp<Index>(divide_up(planes, marches), (depth + 1) / 2,
                                                       knob("MARCH_LONGEST", 8) * depth + 32);
                const Index length =
                    round_up(divide_up(planes, divide_up(planes, wanted)), part.batch);
                const double work =
                    part.work * static_cast<double>(length + depth) / static_cast<double>(length);
                launch(part.program, "march",
                       cover(launch.output(), {length, part.group_height, part.group_width}, work),
                       {&part == &parts.front(), &part == &parts.back()},
                       {corner_of(part.bounds), static_cast<std::int32_t>(length)});
            }
        });
}

} // namespace climg::ops
