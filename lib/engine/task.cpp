#include "engine/task.hpp"

#include "core/axes.hpp"
#include "engine/runtime.hpp"
#include "engine/schedule.hpp"

namespace climg::engine {
namespace {

/// One region of an image. Nothing else of it is then computed, or read.
const Node& region_of(Planner& planner, const Node& image, const Region& region) {
    if (region.shape == image.info.shape) {
        return image;
    }
    Step step = copy_step(planner, image);
    step.output = {.shape = region.shape, .type = image.info.type, .spacing = image.info.spacing};
    step.needs = [offset = region.origin](std::size_t, Region window) {
        window.origin = window.origin + offset;
        return window;
    };
    if (step.on_device) {
        step.on_device = [copy = step.on_device](const device::Launcher& launcher, Tiles inputs,
                                                 const device::Tile& output) {
            device::Tile moved = inputs.front();
            moved.window.origin = output.window.origin;
            copy(launcher, {&moved, 1}, output);
        };
    }
    return planner.add(std::move(step));
}

/// The same, but with all that the image has along one axis.
const Node& column_of(Planner& planner, const Node& image, Region region, Axis axis) {
    region.origin[axis] = 0;
    region.shape[axis] = image.info.shape[axis];
    return region_of(planner, image, region);
}

/// The same tallies, for volumes that are `t` frames and `c` channels further on.
Tallies renumbered(const Tallies& tallies, const Fold& fold, Index t, Index c) {
    Tallies moved;
    for (const auto& [volume, tally] : tallies) {
        moved[{volume.first + (fold.pools_frames ? 0 : t), volume.second + c}] = tally;
    }
    return moved;
}

class NewImage final : public Sink {
public:
    void open(const ImageInfo& info) override { image = Image::uninitialized(info); }

    void write(const Position& origin, const ConstImageView& pixels) override {
        copy(pixels, image.view().crop({origin, pixels.shape()}));
    }

    void commit() override {}

