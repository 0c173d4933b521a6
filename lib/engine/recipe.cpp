#include "engine/recipe.hpp"

#include "core/axes.hpp"
#include "core/pixel.hpp"
#include "engine/endings.hpp"

namespace climg {
namespace engine {

std::vector<ImageInfo> infos_of(Nodes nodes) {
    std::vector<ImageInfo> infos;
    for (const Node* node : nodes) {
        infos.push_back(node->info);
    }
    return infos;
}

Copier::Copier(const device::Tuning& tuning, PixelType type)
    : program("common/copy.cl", tuning.group, tuning.lanes) {
    block = {1, 8, Index{tuning.group} * tuning.lanes};
    program.define("PIXEL", bits_of(type)).define("ROWS", block[1]);
}

Step copy_step(const Planner& planner, const Node& input) {
    Step step{.inputs = {&input}, .output = input.info};
    const device::Tuning* tuning = planner.tuning();
    if (tuning == nullptr) {
        step.on_host = [](InputWindows inputs, const OutputWindow& output) {
            copy(inputs.front().pixels, output.pixels);
        };
        return step;
    }
    step.on_device = [copier = Copier(*tuning, planner.stored(input.info.type))](
                         const device::Launcher& launch, Tiles inputs, const device::Tile& output) {
        launch(copier.program, "copy", cover(output, copier.block, 4), {inputs.front(), output});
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

std::shared_ptr<const Finding> Planner::fold(Fold fold) {
    const std::vector<const Node*> inputs = fold.inputs;
    const auto finding = std::make_shared<Finding>(std::move(fold));
    Step step = fold_step(finding->fold(), inputs, [finding](const Region& part, Tally tally) {
        finding->add(part, std::move(tally));
    });
    step.finding = finding;
    add(std::move(step));
    return finding;
}

const Node& Planner::keep(const Node& image) {
    if (image.id >= input_count()) {
        steps_[image.id - input_count()].kept = true;
    }
    return image;
}

const Node& Planner::repeat(Loop loop, Nodes images) {
    // A trial round brings up whatever is wrong with it, or worth a notice, before any work starts.
    const std::vector<ImageInfo> infos = infos_of(images);
    const Planner round = plan(make_operation(infos.size(), loop.round), target_, infos);
    wants_double_ = wants_double_ || round.wants_double_;
    notices_.insert(notices_.end(), round.notices_.begin(), round.notices_.end());

    for (const Node* image : images) {
        keep(*image);
    }
    Step step{.inputs = {images.begin(), images.end()}, .output = infos.front()};
    step.needs = [infos](std::size_t input, const Region&) {
        return Region{.shape = infos[input].shape};
    };
    step.loop = std::make_shared<const Loop>(std::move(loop));
    return add(std::move(step));
}

void Planner::absorb_endings() {
    if (tuning() != nullptr && tuning()->specialised) {
        engine::absorb_endings(steps_, input_count());
    }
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

Operation make_measurement(std::size_t arity, std::function<void(Planner&, Nodes inputs)> plan) {
    const auto whole = [plan = std::move(plan)](Planner& planner, Nodes inputs) -> const Node& {
        plan(planner, inputs);
        return planner.nodes().back();
    };
    return Recipe::wrap({arity, whole, true});
}

void Recipe::check_arity(std::size_t images) const {
    if (images > arity_ || images + optional_ < arity_) {
        throw InvalidArgument(text("got ", images, " images; the operation takes ",
                                   optional_ > 0 ? text(arity_ - optional_, " to ") : "", arity_));
    }
}

Operation with_arity(const Operation& operation, std::size_t arity, std::size_t optional) {
    const auto plan = [operation](Planner& planner, Nodes inputs) -> const Node& {
        return Recipe::of(operation).plan(planner, inputs);
    };
    return Recipe::wrap({arity, plan, operation.gives_table(), optional});
}

const Node& apply(Planner& planner, const Operation& operation,
                  std::initializer_list<const Node*> inputs) {
    return Recipe::of(operation).plan(planner, {inputs.begin(), inputs.size()});
}

void refuse_table_as_input() {
    throw InvalidArgument("an operation that gives a table can only be the last of a pipeline");
}

Planner plan(const Operation& operation, const Target& target, std::span<const ImageInfo> inputs) {
    const Recipe& recipe = Recipe::of(operation);
    recipe.check_arity(inputs.size());
    Planner planner(target, inputs);
    std::vector<const Node*> nodes;
    for (const Node& node : planner.nodes()) {
        nodes.push_back(&node);
    }
    const Node& result = recipe.plan(planner, nodes);
    if (!recipe.gives_table() && (planner.steps().empty() || &result != &planner.nodes().back() ||
                                  planner.steps().back().loop)) {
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

bool Operation::gives_table() const {
    return recipe_->gives_table();
}

ImageInfo Operation::output(const ImageInfo& input) const {
    return output(std::vector{input});
}

ImageInfo Operation::output(const std::vector<ImageInfo>& inputs) const {
    if (gives_table()) {
        throw InvalidArgument("the operation gives a table, not an image");
    }
    return engine::plan(*this, {}, inputs).nodes().back().info;
}

Operation operator|(const Operation& first, const Operation& second) {
    if (first.gives_table()) {
        engine::refuse_table_as_input();
    }
    const std::size_t arity = first.arity() + second.arity() - 1;
    // Only the last images of the whole pipeline can be left out.
    const std::size_t optional = engine::Recipe::of(second.arity() > 1 ? second : first).optional();
    const auto plan = [=](engine::Planner& planner, engine::Nodes inputs) -> const engine::Node& {
        const std::size_t taken = std::min(first.arity(), inputs.size());
        std::vector rest{&engine::Recipe::of(first).plan(planner, inputs.first(taken))};
        rest.insert(rest.end(), inputs.begin() + static_cast<std::ptrdiff_t>(taken), inputs.end());
        return engine::Recipe::of(second).plan(planner, rest);
    };
    return engine::Recipe::wrap({arity, plan, second.gives_table(), optional});
}

} // namespace climg
