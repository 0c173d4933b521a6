#include "engine/tiling.hpp"

#include "engine/windows.hpp"

#include <cmath>
#include <limits>
#include <numeric>

namespace climg::engine {
namespace {

/// The most that the tiles of one grid ask for.
struct Demand {
    Grid grid = {};
    std::vector<std::size_t> node_bytes = {};
    std::size_t scratch = 0;
    double work = 0; ///< For the whole image, if all tiles were like the dearest.

    [[nodiscard]] double tile_bytes() const {
        return static_cast<double>(std::accumulate(node_bytes.begin(), node_bytes.end(), scratch));
    }
};

class TilePlanner {
public:
    /// Every tile is made of whole blocks of the shape `unit`.
    TilePlanner(const Planner& plan, const Constraints& constraints, const Shape& unit = {})
        : plan_(plan), constraints_(constraints), unit_(unit), grain_(constraints.sink_block) {
        const Shape& whole = plan.nodes().back().info.shape;
        for (const Blocks& blocks : constraints.source_blocks) {
            if (count_needed(plan, blocks) > blocks.cached) {
                costly_.push_back(blocks);
                for (const Axis axis : all_axes) {
                    if (blocks.grid.whole[axis] == whole[axis]) {
                        grain_[axis] = std::max(grain_[axis], blocks.grid.block[axis]);
                    }
                }
            }
        }
        for (const Step& step : plan.steps()) {
            if (step.block) {
                const Grid blocks{volume_of(step.output.shape), *step.block};
                most_tiles_ = std::min(most_tiles_, blocks.count());
                for (const Axis axis : spatial_axes) {
                    if (blocks.whole[axis] == whole[axis] && blocks.block[axis] > 1) {
                        grain_[axis] = blocks.block[axis];
                    }
                }
            }
        }
    }

    /// Shrinks the tile step by step. The steps do not depend on the budget, so the budget that an
    /// error names is sure to be enough.
    [[nodiscard]] Tiling search() const {
        const Shape& whole = plan_.nodes().back().info.shape;
        Demand demand = estimate({whole, whole});
        const double least_work = demand.work;
        while (true) {
            const bool promising = fits(assign(demand));
            std::optional<Demand> next;
            if (!promising || wants_more_tiles(demand)) {
                next = shrink(demand, promising);
            }
            constexpr double tolerable_overhead = 1.1;
            if (!next || (promising && next->work > least_work * tolerable_overhead)) {
                Tiling tiling = assign(measure(demand));
                if (fits(tiling)) {
                    tiling.work = demand.work; // Not as measured, where a sliver at the edge rules.
                    return tiling;
                }
                if (next = shrink(demand, false); !next) {
                    refuse(tiling);
                }
            }
            demand = std::move(*next);
        }
    }

private:
    void include(Demand& demand, const Region& tile) const {
        const Windows windows = windows_for(plan_, tile);
        double work = 0;
        for (const Node& node : plan_.nodes()) {
            const std::optional<Region>& window = windows[node.id];
            if (!window) {
                continue;
            }
            const Shape& shape = window->shape;
            const auto pixels = static_cast<std::size_t>(shape.pixels());
            std::size_t& bytes = demand.node_bytes[node.id];
            bytes = std::max(bytes, pixels * size_of(plan_.stored(node.info.type)));
            const double row_cost = shape.x < node.info.shape.x ? constraints_.row_cost : 0;
            work += static_cast<double>(pixels) * (1 + row_cost / static_cast<double>(shape.x));
            if (node.id >= plan_.input_count()) {
                const Step& step = plan_.steps()[node.id - plan_.input_count()];
                if (step.scratch) {
                    const Region input = windows[step.inputs.front()->id].value_or(Region{});
                    demand.scratch = std::max(demand.scratch, step.scratch(input.shape, shape));
                }
            }
        }
        constexpr double coding_cost = 8; // Of a pixel in a block, where a step's is 1.
        const auto add_coding = [&](const Blocks& blocks, const Region& window) {
            work += coding_cost *
                    static_cast<double>(blocks.count_under(window) * blocks.grid.block.pixels());
        };
        for (const Blocks& blocks : costly_) {
            if (const std::optional<Region>& window = windows[blocks.input]) {
                add_coding(blocks, *window);
            }
        }
        if (constraints_.sink_block.pixels() > 1) {
            add_coding({.grid = {demand.grid.whole, constraints_.sink_block}}, tile);
        }
        const auto tiles = static_cast<double>(demand.grid.whole.pixels()) /
                           static_cast<double>(tile.shape.pixels());
        demand.work = std::max(demand.work, work * tiles);
    }

