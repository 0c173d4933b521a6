#include "ops/morphology/slices.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <utility>

namespace climg::ops {
namespace {

/// Writes plain statements on single variables, which compilers get through much faster than
/// arrays and unrolled loops.
class MarchWriter {
public:
    MarchWriter(const Slices& slices, Index rows) : slices_(slices), rows_(rows) {}

    /// The runs on one row of the tile. Each starts from the longest one inside it.
    void write_runs(Index y) {
        using Stretch = std::pair<Index, Index>; // Length and start.
        std::map<Stretch, std::vector<Place>> users;
        for (std::size_t slice = 0; slice < slices_.count(); ++slice) {
            for (const Run& run : slices_[slice]) {
                if (const Index row = y - run.y; row >= 0 && row < rows_) {
                    users[{run.length, run.x}].emplace_back(slice, row);
                }
            }
        }
        std::map<Stretch, std::string, std::greater<>> known;
        constexpr Index loads_in_flight = 24;
        std::vector<std::string> unsettled;
        Index loads = 0;
        for (const auto& [span, places] : users) {
            const Index first = span.second;
            const Index end = first + span.first;
            const auto inner = std::find_if(known.begin(), known.end(), [&](const auto& other) {
                return other.first.second >= first && other.first.second + other.first.first <= end;
            });
            const auto [length, start] = inner != known.end() ? inner->first : Stretch();
            std::string value = length > 0 ? inner->second : "";
            for (Index x = first; x < end; ++x) {
                if (x < start || x >= start + length) {
                    value = least(value, text("AT(", y, ", ", x, ')'));
                }
            }
            known[span] = value;
            for (const Place& place : places) {
                values_[place] = least(values_[place], value);
                unsettled.push_back(values_[place]);
            }
            loads += span.first - length;
            if (loads >= loads_in_flight || span == users.rbegin()->first) {
                for (const std::string& key : std::exchange(unsettled, {})) {
                    line(text("SETTLE(", key, ')'));
                }
                loads = 0;
            }
        }
    }

    /// Each slice starts from the next smaller one if that is inside it, and adds the ring between.
    void write_rings() {
        std::vector<Pixels> pixels(slices_.count());
        for (std::size_t slice = 0; slice < slices_.count(); ++slice) {
            for (const Run& run : slices_[slice]) {
                for (Index x = run.x; x < run.x + run.length; ++x) {
                    pixels[slice].emplace_back(run.y, x);
                }
            }
        }
        std::vector<std::size_t> order(slices_.count());
        std::iota(order.begin(), order.end(), 0);
        std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
            return pixels[a].size() < pixels[b].size();
        });

        Pixels covered;
        std::size_t listed = 0;
        line("Word grown[ROWS]; START_RINGS(grown)");
        for (const std::size_t slice : order) {
            const Pixels& wanted = pixels[slice];
            if (!std::includes(wanted.begin(), wanted.end(), covered.begin(), covered.end())) {
                covered.clear();
                line("START_RINGS(grown)");
            }
            Pixels ring;
            std::set_difference(wanted.begin(), wanted.end(), covered.begin(), covered.end(),
                                std::back_inserter(ring));
            while (ring.size() % 4 != 0) {
                ring.push_back(ring.front());
            }
            for (const auto& [y, x] : ring) {
                rings_ += text(y, " * PITCH + ", x, ", \\\n");
            }
            const std::size_t first = std::exchange(listed, listed + ring.size());
            covered = wanted;
            line(text("ADD_RING(grown, ", first, ", ", listed, ')'));
            for (Index row = 0; row < rows_; ++row) {
                values_[{slice, row}] = least("", text("grown[", row, ']'));
            }
        }
    }

    /// Pending output k has seen k + 1 planes of the footprint.
    std::string finish() {
        std::string variables;
        const Index last = slices_.size(0) - 1;
        for (Index row = 0; row < rows_; ++row) {
            const auto pending = [row](Index k) {
                return text("PENDING(pending_", k, '_', row, ')');
            };
            for (Index k = last; k >= 0; --k) {
                std::string value = values_[{slices_.in_plane(k), row}];
                if (k > 0) {
                    value = value.empty() ? pending(k - 1) : least(pending(k - 1), value);
                }
                line(k == last ? text("DONE(", row, ", ", value, ");")
                               : text(pending(k), " = ", value, ';'));
                variables += k == last ? "" : text("DO(", pending(k), ", ", k, ") \\\n");
            }
        }
        return text(rings_.empty() ? "" : "#define RINGS ", rings_, "\n#define FOR_PENDING(DO) ",
                    variables, "\n#define VISIT_PLANE ", visit_, '\n');
    }

private:
    using Place = std::pair<std::size_t, Index>; ///< Slice and row.
    using Pixels = std::vector<std::pair<Index, Index>>;

    void line(const std::string& statement) { visit_ += statement + " \\\n"; }

    /// A new variable for the lesser of two values, of which the first may be missing.
    std::string least(const std::string& a, const std::string& b) {
        std::string name = text("key_", variables_++);
        line(text("const Word ", name, " = ", a.empty() ? b : text("lesser(", a, ", ", b, ')'),
                  ';'));
        return name;
    }

    const Slices& slices_;
    Index rows_;
    std::map<Place, std::string> values_;
    std::string rings_;
    std::string visit_;
    int variables_ = 0;
};

} // namespace

Slices::Slices(std::vector<Run> runs, bool transposed) : runs_(std::move(runs)) {
    for (Run& run : runs_) {
        run = transposed ? Run{run.y, run.z, run.x, run.length} : run;
    }
    const Bounds bounds = bounds_of(runs_);
    size_ = {bounds.size(0), bounds.size(1), bounds.size(2)};
    const auto [left, top, front, unused] = corner_of(bounds);
    for (Run& run : runs_) {
        run = {run.z - front, run.y - top, run.x - left, run.length};
        concentric_ = concentric_ && 2 * run.x + run.length == size_[2];
    }
    const auto alike = [](const Run& a, const Run& b) {
        return a.y == b.y && a.x == b.x && a.length == b.length;
    };
    folds_ = size_[0];
    for (std::size_t end = 0; end < runs_.size();) {
        const std::size_t first = end;
        while (end < runs_.size() && runs_[end].z == std::ssize(in_plane_)) {
            ++end;
        }
        const auto plane = std::span(runs_).subspan(first, end - first);
        std::size_t slice = 0;
        while (slice < count() && !std::equal(plane.begin(), plane.end(), (*this)[slice].begin(),
                                              (*this)[slice].end(), alike)) {
            ++slice;
        }
        in_plane_.push_back(slice);
        if (slice == count()) {
            distinct_.emplace_back(first, plane.size());
            for (const Run& run : plane) {
                ++folds_;
                pixels_ += run.length;
            }
        }
    }
}

Index Slices::loads(Index rows) const {
    const Index separately = pixels_ * rows;
    return concentric_ ? std::min(separately, (rows + size_[1] - 1) * size_[2]) : separately;
}

void generate_march(device::Program& program, const std::shared_ptr<const Slices>& slices,
                    Index rows, bool looped) {
    const std::vector<Run>& runs = slices->runs();
    program.generate({reinterpret_cast<const char*>(runs.data()), runs.size() * sizeof(Run)}, [=] {
        MarchWriter writer(*slices, rows);
        if (looped) {
            writer.write_rings();
        }
        for (Index y = 0; !looped && y < rows + slices->size(1) - 1; ++y) {
            writer.write_runs(y);
        }
        return writer.finish();
    });
}

} // namespace climg::ops
