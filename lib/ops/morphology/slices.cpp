#include "ops/morphology/slices.hpp"

#include "device/launch.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace climg::ops {
namespace {

/// Writes plain statements on single variables, which compilers get through much faster than
/// arrays and unrolled loops.
class MarchWriter {
public:
    MarchWriter(const Slices& slices, const Visit& visit) : slices_(slices), visit_(visit) {}

    /// The runs on one row of the tile. Each starts from the longest one inside it.
    void write_runs(Index y) {
        std::map<Stretch, std::string, std::greater<>> known;
        constexpr Index loads_in_flight = 24;
        std::vector<std::string> unsettled;
        Index loads = 0;
        const auto users = users_on(y);
        for (const auto& [stretch, places] : users) {
            const Index first = stretch.second;
            const Index end = first + stretch.first;
            const auto inner = std::find_if(known.begin(), known.end(), [&](const auto& other) {
                return other.first.second >= first && other.first.second + other.first.first <= end;
            });
            const auto [length, start] = inner != known.end() ? inner->first : Stretch();
            const Index step = stretch.first >= visit_.span ? visit_.span : 1;
            std::string value = length > 0 ? inner->second : "";
            for (Index x = first; x < end;) {
                if (x >= start && x < start + length) {
                    x = start + length;
                    continue;
                }
                value = least(value, load(y, std::min(x, end - step), step));
                x += step;
                ++loads;
            }
            known[stretch] = value;
            for (const Place& place : places) {
                std::vector<std::string>& found = found_[place];
                found.push_back(value);
                unsettled.push_back(std::ssize(found) < visit_.ways ? value : fold(place));
            }
            if (loads >= loads_in_flight || stretch == users.rbegin()->first) {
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
            for (Index row = 0; row < visit_.rows; ++row) {
                found_[{slice, row}] = {least("", text("grown[", row, ']'))};
            }
        }
    }

    /// Pending output k has seen k + 1 planes of the footprint.
    std::string finish() {
        std::string variables;
        const Index last = slices_.size(0) - 1;
        for (Index output = 0; output < visit_.outputs(); ++output) {
            const auto pending = [output](Index k) {
                return text("PENDING(pending_", k, '_', output, ')');
            };
            for (Index k = last; k >= 0; --k) {
                std::string value = fold({slices_.in_plane(k), output});
                if (k > 0) {
                    value = value.empty() ? pending(k - 1) : least(pending(k - 1), value);
                }
                line(k == last ? text("DONE(", output, ", ", value, ");")
                               : text(pending(k), " = ", value, ';'));
                variables += k == last ? "" : text("DO(", pending(k), ", ", k, ") \\\n");
            }
        }
        return text(rings_.empty() ? "" : "#define RINGS ", rings_, "\n#define FOR_PENDING(DO) ",
                    variables, "\n#define VISIT_PLANE ", code_, '\n');
    }

private:
    using Place = std::pair<std::size_t, Index>; ///< Slice and output.
    using Stretch = std::pair<Index, Index>;     ///< Length and start.
    using Pixels = std::vector<std::pair<Index, Index>>;

    /// The stretches of one row of the tile, each with the slices and outputs that it is a run of.
    [[nodiscard]] std::map<Stretch, std::vector<Place>> users_on(Index y) const {
        std::map<Stretch, std::vector<Place>> users;
        for (std::size_t slice = 0; slice < slices_.count(); ++slice) {
            for (const Run& run : slices_[slice]) {
                const Index row = y - run.y;
                for (Index x = 0; row >= 0 && row < visit_.rows && x < visit_.columns; ++x) {
                    users[{run.length, run.x + x}].emplace_back(slice, row * visit_.columns + x);
                }
            }
        }
        return users;
    }

    void line(const std::string& statement) { code_ += statement + " \\\n"; }

    /// The least of `count` keys of a row of the tile, which is 1 or the span.
    std::string load(Index y, Index x, Index count) {
        if (visit_.columns == 1) {
            return text(count > 1 ? "SPAN_AT(" : "AT(", y, ", ", x, ')');
        }
        const std::string two = text("two_", y, '_', x / 2);
        if (loaded_.insert(two).second) {
            line(text("const uint2 ", two, " = TWO_AT(", y, ", ", x / 2 * 2, ");"));
        }
        return text(two, ".s", x % 2);
    }

    /// A new variable for the lesser of two values, of which the first may be missing.
    std::string least(const std::string& a, const std::string& b) {
        std::string name = text("key_", variables_++);
        line(text("const Word ", name, " = ", a.empty() ? b : text("lesser(", a, ", ", b, ')'),
                  ';'));
        return name;
    }

    /// Leaves one variable for all that has been found for a place. Its name is empty if nothing
    /// has.
    std::string fold(const Place& place) {
        std::string value;
        for (const std::string& key : found_[place]) {
            value = value.empty() ? key : least(value, key);
        }
        found_[place] = {value};
        return value;
    }

    const Slices& slices_;
    Visit visit_;
    std::map<Place, std::vector<std::string>> found_;
    std::set<std::string> loaded_;
    std::string rings_;
    std::string code_;
    int variables_ = 0;
};

} // namespace

Slices::Slices(std::vector<Run> runs, bool transposed) : runs_(std::move(runs)) {
    for (Run& run : runs_) {
        run = transposed ? Run{run.y, run.z, run.x, run.length} : run;
    }
    const Bounds bounds = bounds_of(runs_);
    size_ = {bounds.size(0), bounds.size(1), bounds.size(2)};
    const auto [left, top, front, unused] = device::as_xyz(bounds.first);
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
                    const Visit& visit) {
    const std::vector<Run>& runs = slices->runs();
    program.generate({reinterpret_cast<const char*>(runs.data()), runs.size() * sizeof(Run)}, [=] {
        MarchWriter writer(*slices, visit);
        if (visit.looped) {
            writer.write_rings();
        }
        for (Index y = 0; !visit.looped && y < visit.rows + slices->size(1) - 1; ++y) {
            writer.write_runs(y);
        }
        return writer.finish();
    });
}

} // namespace climg::ops
