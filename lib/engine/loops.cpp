#include "core/pixel.hpp"
#include "core/views.hpp"
#include "engine/reach.hpp"
#include "engine/stages.hpp"
#include "engine/windows.hpp"

#include <cstring>

namespace climg::engine {
namespace {

bool rows_differ(const ConstImageView& a, const ConstImageView& b) {
    const Shape& shape = a.shape();
    const std::size_t bytes = static_cast<std::size_t>(shape.x) * size_of(a.type());
    for (Index row = 0; row < shape.pixels() / shape.x; ++row) {
        const Position at = row_position(shape, row);
        if (std::memcmp(a.data(at), b.data(at), bytes) != 0) {
            return true;
        }
    }
    return false;
}

/// Copies `after`, and tells `changed` of a region where any of its bits differ from `before`.
Step watch_step(const Planner& planner, const Node& after, const Node& before,
                const std::function<void(const Region&)>& changed) {
    Step step{.inputs = {&after, &before}, .output = after.info};
    if (planner.tuning() == nullptr) {
        step.on_host = [changed](InputWindows inputs, const OutputWindow& output) {
            copy(inputs[0].pixels, output.pixels);
            if (rows_differ(inputs[0].pixels, inputs[1].pixels)) {
                changed({output.origin, output.pixels.shape()});
            }
        };
        return step;
    }
    constexpr Index rows = 8;
    const int group = planner.tuning()->group;
    const Index columns = group == 1 ? 1024 : group;
    device::Program program("common/watch.cl", group);
    program.define("PIXEL", bits_of(planner.stored(after.info.type)))
        .define("ROWS", rows)
        .define("COLUMNS", columns);
    step.scratch = [](const Shape&, const Shape&) { return sizeof(std::uint32_t); };
    step.on_device = [=](const device::Launcher& launch, Tiles inputs, const device::Tile& output) {
        launch(program, "lower_flag", {}, {launch.scratch()});
        launch(program, "watch", cover(output, {1, rows, columns}, 6),
               {inputs[0], inputs[1], output, launch.scratch()});
        std::uint32_t raised = 0;
        launch.read(launch.scratch(), 0, std::as_writable_bytes(std::span(&raised, 1)));
        if (raised != 0) {
            changed(output.window);
        }
    };
    return step;
}

/// Which tiles of a round changed.
class Changes {
public:
    explicit Changes(const Grid& tiles = {})
        : tiles_(tiles), changed_(static_cast<std::size_t>(tiles.count())) {}

    void mark(const Region& tile) { changed_[number_of(tiles_.under(tile).origin)] = true; }

    [[nodiscard]] bool any() const {
        return std::find(changed_.begin(), changed_.end(), true) != changed_.end();
    }

    [[nodiscard]] bool touch(const Region& window) const {
        bool found = false;
        for (const Region& piece : pieces(window, tiles_.whole)) {
            for_each_contiguous(tiles_.under(piece), 1, [&](const Region& tile) {
                found = found || changed_[number_of(tile.origin)];
            });
        }
        return found;
    }

private:
    [[nodiscard]] std::size_t number_of(const Position& tile) const {
        Index number = 0;
        for (const Axis axis : all_axes) {
            number = number * tiles_.count(axis) + tile[axis];
        }
        return static_cast<std::size_t>(number);
    }

    Grid tiles_;
    std::vector<bool> changed_;
};

/// The rounds of a loop take turns in writing two images. One of them may be the loop's input, but
/// only until the second round, which must not overwrite that.
class Rounds {
public:
    Rounds(const Run& run, std::vector<Kept> images) : run_(run), images_(std::move(images)) {}

    void next(const Planner& round, Job job) {
        if (done_ < 2) {
            older_ = {};
            older_ = run_.storeroom.anywhere(round.nodes().back().info);
        }
        job.inputs = inputs_of(images_);
        job.output = older_.output;
        job.waits = true;
        run_.in_stages(round, job);
        // GCC 12 wrongly warns of an uninitialised value in std::swap here.
        const Kept newer = older_;
        older_ = images_.front();
        images_.front() = newer;
        ++done_;
    }

    [[nodiscard]] Index done() const { return done_; }
    [[nodiscard]] const Kept& result() const { return images_.front(); }

private:
    const Run& run_;
    std::vector<Kept> images_;
    Kept older_;
    Index done_ = 0;
};

/// A tile that reads nothing which changed in the last round is the same in both images already,
/// and would stay so.
void settle(Rounds& rounds, const Target& target, const Step& step, const Progress& progress) {
    Changes last;
    Changes now;
    const Planner round = plan_round(target, step, [&](const Region& tile) { now.mark(tile); });
    // Nobody knows how many rounds there will be, so each does an eighth of what is left.
    for (double left = 1; rounds.done() == 0 || last.any(); left *= 0.875) {
        if (step.loop->most_rounds && rounds.done() > *step.loop->most_rounds) {
            throw DeviceError(
                "pixels went on changing when they should have settled: the device is faulty");
        }
        // New images are not yet filled, and an attempt that failed may have spoilt any tile.
        bool runs_all = rounds.done() < 2;
        const auto choose = [&](const Grid& tiles) {
            now = Changes(tiles);
            std::vector<Index> chosen;
            for (Index number = 0; number < tiles.count(); ++number) {
                if (runs_all ||
                    last.touch(windows_for(round, tiles[number]).front().value_or(Region{}))) {
                    chosen.push_back(number);
                }
            }
            runs_all = true;
            return chosen;
        };
        rounds.next(round,
                    {.progress = progress.between(1 - left, 1 - left * 0.875), .choose = choose});
        std::swap(last, now);
    }
}

} // namespace

Planner plan_round(const Target& target, const Step& step,
                   const std::function<void(const Region&)>& changed) {
    const auto round = [&](Planner& planner, Nodes images) -> const Node& {
        const Node& result = step.loop->round(planner, images);
        return step.loop->times ? result
                                : planner.add(watch_step(planner, result, *images[0], changed));
    };
    return plan(make_operation(step.inputs.size(), round), target, infos_of(step.inputs));
}

Kept Run::loop(const Planner& plan, const Step& step, std::vector<Kept> images,
               const Progress& progress) const {
    Rounds rounds(*this, std::move(images));
    if (const std::optional<Index> times = step.loop->times) {
        const Planner round = plan_round(plan.target(), step, {});
        const auto fraction = [&](Index done) {
            return static_cast<double>(done) / static_cast<double>(*times);
        };
        for (Index done = 0; done < *times; ++done) {
            rounds.next(round, {.progress = progress.between(fraction(done), fraction(done + 1))});
        }
    } else {
        settle(rounds, plan.target(), step, progress);
    }
    return rounds.result();
}

} // namespace climg::engine
