#include "engine/schedule.hpp"

#include "engine/parts.hpp"
#include "engine/reach.hpp"
#include "engine/windows.hpp"

#include <algorithm>

namespace climg::engine {
namespace {

using Kind = Schedule::Stage::Kind;

bool is_stage(const Planner& plan, const Node& node) {
    if (node.id < plan.input_count()) {
        return true;
    }
    const Step& step = plan.step_of(node);
    return step.kept || step.finding || step.loop || step.slabs ||
           (&node == &plan.nodes().back() && !plan.table());
}

Schedule::Stage describe_stage(const Planner& plan, std::size_t number) {
    const Node& node = *stage_nodes(plan)[number];
    Schedule::Stage stage{.info = node.info, .domain = node.info.shape};
    if (node.id < plan.input_count()) {
        return stage;
    }
    const Step& step = plan.step_of(node);
    stage.sources = sources_of(plan, number);
    if (step.finding) {
        stage.kind = Kind::fold;
        stage.pools_frames = step.finding->fold().pools_frames;
    } else if (step.slabs) {
        stage.kind = Kind::slabs;
        stage.axis = step.slabs->axis;
        stage.domain[stage.axis] = step.inputs.front()->info.shape[stage.axis];
    } else {
        stage.kind = step.loop ? Kind::loop : Kind::image;
    }
    return stage;
}

/// A step over a stage's domain that needs what a task on that region does. `step` is the stage's.
Step probe_step(const Schedule::Stage& stage, const Step& step) {
    const auto needs = [stage, step](std::size_t input, const Region& region) {
        if (stage.kind == Kind::loop) {
            return volumes_for(region, stage.domain, step.inputs[input]->info.shape);
        }
        if (stage.kind != Kind::slabs) {
            return needed(step, input, region);
        }
        Region output = region;
        output.origin[stage.axis] = 0;
        output.shape[stage.axis] = step.output.shape[stage.axis];
        Region window = needed(step, input, output);
        window.origin[stage.axis] = region.origin[stage.axis];
        window.shape[stage.axis] = region.shape[stage.axis];
        return window;
    };
    return {.inputs = step.inputs, .output = {.shape = stage.domain}, .needs = needs};
}

/// An empty plan whose inputs are like these nodes, and those inputs.
std::pair<Planner, std::vector<const Node*>> plan_on(const Target& target, Nodes nodes) {
    Planner planner(target, infos_of(nodes));
    std::vector<const Node*> inputs;
    for (const Node& input : planner.nodes()) {
        inputs.push_back(&input);
    }
    return {std::move(planner), std::move(inputs)};
}

Planner probe_sources(const Planner& plan, std::size_t number, const Schedule::Stage& stage) {
    const std::vector<const Node*> nodes = stage_nodes(plan);
    std::vector<const Node*> sources;
    for (const std::size_t source : stage.sources) {
        sources.push_back(nodes[source]);
    }
    auto [probe, inputs] = plan_on(plan.target(), sources);
    probe.add(probe_step(stage, graft_stage(probe, plan, number, inputs)));
    return std::move(probe);
}

Step graft_inputs(Planner& into, const Planner& plan, Step step, Counterparts& counterparts) {
    for (const Node*& input : step.inputs) {
        input = &graft(into, plan, *input, counterparts);
    }
    return step;
}

std::optional<Region> unless_empty(const std::optional<Region>& window) {
    return window && window->shape.pixels() > 0 ? window : std::nullopt;
}

} // namespace

std::vector<const Node*> stage_nodes(const Planner& plan) {
    std::vector<const Node*> nodes;
    for (const Node& node : plan.nodes()) {
        if (is_stage(plan, node)) {
            nodes.push_back(&node);
        }
    }
    return nodes;
}

std::vector<std::size_t> sources_of(const Planner& plan, std::size_t stage) {
    const std::vector<const Node*> nodes = stage_nodes(plan);
    std::vector<std::size_t> numbers;
    for (const Node* leaf : leaves_of(plan, plan.step_of(*nodes.at(stage)).inputs,
                                      [&](const Node& node) { return is_stage(plan, node); })) {
        const auto found = std::find(nodes.begin(), nodes.end(), leaf);
        numbers.push_back(static_cast<std::size_t>(found - nodes.begin()));
    }
    return numbers;
}

Step graft_stage(Planner& into, const Planner& plan, std::size_t stage, Nodes sources) {
    const std::vector<const Node*> nodes = stage_nodes(plan);
    const std::vector<std::size_t> numbers = sources_of(plan, stage);
    Counterparts counterparts(plan.nodes().size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        counterparts[nodes[numbers[i]]->id] = sources[i];
    }
    Step step = graft_inputs(into, plan, plan.step_of(*nodes[stage]), counterparts);
    step.kept = false;
    step.slabs = nullptr;
    step.finding = nullptr;
    step.loop = nullptr;
    return step;
}

Region volumes_for(const Region& region, const Shape& result, const Shape& input) {
    Region window{.shape = input};
    for (const Axis axis : {Axis::t, Axis::c}) {
        if (input[axis] == result[axis]) {
            window.origin[axis] = region.origin[axis];
            window.shape[axis] = region.shape[axis];
        }
    }
    return window;
}

Schedule::Schedule(const Operation& operation, std::span<const ImageInfo> inputs,
                   const Room& room) {
    // A tuning changes no window, and without doubles no filter is longer.
    static const device::Tuning any = device::tunings_for({.local_memory = 32768}).back();
    const Planner on_device = plan(operation, {.tuning = &any, .room = room}, inputs);
    const Planner on_host = plan(operation, {.room = room}, inputs);
    const std::vector<const Node*> nodes = stage_nodes(on_host);
    for (std::size_t number = 0; number < nodes.size(); ++number) {
        const Stage& stage = stages_.emplace_back(describe_stage(on_device, number));
        if (stage.kind == Kind::input) {
            continue;
        }
        auto [lineage, counterparts] = plan_on({}, std::span(nodes).first(inputs.size()));
        counterparts.resize(on_host.nodes().size());
        lineage.add(probe_step(
            stage, graft_inputs(lineage, on_host, on_host.step_of(*nodes[number]), counterparts)));
        Probes probes{probe_sources(on_device, number, stage),
                      probe_sources(on_host, number, stage), std::move(lineage)};
        for (std::size_t fold = 0; fold < number; ++fold) {
            if (stages_[fold].kind == Kind::fold) {
                const Node* input = counterparts[on_host.step_of(*nodes[fold]).inputs.front()->id];
                probes.folds[fold] = input != nullptr ? std::optional(input->id) : std::nullopt;
            }
        }
        probes_.emplace(number, std::move(probes));
    }
}

std::map<std::size_t, Region> Schedule::windows(std::size_t stage, const Region& region) const {
    const std::vector<std::size_t>& sources = stages_.at(stage).sources;
    const Probes& probes = probes_.at(stage);
    std::map<std::size_t, Region> found;
    for (const Planner* probe : {&probes.on_device, &probes.on_host}) {
        const Windows windows = windows_for(*probe, region);
        for (std::size_t i = 0; i < sources.size(); ++i) {
            if (const std::optional<Region> window = unless_empty(windows[i])) {
                Region& both = found.try_emplace(sources[i], *window).first->second;
                both = hull(both, *window, stages_[sources[i]].info.shape);
            }
        }
    }
    return found;
}

std::map<std::size_t, Region> Schedule::findings(std::size_t stage, const Region& region) const {
    const Probes& probes = probes_.at(stage);
    if (probes.folds.empty()) {
        return {};
    }
    const Windows windows = windows_for(probes.lineage, region);
    std::map<std::size_t, Region> found;
    for (const auto& [fold, input] : probes.folds) {
        Region& volumes = found[fold] = {.shape = stages_[fold].domain};
        if (const auto window = input ? unless_empty(windows[*input]) : std::nullopt) {
            volumes = volumes_for(*window, volumes.shape, volumes.shape);
        }
    }
    return found;
}

} // namespace climg::engine
