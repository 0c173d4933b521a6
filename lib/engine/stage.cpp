#include "engine/parts.hpp"
#include "engine/picking.hpp"
#include "engine/stages.hpp"

#include <bit>
#include <numeric>

// One stage. Mostly that is one pass. But the tiles of a pass may cut across the blocks of a
// compressed source, which is then better read in slabs, or decoded once into a temporary file.

namespace climg::engine {
namespace {

/// A source may be decoded this many times over before it is worth a temporary file.
constexpr double tolerable_decoding = 1.5;

/// A plan with the inputs of another, and after them `state` if there is one.
class Extension {
public:
    Extension(const Planner& original, const std::optional<ImageInfo>& state)
        : plan(original.target(), infos_for(original, state)), original_(original),
          counterparts_(original.nodes().size()) {
        for (std::size_t id = 0; id < original.input_count(); ++id) {
            counterparts_[id] = &plan.nodes()[id];
        }
        state_ = state ? &plan.nodes().back() : nullptr;
    }
    Extension(const Extension&) = delete;
    Extension& operator=(const Extension&) = delete;

    /// Adds what leads to the state after one more slab of a step.
    void gather(const Step& step, Index first, Index count) {
        std::vector<const Node*> inputs;
        for (const Node* input : step.inputs) {
            inputs.push_back(&graft(plan, original_, *input, counterparts_));
        }
        step.slabs->gather(plan, inputs, first, count, state_);
    }

    /// Adds the rest of the original plan, with `node` coming from the state.
    void finish(const Node& node) {
        counterparts_[node.id] = &original_.step_of(node).slabs->finish(plan, *state_);
        graft(plan, original_, original_.nodes().back(), counterparts_);
    }

    Planner plan;

private:
    static std::vector<ImageInfo> infos_for(const Planner& original,
                                            const std::optional<ImageInfo>& state) {
        std::vector<ImageInfo> infos;
        for (std::size_t id = 0; id < original.input_count(); ++id) {
            infos.push_back(original.nodes()[id].info);
        }
        if (state) {
            infos.push_back(*state);
        }
        return infos;
    }

    const Planner& original_;
    Counterparts counterparts_;
    const Node* state_ = nullptr;
};

Job with_state(Job job, const Kept& state) {
    job.inputs.push_back(state.input);
    return job;
}

/// For each of the sources that have blocks, how many a pass decodes. Empty if no tile fits.
std::vector<Index> survey(const Planner& plan, const Constraints& constraints) {
    std::vector<Index> counts;
    try {
        const Grid tiles = choose_tiling(plan, constraints).tiles;
        for (const Blocks& blocks : constraints.source_blocks) {
            counts.push_back(count_decoded(plan, tiles, blocks));
        }
    } catch (const NoTileFits&) { // NOLINT(bugprone-empty-catch): the pass itself will say so
    }
    return counts;
}

double sum_of(const std::vector<Index>& counts) {
    return static_cast<double>(std::accumulate(counts.begin(), counts.end(), Index{0}));
}

/// Runs a plan with the step that makes `node` taken a slab at a time, if that decodes no more
/// than `most` blocks. Returns whether it did.
bool try_slabs(const Run& run, const Planner& plan, const Job& job, const Node& node, double most) {
    const Step& step = plan.step_of(node);
    const Index length = step.inputs.front()->info.shape[step.slabs->axis];
    Extension trial(plan, std::nullopt);
    trial.gather(step, 0, 1);
    const ImageInfo info = trial.plan.nodes().back().info;
    std::optional<Kept> state = run.storeroom.on_device(info);
    std::optional<Kept> next = run.storeroom.on_device(info);
    if (!state || !next) {
        return false;
    }

    const auto decoded = [&](Index thickness) {
        const Index slabs = divide_up(length, thickness);
        Extension middle(plan, info);
        middle.gather(step, (slabs - 1) / 2 * thickness, thickness);
        const Job part = with_state({job.inputs, next->output}, *state);
        const std::vector<Index> counts =
            survey(middle.plan,
                   constraints_for(run.site.backend, middle.plan, part, run.storeroom.budget()));
        return counts.empty()
                   ? most + 1
                   : sum_of(counts) * static_cast<double>(length) / static_cast<double>(thickness);
    };
    // Powers of two, since that is what the blocks' own thickness mostly is.
    Index thickness = 0;
    for (auto candidate = static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(length)));
         candidate > 0; candidate /= 2) {
        if (const double count = decoded(candidate); count < most) {
            most = count;
            thickness = candidate;
        }
    }
    if (thickness == 0) {
        return false;
    }

