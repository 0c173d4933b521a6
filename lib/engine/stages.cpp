#include "engine/stages.hpp"

#include "engine/parts.hpp"

namespace climg::engine {
namespace {

/// The work that ends in one node.
struct Stage {
    const Node* result;
    /// The whole images that it reads.
    std::vector<const Node*> leaves;
};

bool ends_stage(const Step& step) {
    return step.kept || step.finding || step.loop;
}

bool has_stages(const Planner& plan) {
    return plan.table() || std::any_of(plan.steps().begin(), plan.steps().end(), ends_stage);
}

/// The stages that the folds and the result call for, in order. `also` says which nodes are kept
/// although the plan does not ask for that. An input among them has a stage that copies it.
std::vector<Stage> stages_of(const Planner& plan, const std::function<bool(const Node&)>& also) {
    const auto held = [&](const Node& node) {
        return also(node) || (node.id >= plan.input_count() && ends_stage(plan.step_of(node)));
    };
    std::vector<bool> needed(plan.nodes().size());
    needed.back() = !plan.table();
    std::vector<Stage> stages;
    for (auto node = plan.nodes().rbegin(); node != plan.nodes().rend(); ++node) {
        if (node->id < plan.input_count()) {
            if (needed[node->id] && also(*node)) {
                stages.push_back({&*node, {&*node}});
            }
        } else if (const Step& step = plan.step_of(*node); needed[node->id] || step.finding) {
            stages.push_back(
                {&*node, step.loop ? step.inputs : leaves_of(plan, step.inputs, held)});
            for (const Node* leaf : stages.back().leaves) {
                needed[leaf->id] = true;
            }
        }
    }
    std::reverse(stages.begin(), stages.end());
    return stages;
}

/// Null unless the stage is a loop.
const Step* loop_of(const Planner& plan, const Stage& stage) {
    const bool loops = stage.result->id >= plan.input_count() && plan.step_of(*stage.result).loop;
    return loops ? &plan.step_of(*stage.result) : nullptr;
}

/// A stage as a plan of its own, whose inputs are its leaves.
Planner plan_stage(const Planner& plan, const Stage& stage) {
    Planner part(plan.target(), infos_of(stage.leaves));
    Counterparts counterparts(plan.nodes().size());
    for (std::size_t i = 0; i < stage.leaves.size(); ++i) {
        counterparts[stage.leaves[i]->id] = &part.nodes()[i];
    }
    const Node& result = graft(part, plan, *stage.result, counterparts);
    if (part.steps().empty()) {
        part.add(copy_step(part, result));
    }
    return part;
}

/// One run through the stages of a plan.
class Walk {
public:
    Walk(const Run& run, const Planner& plan, const Job& job)
        : run_(run), plan_(plan), job_(job), images_(plan.nodes().size()),
          spare_(plan.nodes().size()) {
        for (std::size_t id = 0; id < job.inputs.size(); ++id) {
            images_[id].input = job.inputs[id];
        }
    }

    void go(const Node* cut) {
        find_room_for_what_is_read_again();
        const std::vector<Stage> stages = stages_of(
            plan_, [&](const Node& node) { return &node == cut || spare_[node.id].has_value(); });
        std::vector<const Stage*> last_reader(images_.size());
        double total = 0;
        for (const Stage& stage : stages) {
            total += weight(stage);
            for (const Node* leaf : stage.leaves) {
                last_reader[leaf->id] = &stage;
            }
        }
        double done = 0;
        for (const Stage& stage : stages) {
            const double before = std::exchange(done, done + weight(stage));
            std::vector<Kept> leaves;
            for (const Node* leaf : stage.leaves) {
                leaves.push_back(images_[leaf->id]);
            }
            for (const Node* leaf : stage.leaves) {
                if (last_reader[leaf->id] == &stage) {
                    images_[leaf->id] = {};
                }
            }
            run_stage(stage, std::move(leaves),
                      job_.progress.between(before / total, done / total));
        }
    }

private:
    /// What a fold or a loop reads is often read again. It can be computed, uploaded or decoded
    /// anew each time, so it is kept only where that is quicker, and there is room.
    void find_room_for_what_is_read_again() {
        std::vector<int> readings(images_.size());
        std::vector<bool> read_whole(images_.size());
        for (const Step& step : plan_.steps()) {
            for (const Node* input : step.inputs) {
                readings[input->id] += step.loop ? many_rounds : 1;
                read_whole[input->id] = read_whole[input->id] || step.loop ||
                                        (step.finding && !step.finding->fold().within);
            }
        }
        for (const Node& node : plan_.nodes()) {
            if (read_whole[node.id] && readings[node.id] > 1 && !is_at_hand(node)) {
                spare_[node.id] = run_.storeroom.on_device(node.info);
                if (!spare_[node.id] && readings[node.id] > 2 && has_blocks(job_.inputs)) {
                    spare_[node.id] = run_.room_to_decode_into(node.info);
                }
            }
        }
    }

