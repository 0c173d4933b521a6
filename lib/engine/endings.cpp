#include "engine/endings.hpp"

#include <algorithm>
#include <map>

namespace climg::engine {
namespace {

/// A step that takes an ending, and the one that it has so far.
struct Chain {
    const Step* first = nullptr;
    device::Ending ending = {};
};

/// The step that does all of a chain, of which `last` is the end.
Step joined(const Chain& chain, const Step& last) {
    Step step = *chain.first;
    step.output = last.output;
    step.kept = last.kept;
    step.programs = {chain.ending.added_to(step.programs.front())};
    step.tailored = true;
    step.on_device = [run = chain.first->on_device, program = step.programs.front(),
                      numbers = chain.ending.numbers()](const device::Launcher& launcher,
                                                        Tiles inputs, const device::Tile& output) {
        run(launcher.ending_with(program, numbers), inputs, output);
    };
    return step;
}

} // namespace

void absorb_endings(std::span<Step> steps, std::size_t input_count) {
    const auto readings = [&](const Node* node) {
        std::ptrdiff_t count = 0;
        for (const Step& step : steps) {
            count += std::count(step.inputs.begin(), step.inputs.end(), node);
        }
        return count;
    };
    std::map<std::size_t, Chain> chains; // By the number of their last step.
    for (std::size_t number = 0; number < steps.size(); ++number) {
        const Step& step = steps[number];
        if (!step.as_ending || step.inputs.front()->id < input_count) {
            continue;
        }
        const std::size_t before = step.inputs.front()->id - input_count;
        const auto earlier = chains.find(before);
        Chain chain = earlier != chains.end() ? earlier->second : Chain{&steps[before]};
        if (chain.first->takes_ending && !steps[before].kept &&
            readings(step.inputs.front()) == 1 && chain.ending.try_append(*step.as_ending)) {
            chains.erase(before);
            chains.emplace(number, std::move(chain));
            steps[before].tailored = false;
        }
    }
    for (const auto& [number, chain] : chains) {
        steps[number] = joined(chain, steps[number]);
    }
}

} // namespace climg::engine
