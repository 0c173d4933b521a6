#pragma once

#include "core/window.hpp"
#include "device/launch.hpp"

#include <climg/context.hpp>
#include <climg/operation.hpp>

#include <deque>
#include <functional>
#include <span>
#include <vector>

// The contract between operations and the engine. An operation is a function that checks its
// parameters and adds steps to a plan. The engine does the rest: tiles, memory, transfers, faults.

namespace climg::engine {

/// An image in a plan: an input, or the output of a step.
struct Node {
    std::size_t id = 0;
    ImageInfo info = {};
};

using Tiles = std::span<const device::Tile>;
using InputWindows = std::span<const InputWindow>;

/// One pass over an image. It must give the same pixels whichever region it is asked for.
struct Step {
    std::vector<const Node*> inputs = {};
    ImageInfo output = {};

    /// The window of an input that a region of the output needs; see engine/reach.hpp. If unset,
    /// the same region, or index 0 along the axes where the input has length 1. A step sees a
    /// window that wraps only if it asks for one. One over a whole image asks for all of it.
    std::function<Region(std::size_t input, const Region& output)> needs = {};

    /// Enqueues the kernels. Needed where Planner::tuning() is not null.
    std::function<void(const device::Launcher&, Tiles inputs, const device::Tile& output)>
        on_device = {};

    /// The CPU path. Needed where Planner::tuning() is null.
    std::function<void(InputWindows inputs, const OutputWindow& output)> on_host = {};

    /// The bytes that on_host allocates, given the shapes of its first input and its output.
    std::function<std::size_t(const Shape& input, const Shape& output)> scratch = {};
};

/// What a plan is made for.
struct Target {
    const device::Tuning* tuning = nullptr; ///< Null for the CPU path.
    bool doubles = true;                    ///< Whether work may be done in double.

    /// The type that pixels have in tiles: float32 stands in for float64 without doubles.
    [[nodiscard]] PixelType stored(PixelType type) const {
        return type == PixelType::float64 && !doubles ? PixelType::float32 : type;
    }
};

/// A plan in the making. Planning touches neither pixels nor a device, and is done for every call.
class Planner {
public:
    Planner(const Target& target, std::span<const ImageInfo> inputs);

    [[nodiscard]] const Target& target() const { return target_; }
    [[nodiscard]] const device::Tuning* tuning() const { return target_.tuning; }
    [[nodiscard]] PixelType stored(PixelType type) const { return target_.stored(type); }

    /// The type to compute in: float32, or float64 if that is wanted and to be had.
    [[nodiscard]] PixelType real(bool wants_double);

    /// Throws InvalidArgument if the output's shape is beyond the limits.
    const Node& add(Step step);

    /// Tells the user, when the plan is run, that the result may not be what they meant.
    void notice(std::string words) { notices_.push_back(std::move(words)); }
    [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

    /// The inputs, and then the output of each step in turn.
    [[nodiscard]] const std::deque<Node>& nodes() const { return nodes_; }
    [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
    [[nodiscard]] std::size_t input_count() const { return nodes_.size() - steps_.size(); }

    /// Whether anything in the plan calls for doubles.
    [[nodiscard]] bool wants_double() const { return wants_double_; }

private:
    const Node& add_node(const ImageInfo& info);

    Target target_;
    std::deque<Node> nodes_;
    std::vector<Step> steps_;
    std::vector<std::string> notices_;
    bool wants_double_ = false;
};

/// The step whose output is its input.
Step copy_step(const Planner& planner, const Node& input);

using Nodes = std::span<const Node* const>;

/// What an Operation holds.
class Recipe {
public:
    /// Adds the steps, and returns the node of the result. Throws InvalidArgument.
    using Plan = std::function<const Node&(Planner&, Nodes inputs)>;

    Recipe(std::size_t arity, Plan plan) : arity_(arity), plan_(std::move(plan)) {}

    static const Recipe& of(const Operation& operation) { return *operation.recipe_; }
    static Operation wrap(Recipe recipe);

    [[nodiscard]] std::size_t arity() const { return arity_; }
    const Node& plan(Planner& planner, Nodes inputs) const { return plan_(planner, inputs); }

private:
    std::size_t arity_;
    Plan plan_;
};

/// An operation on `arity` images.
Operation make_operation(std::size_t arity, Recipe::Plan plan);

/// An operation on one image, from its parameters and the function that plans it.
template <class Parameters>
Operation make_operation(Parameters parameters,
                         const Node& (*plan)(Planner&, const Parameters&, const Node& input)) {
    return make_operation(
        1,
        [parameters = std::move(parameters), plan](Planner& planner, Nodes inputs) -> const Node& {
            return plan(planner, parameters, *inputs.front());
        });
}

/// The whole plan of an operation. Its last node is the result, and is never an input.
Planner plan(const Operation& operation, const Target& target, std::span<const ImageInfo> inputs);

} // namespace climg::engine