    Image image;
};

} // namespace

Task::Task(Context context, Operation operation, std::vector<ImageInfo> inputs, const Room& room,
           std::size_t stage, Findings findings)
    : context_(std::move(context)), operation_(std::move(operation)), inputs_(std::move(inputs)),
      room_(room), stage_(stage), findings_(std::move(findings)),
      plan_(plan_for(Access::runtime(context_).target(), findings_)) {}

std::map<std::size_t, ImageInfo> Task::sources() const {
    const std::vector<const Node*> nodes = stage_nodes(plan_);
    std::map<std::size_t, ImageInfo> infos;
    for (const std::size_t number : sources_of(plan_, stage_)) {
        infos.emplace(number, nodes[number]->info);
    }
    return infos;
}

Image Task::compute(const Region& region, const Sources& sources, const RunOptions& options) const {
    const auto build = [&](Planner& part, const Planner& whole, Nodes nodes) -> const Node& {
        const Step step = graft_stage(part, whole, stage_, nodes);
        if (step_in(whole).loop) {
            return repeat(part, step, region);
        }
        const auto& slabs = step_in(whole).slabs;
        return slabs ? column_of(part, part.add(step), region, slabs->axis)
                     : region_of(part, part.add(step), region);
    };
    return run(build, sources, options);
}

ImageInfo Task::states(Index count) const {
    const Step& step = step_in(plan_);
    const std::vector<ImageInfo> infos = infos_of(step.inputs);
    const auto first_slab = [&](Planner& planner, Nodes inputs) -> const Node& {
        return step.slabs->gather(planner, inputs, 0, 1, nullptr);
    };
    const ImageInfo state =
        plan(make_operation(infos.size(), first_slab), plan_.target(), infos).nodes().back().info;
    ImageInfo joined{.shape = state.shape, .type = state.type, .spacing = state.spacing};
    joined.shape[step.slabs->axis] *= count;
    return joined;
}

Image Task::gather(const Region& region, const Sources& sources, const RunOptions& options) const {
    const auto build = [&](Planner& part, const Planner& whole, Nodes nodes) -> const Node& {
        const Slabs& slabs = *step_in(whole).slabs;
        const Node& state =
            slabs.gather(part, graft_stage(part, whole, stage_, nodes).inputs,
                         region.origin[slabs.axis], region.shape[slabs.axis], nullptr);
        return column_of(part, state, region, slabs.axis);
    };
    return run(build, sources, options);
}

Image Task::merge(const Region& region, Source& states, const RunOptions& options) const {
    const auto build = [&](Planner& part, const Planner& whole, Nodes nodes) -> const Node& {
        const Slabs& slabs = *step_in(whole).slabs;
        return column_of(part, slabs.merge(part, *nodes.front()), region, slabs.axis);
    };
    return run(build, {states}, options);
}

Image Task::finish(const Region& region, Source& state, const RunOptions& options) const {
    const auto build = [&](Planner& part, const Planner& whole, Nodes nodes) -> const Node& {
        const Slabs& slabs = *step_in(whole).slabs;
        return column_of(part, slabs.finish(part, *nodes.front()), region, slabs.axis);
    };
    return run(build, {state}, options);
}

Tallies Task::tally(const Region& region, const Sources& sources, const RunOptions& options) const {
    Tallies totals;
    const auto build = [&](Planner& part, Nodes nodes) {
        const Planner whole = plan_beside(part);
        Fold fold = step_in(whole).finding->fold();
        fold.inputs = graft_stage(part, whole, stage_, nodes).inputs;
        fold.within = region;
        fold.conclude = nullptr;
        fold.remark = nullptr;
        part.tabulate([&, finding = part.fold(std::move(fold))] {
            totals = finding->results();
            return Table();
        });
    };
    static_cast<void>(context_.measure(make_measurement(sources.size(), build),
                                       std::vector<AnyImage>(sources.begin(), sources.end()),
                                       options));
    return totals;
}

Tallies Task::add(std::vector<Tallies> parts) const {
    const Fold& fold = step_in(plan_).finding->fold();
    Tallies totals;
    for (Tallies& part : parts) {
        // This takes the volumes that are new, and leaves the others.
        totals.merge(part);
        for (const auto& [volume, tally] : part) {
            fold.merge(totals[volume], tally);
        }
    }
    return totals;
}

Tallies Task::conclude(Tallies totals) const {
    const Fold& fold = step_in(plan_).finding->fold();
    if (fold.conclude) {
        for (auto& [volume, total] : totals) {
            total = fold.conclude(std::move(total), {.t = volume.first, .c = volume.second});
        }
    }
    pass_remark_on(fold, totals,
                   [&](const std::string& words) { Access::runtime(context_).remark(words); });
    return totals;
}

Table Task::table() const {
    return plan_.table()();
}

Planner Task::plan_for(Target target, const Findings& findings) const {
    target.room = room_;
    Planner whole = plan(operation_, target, inputs_);
    const std::vector<const Node*> nodes = stage_nodes(whole);
    for (const auto& [fold, results] : findings) {
        whole.step_of(*nodes.at(fold)).finding->preset(results);
    }
    return whole;
}

Planner Task::plan_beside(Planner& part) const {
    Planner whole = plan_for(part.target(), findings_);
    static_cast<void>(part.real(whole.wants_double()));
    for (const std::string& words : whole.notices()) {
        part.notice(words);
    }
    return whole;
}

const Step& Task::step_in(const Planner& whole) const {
    return whole.step_of(*stage_nodes(whole).at(stage_));
}

const Node& Task::repeat(Planner& part, const Step& step, const Region& region) const {
    std::vector<const Node*> images;
    for (const Node* input : step.inputs) {
        images.push_back(
            &region_of(part, *input, volumes_for(region, step.output.shape, input->info.shape)));
    }
    // The rounds number these volumes from 0, and so must the findings that they read.
    const std::vector<const Node*> nodes = stage_nodes(plan_);
    Findings findings;
    for (const auto& [fold, results] : findings_) {
        findings[fold] = renumbered(results, plan_.step_of(*nodes[fold]).finding->fold(),
                                    -region.origin.t, -region.origin.c);
    }
    return part.repeat(*step_in(plan_for(part.target(), findings)).loop, images);
}

Image Task::run(const Build& build, const Sources& sources, const RunOptions& options) const {
    const auto plan_part = [&](Planner& part, Nodes nodes) -> const Node& {
        return build(part, plan_beside(part), nodes);
    };
    NewImage sink;
    context_.run(make_operation(sources.size(), plan_part), sources, sink, options);
    return std::move(sink.image);
}

} // namespace climg::engine
