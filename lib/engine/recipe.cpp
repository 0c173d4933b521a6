#include "engine/recipe.hpp"

#include "core/axes.hpp"

namespace climg {
namespace engine {

Step copy_step(const Planner& planner, const Node& input) {
    Step step{.inputs = {&input}, .output = input.info};
    const device::Tuning* tuning = planner.tuning();
    if (tuning == nullptr) {
        step.on_host = [](InputWindows inputs, const OutputWindow& output) {
            copy(inputs.front().pixels, output.pixels);
        };
        return step;
    }
    constexpr Index rows = 8;
    const std::size_t bytes = size_of(planner.stored(input.info.type));
    device::Program program("common/copy.cl", tuning->group, tuning->lanes);
    program
        .define("PIXEL", bytes == 1   ? "uchar"
                         : bytes == 2 ? "ushort"
                         : bytes == 4 ? "uint"
                                      : "ulong")
        .define("ROWS", rows);
    const Zyx<Index> block{1, rows, Index{tuning->group} * tuning->lanes};
    step.on_device = [program, block](const device::Launcher& launch, Tiles inputs,
                                      const device::Tile& output) {
        launch(program, "copy", cover(output, block, 4), {inputs.front(), output});
    };
    return step;
}

Planner::Planner(const Target& target, std::span<const ImageInfo> inputs) : target_(target) {
    for (const ImageInfo& input : inputs) {
        validate(input.spacing);
        add_node(input);
    }
}

PixelType Planner::real(bool wants_double) {
    wants_double_ = wants_double_ || wants_double;
    return stored(wants_double ? PixelType::float64 : PixelType::float32);
}

const Node& Planner::add(Step step) {
    const Node& node = add_node(step.output);
    steps_.push_back(std::move(step));
    return node;
}

const Node& Planner::add_node(const ImageInfo& info) {
    static_cast<void>(info.bytes()); // Checks the shape and the type.
    wants_double_ = wants_double_ || info.type == PixelType::float64;
    return nodes_.emplace_back(Node{.id = nodes_.size(), .info = info});
}

Operation Recipe::wrap(Recipe recipe) {
    return Operation(std::make_shared<const Recipe>(std::move(recipe)));
}

Operation make_operation(std::size_t arity, Recipe::Plan plan) {
    return Recipe::wrap({arity, std::move(plan)});
}

Planner plan(const Operation& operation, const Target& target, std::span<const ImageInfo> inputs) {
    const Recipe& recipe = Recipe::of(operation);
    if (inputs.size() != recipe.arity()) {
        throw InvalidArgument(
            text("got ", inputs.size(), " images; the operation takes ", recipe.arity()));
    }
    Planner planner(target, inputs);
    std::vector<const Node*> nodes;
    for (const Node& node : planner.nodes()) {
        nodes.push_back(&node);
    }
    const Node& result = recipe.plan(planner, nodes);
    if (planner.steps().empty() || &result != &planner.nodes().back()) {
        planner.add(copy_step(planner, result));
    }
    return planner;
}

} // namespace engine

Operation::Operation()
    : Operation(engine::make_operation(
          1, [](engine::Planner&, engine::Nodes inputs) -> const engine::Node& {
              return *inputs.front();
          })) {}

Operation::Operation(std::shared_ptr<const engine::Recipe> recipe) : recipe_(std::move(recipe)) {}

std::size_t Operation::arity() const {
    return recipe_->arity();
}

ImageInfo Operation::output(const ImageInfo& input) const {
    return engine::plan(*this, {}, {&input, 1}).nodes().back().info;
}

ImageInfo Operation::output(const std::vector<ImageInfo>& inputs) const {
    return engine::plan(*this, {}, inputs).nodes().back().info;
}

Operation operator|(const Operation& first, const Operation& second) {
    const std::size_t taken = first.arity();
    return engine::make_operation(
        taken + second.arity() - 1,
        [=](engine::Planner& planner, engine::Nodes inputs) -> const engine::Node& {
            std::vector rest{&engine::Recipe::of(first).plan(planner, inputs.first(taken))};
            rest.insert(rest.end(), inputs.begin() + static_cast<std::ptrdiff_t>(taken),
                        inputs.end());
            return engine::Recipe::of(second).plan(planner, rest);
        });
}

} // namespace climg