    [[nodiscard]] bool is_at_hand(const Node& node) const {
        if (node.id >= plan_.input_count()) {
            return ends_stage(plan_.step_of(node));
        }
        const Input& input = job_.inputs[node.id];
        return std::holds_alternative<Placed>(input) ||
               (std::holds_alternative<ConstImageView>(input) &&
                run_.site.backend.info().shares_memory);
    }

    /// A stage's share of the progress.
    [[nodiscard]] double weight(const Stage& stage) const {
        auto pixels = static_cast<double>(stage.result->info.shape.pixels());
        for (const Node* leaf : stage.leaves) {
            pixels += static_cast<double>(leaf->info.shape.pixels());
        }
        const Step* step = loop_of(plan_, stage);
        const Index rounds = step != nullptr ? step->loop->times.value_or(many_rounds) : 1;
        return pixels * static_cast<double>(rounds);
    }

    void run_stage(const Stage& stage, std::vector<Kept> leaves, const Progress& progress) {
        const Node& node = *stage.result;
        if (const Step* step = loop_of(plan_, stage)) {
            images_[node.id] = run_.loop(plan_, *step, std::move(leaves), progress);
            return;
        }
        Job job{.inputs = inputs_of(leaves), .progress = progress, .waits = true};
        if (&node == &plan_.nodes().back()) {
            job.output = job_.output;
            job.waits = job_.waits;
            job.choose = job_.choose;
        } else if (node.id < plan_.input_count() || !plan_.step_of(node).finding) {
            std::optional<Kept> spare = std::exchange(spare_[node.id], std::nullopt);
            images_[node.id] = spare ? std::move(*spare) : run_.storeroom.anywhere(node.info);
            job.output = images_[node.id].output;
        }
        run_.stage(plan_stage(plan_, stage), std::move(job));
        if (node.id >= plan_.input_count() && plan_.step_of(node).finding) {
            const Finding& finding = *plan_.step_of(node).finding;
            pass_remark_on(finding.fold(), finding.results(), run_.site.remark);
        }
    }

    /// What a loop is taken to need if it does not say.
    static constexpr int many_rounds = 8;

    const Run& run_;
    const Planner& plan_;
    const Job& job_;
    std::vector<Kept> images_;               ///< By node, those that are whole now.
    std::vector<std::optional<Kept>> spare_; ///< Room for those that are kept only to save work.
};

/// Of the refusals of all stages with every kept image in a file, the one that asks for most.
NoTileFits worst_refusal(const Planner& plan, const Constraints& ports, NoTileFits worst) {
    for (const Stage& stage : stages_of(plan, [](const Node&) { return false; })) {
        if (const Step* step = loop_of(plan, stage)) {
            worst = worst_refusal(plan_round(plan.target(), *step, {}), ports, worst);
            continue;
        }
        const Planner part = plan_stage(plan, stage);
        Constraints constraints{.in_place = std::vector<bool>(part.nodes().size()),
                                .budget = ports.budget,
                                .reserved = ports.reserved,
                                .largest_buffer = ports.largest_buffer,
                                .row_cost = row_cost_in_files};
        constraints.in_place.back() = part.steps().back().finding != nullptr;
        for (const Node* port : stage.leaves) {
            constraints.reserved += conversion_memory(port->info, plan.stored(port->info.type));
        }
        const ImageInfo& result = stage.result->info;
        constraints.reserved += conversion_memory(result, plan.stored(result.type));
        try {
            static_cast<void>(choose_tiling(part, constraints));
        } catch (const NoTileFits& refusal) {
            worst = refusal.needed > worst.needed ? refusal : worst;
        }
    }
    return worst;
}

} // namespace

void Run::in_stages(const Planner& plan, const Job& job, const Node* cut) const {
    if (cut != nullptr || has_stages(plan)) {
        Walk(*this, plan, job).go(cut);
    } else {
        stage(plan, job);
    }
}

void run_plan(const Site& site, const Planner& plan, const Job& job, const Allowance& allowance) {
    Storeroom storeroom(site.backend, plan.target(), allowance);
    try {
        Run{site, storeroom}.in_stages(plan, job);
        return;
    } catch (const NoTileFits& refusal) {
        if (!storeroom.has_taken_memory()) {
            const Constraints ports = constraints_for(site.backend, plan, job, allowance.budget);
            throw has_stages(plan) ? worst_refusal(plan, ports, refusal) : refusal;
        }
    } catch (const DriverFault& fault) {
        if (!storeroom.has_taken_memory() || !fault.lacks_memory) {
            throw;
        }
        site.counters.add(&Statistics::retries);
    }
    site.backend.trim();
    run_plan(site, plan, job, {.budget = allowance.budget, .beyond = allowance.beyond});
}

} // namespace climg::engine