    /// From a tile in the middle, which has neighbours on all sides.
    [[nodiscard]] Demand estimate(const Grid& grid) const {
        Demand demand{.grid = grid, .node_bytes = std::vector<std::size_t>(plan_.nodes().size())};
        Region middle{.shape = grid.block};
        for (const Axis axis : spatial_axes) {
            middle.origin[axis] = (grid.whole[axis] - grid.block[axis]) / 2;
            middle.origin[axis] -= middle.origin[axis] % grain_[axis];
        }
        include(demand, middle);
        return demand;
    }

    /// The tiles that stand for all: those of one volume, if frames and channels are all alike.
    [[nodiscard]] Grid sample(Grid grid) const {
        for (const Axis axis : {Axis::t, Axis::c}) {
            if (grid.count(axis) > 1 && is_uniform_along(plan_, axis)) {
                grid.whole[axis] = grid.block[axis];
            }
        }
        return grid;
    }

    /// From every tile of the sample.
    [[nodiscard]] Demand measure(Demand demand) const {
        const Grid tiles = sample(demand.grid);
        for (Index number = 0; tiles.count() > 1 && number < tiles.count(); ++number) {
            include(demand, tiles[number]);
        }
        return demand;
    }

    /// The next smaller tile. Frames and then channels go first, since they need no overlap.
    /// A `contiguous` tile is one piece of the image's memory or file, and so the quickest to copy.
    [[nodiscard]] std::optional<Demand> shrink(const Demand& demand, bool contiguous) const {
        const auto cut = [&](Axis axis) -> std::optional<Demand> {
            Grid grid = demand.grid;
            const Index count = grid.count(axis) + std::max<Index>(grid.count(axis) / 2, 1);
            Index length = std::min(divide_up(grid.whole[axis], count), grid.block[axis] - 1);
            if (grid.block[axis] > grain_[axis]) {
                length = std::max(length - length % grain_[axis], grain_[axis]);
            }
            grid.block[axis] = std::max(length - length % unit_[axis], unit_[axis]);
            const Index in_a_volume = Grid{volume_of(grid.whole), volume_of(grid.block)}.count();
            return in_a_volume <= most_tiles_ ? std::optional(estimate(grid)) : std::nullopt;
        };
        for (const Axis axis : all_axes) {
            if (demand.grid.block[axis] > unit_[axis] && (contiguous || axis < Axis::z)) {
                return cut(axis);
            }
        }
        // With more tiles to a volume than this, a run would spend its time starting them.
        const Grid tiles = sample(demand.grid);
        if (tiles.count() >= std::max<Index>(1 << 16, tiles.whole.pixels() >> 14)) {
            return std::nullopt;
        }
        std::optional<Demand> best;
        double lowest_price = std::numeric_limits<double>::infinity();
        for (const Axis axis : spatial_axes) {
            if (auto candidate = demand.grid.block[axis] > unit_[axis] ? cut(axis) : std::nullopt) {
                const double saved = std::log(demand.tile_bytes() / candidate->tile_bytes());
                const double price =
                    std::log(candidate->work / demand.work) / std::max(saved, 1e-9);
                if (price < lowest_price - 1e-6) {
                    lowest_price = price;
                    best = std::move(candidate);
                }
            }
        }
        return best;
    }

    [[nodiscard]] bool wants_more_tiles(const Demand& demand) const {
        // Eight tiles hide all but an eighth of the copying, if they are not too small to be quick.
        constexpr double mib = 1 << 20;
        return constraints_.pipelined &&
               demand.tile_bytes() > (demand.grid.count() < 8 ? 64 : 512) * mib;
    }