    // The last hundredth is for the rest of the plan.
    const auto fraction = [&](Index index) {
        return 0.99 * static_cast<double>(index) / static_cast<double>(length);
    };
    for (Index first = 0; first < length; first += thickness) {
        const Index count = std::min(thickness, length - first);
        Extension slab(plan, first > 0 ? std::optional(info) : std::nullopt);
        slab.gather(step, first, count);
        const Job part{job.inputs, next->output,
                       job.progress.between(fraction(first), fraction(first + count)), true};
        run_pass(run.site.backend, run.site.counters, slab.plan,
                 first > 0 ? with_state(part, *state) : part, run.storeroom.budget());
        std::swap(state, next);
    }
    next.reset();
    Extension rest(plan, info);
    rest.finish(node);
    Job last = with_state(job, *state);
    last.progress = job.progress.between(fraction(length), 1);
    run.stage(rest.plan, std::move(last));
    return true;
}

/// Tiles are cut from the result, so a result of one pixel that draws on a whole input cannot be
/// tiled at all. But an image on the way there may be small enough to keep, and still have enough
/// pixels to cut into tiles: the column means of an image that is averaged to one value, say.
const Node* first_small_image(const Planner& plan, std::size_t most_bytes) {
    for (std::size_t id = plan.input_count(); id + 1 < plan.nodes().size(); ++id) {
        const Node& node = plan.nodes()[id];
        if (node.info.shape.pixels() < plan.step_of(node).inputs.front()->info.shape.pixels() &&
            node.info.bytes() <= most_bytes) {
            return &node;
        }
    }
    return nullptr;
}

/// `set_aside` is for memory that the job's ports don't account for.
void pass_or_cut(const Run& run, const Planner& plan, const Job& job, std::size_t set_aside = 0) {
    const std::size_t budget = run.storeroom.budget() - std::min(run.storeroom.budget(), set_aside);
    try {
        run_pass(run.site.backend, run.site.counters, plan, job, budget);
    } catch (const NoTileFits&) {
        if (const Node* cut = first_small_image(plan, budget / 4)) {
            try {
                run.in_stages(plan, job, cut);
                return;
            } catch (const NoTileFits&) { // NOLINT(bugprone-empty-catch)
                // Only the first error names a budget that is sure to be enough for the whole plan.
            }
        }
        throw;
    }
}

} // namespace

void Run::stage(const Planner& plan, Job job) const {
    if (Picked::helps(site.backend, plan, job)) {
        const Picked picked(site.backend, plan, std::move(job));
        stage(picked.plan(), picked.job());
        return;
    }
    if (!has_blocks(job.inputs)) {
        pass_or_cut(*this, plan, job);
        return;
    }
    const Constraints constraints = constraints_for(site.backend, plan, job, storeroom.budget());
    const std::vector<Index> decoded = survey(plan, constraints);
    std::vector<Index> needed;
    for (const Blocks& blocks : constraints.source_blocks) {
        needed.push_back(count_needed(plan, blocks));
    }
    if (sum_of(decoded) > sum_of(needed)) {
        const double most = std::min(sum_of(decoded), tolerable_decoding * sum_of(needed));
        for (std::size_t id = plan.input_count(); id < plan.nodes().size(); ++id) {
            const Node& node = plan.nodes()[id];
            if (plan.step_of(node).slabs && try_slabs(*this, plan, job, node, most)) {
                return;
            }
        }
    }

    const Progress progress = job.progress;
    double done = 0;
    std::vector<Kept> copies;
    std::size_t still_held = 0; // By the sources that have been copied.
    for (std::size_t i = 0; i < decoded.size(); ++i) {
        if (static_cast<double>(decoded[i]) <=
            tolerable_decoding * static_cast<double>(needed[i])) {
            continue;
        }
        const Blocks& blocks = constraints.source_blocks[i];
        Source& source = *std::get<Source*>(job.inputs[blocks.input]);
        if (const std::optional<Kept> copy = room_to_decode_into(source.info())) {
            const double before = std::exchange(done, (1 + done) / 2);
            spool(plan, blocks, source, copy->output,
                  storeroom.budget() - std::min(storeroom.budget(), constraints.reserved),
                  progress.between(before, done));
            job.inputs[blocks.input] = copies.emplace_back(*copy).input;
            still_held += source.working_memory();
        }
    }
    job.progress = progress.between(done, 1);
    pass_or_cut(*this, plan, job, still_held);
}

std::optional<Kept> Run::room_to_decode_into(const ImageInfo& info) const {
    try {
        return storeroom.on_host(info);
    } catch (const FileError& error) {
        site.notice(text("the input is decoded several times, which is slow: ", error.what()));
        return std::nullopt;
    }
}

} // namespace climg::engine