    [[nodiscard]] Tiling assign(const Demand& demand) const {
        const std::size_t count = plan_.nodes().size();
        std::vector<std::size_t> last_use(count);
        for (std::size_t id = plan_.input_count(); id < count; ++id) {
            for (const Node* input : plan_.steps()[id - plan_.input_count()].inputs) {
                last_use[input->id] = id;
            }
        }
        Tiling tiling{.tiles = demand.grid};
        tiling.buffers.resize(count);
        std::vector<std::size_t> busy_until; // The last step that reads each buffer.
        const auto place = [&](std::size_t id, bool shared) {
            const auto free = std::find_if(busy_until.begin(), busy_until.end(),
                                           [&](std::size_t step) { return shared && step < id; });
            const auto buffer = static_cast<std::size_t>(free - busy_until.begin());
            busy_until.resize(std::max(busy_until.size(), buffer + 1));
            tiling.buffer_sizes.resize(busy_until.size());
            busy_until[buffer] = shared ? last_use[id] : count;
            tiling.buffer_sizes[buffer] =
                std::max(tiling.buffer_sizes[buffer], demand.node_bytes[id]);
            return buffer;
        };
        for (std::size_t id = 0; id < count; ++id) {
            if (!constraints_.in_place[id] && demand.node_bytes[id] > 0) {
                const bool copied = id < plan_.input_count() || id == count - 1;
                const std::size_t even = place(id, !copied);
                tiling.buffers[id] = {even,
                                      copied && demand.grid.count() > 1 ? place(id, false) : even};
            }
        }
        tiling.bytes =
            std::accumulate(tiling.buffer_sizes.begin(), tiling.buffer_sizes.end(), demand.scratch);
        if (demand.scratch > 0 && plan_.tuning() != nullptr) {
            tiling.scratch = tiling.buffer_sizes.size();
            tiling.buffer_sizes.push_back(demand.scratch);
        }
        return tiling;
    }

    [[nodiscard]] static std::size_t largest(const Tiling& tiling) {
        const auto& sizes = tiling.buffer_sizes;
        return sizes.empty() ? 0 : *std::max_element(sizes.begin(), sizes.end());
    }

    [[nodiscard]] bool fits(const Tiling& tiling) const {
        return tiling.bytes + constraints_.reserved <= constraints_.budget &&
               largest(tiling) <= constraints_.largest_buffer;
    }

    [[noreturn]] void refuse(const Tiling& smallest) const {
        if (largest(smallest) > constraints_.largest_buffer) {
            throw NoTileFits(text("the smallest tile needs a buffer of ",
                                  format_bytes(largest(smallest)), "; the device's largest is ",
                                  format_bytes(constraints_.largest_buffer)),
                             std::numeric_limits<std::size_t>::max());
        }
        const std::size_t needed = smallest.bytes + constraints_.reserved;
        // The very least would be of no use: its tiles have a few pixels and take minutes, and a
        // source's cache may grow with the budget.
        const std::size_t offered = needed + needed / 2 + (std::size_t{256} << 10);
        throw NoTileFits(text("the memory budget is ", format_bytes(constraints_.budget),
                              "; a tile of a useful size needs ", offered, " bytes (",
                              format_bytes(offered), ')'),
                         needed);
    }

    const Planner& plan_;
    const Constraints& constraints_;
    Shape unit_;
    Shape grain_;                ///< Tiles are multiples of it for as long as they can be.
    std::vector<Blocks> costly_; ///< Of the sources that cannot remember all that they decode.
    Index most_tiles_ = std::numeric_limits<Index>::max(); ///< To a volume: see Step::block.
};

/// The search takes the best cut each time, and so may split a sink's blocks where a later cut
/// would have done. A sink reads a split block back, and encodes it again, for each of its tiles.
Tiling search_for_sink(const Planner& plan, const Constraints& constraints) {
    Tiling free = TilePlanner(plan, constraints).search();
    const Grid& tiles = free.tiles;
    if (std::all_of(all_axes.begin(), all_axes.end(), [&](Axis axis) {
            return tiles.count(axis) == 1 || tiles.block[axis] % constraints.sink_block[axis] == 0;
        })) {
        return free;
    }
    try {
        Tiling whole = TilePlanner(plan, constraints, constraints.sink_block).search();
        // Encoding is so much slower than a step that only a deep halo costs more.
        return whole.work < 8 * free.work ? whole : free;
    } catch (const NoTileFits&) {
        return free;
    }
}

} // namespace

Tiling choose_tiling(const Planner& plan, const Constraints& constraints) {
    try {
        return search_for_sink(plan, constraints);
    } catch (const NoTileFits&) {
        if (constraints.source_blocks.empty() && constraints.sink_block.pixels() == 1) {
            throw;
        }
    }
    // Tiles that ignore the blocks can be smaller.
    Constraints free = constraints;
    free.sink_block = {};
    free.source_blocks.clear();
    return TilePlanner(plan, free).search();
}

} // namespace climg::engine
