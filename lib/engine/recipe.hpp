#pragma once

#include "engine/fold.hpp"
#include "engine/room.hpp"
#include "engine/step.hpp"

#include <climg/context.hpp>
#include <climg/operation.hpp>

#include <deque>
#include <functional>
#include <span>
#include <vector>

// The contract between operations and the engine. An operation is a function that checks its
// parameters and adds steps to a plan. The engine does the rest: tiles, memory, transfers, faults.

namespace climg::engine {

/// What a plan is made for.
struct Target {
    const device::Tuning* tuning = nullptr; ///< Null for the CPU path.
    bool doubles = true;                    ///< Whether work may be done in double.
    Room room = {};

    /// The type that pixels have in tiles: float32 stands in for float64 without doubles.
    [[nodiscard]] PixelType stored(PixelType type) const {
        return type == PixelType::float64 && !doubles ? PixelType::float32 : type;
    }
};

/// A plan in the making. Planning touches neither pixels nor a device. A plan without folds may be
/// run many times.
class Planner {
public:
    Planner(const Target& target, std::span<const ImageInfo> inputs);

    [[nodiscard]] const Target& target() const { return target_; }
    [[nodiscard]] const device::Tuning* tuning() const { return target_.tuning; }
    [[nodiscard]] PixelType stored(PixelType type) const { return target_.stored(type); }
    [[nodiscard]] Room& room() { return target_.room; }

    /// The type to compute in: float32, or float64 if that is wanted and to be had.
    [[nodiscard]] PixelType real(bool wants_double);

    /// Throws InvalidArgument if the output's shape is beyond the limits.
    const Node& add(Step step);

    /// Adds a fold, which is finished before any later step starts. Their functions can therefore
    /// hold the result, and read it when they run.
    std::shared_ptr<const Finding> fold(Fold fold);

    /// Has an image computed once and stored whole, so that no later tile computes it again.
    const Node& keep(const Node& image);

    /// The result of the last round of a loop. The first of `images` is what the first round gets.
    const Node& repeat(Loop loop, Nodes images);

    /// Makes the result a table. `write` is called once all folds are finished.
    void tabulate(std::function<Table()> write) { table_ = std::move(write); }
    /// Empty if the result is an image.
    [[nodiscard]] const std::function<Table()>& table() const { return table_; }

    /// To be called on a finished plan: see engine/endings.hpp.
    void absorb_endings();

    /// Tells the user, when the plan is run, that the result may not be what they meant.
    void notice(std::string words) { notices_.push_back(std::move(words)); }
    [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

    /// For an operation whose numbers follow from the voxel size, but which also runs without one.
    void rely_on_voxel_size() { relies_on_voxel_size_ = true; }
    [[nodiscard]] bool relies_on_voxel_size() const { return relies_on_voxel_size_; }

    /// The inputs, and then the output of each step in turn.
    [[nodiscard]] const std::deque<Node>& nodes() const { return nodes_; }
    [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
    [[nodiscard]] const Step& step_of(const Node& node) const {
        return steps_[node.id - input_count()];
    }
    [[nodiscard]] std::size_t input_count() const { return nodes_.size() - steps_.size(); }

    /// Whether anything in the plan calls for doubles.
    [[nodiscard]] bool wants_double() const { return wants_double_; }

private:
    const Node& add_node(const ImageInfo& info);

    Target target_;
    std::deque<Node> nodes_;
    std::vector<Step> steps_;
    std::vector<std::string> notices_;
    std::function<Table()> table_;
    bool wants_double_ = false;
    bool relies_on_voxel_size_ = false;
};

std::vector<ImageInfo> infos_of(Nodes nodes);

/// cl_kernels/common/copy.cl, and the block that one of its groups copies.
struct Copier {
    Copier(const device::Tuning& tuning, PixelType type);

    device::Program program;
    Zyx<Index> block{};
};

/// The step whose output is its input.
Step copy_step(const Planner& planner, const Node& input);

/// What an Operation holds.
class Recipe {
public:
    /// Adds the steps, and returns the node of the result. Throws InvalidArgument.
    using Plan = std::function<const Node&(Planner&, Nodes inputs)>;

    Recipe(std::size_t arity, Plan plan, bool gives_table = false, std::size_t optional = 0)
        : arity_(arity), optional_(optional), plan_(std::move(plan)), gives_table_(gives_table) {}

    static const Recipe& of(const Operation& operation) { return *operation.recipe_; }
    static Operation wrap(Recipe recipe);

    [[nodiscard]] std::size_t arity() const { return arity_; }
    [[nodiscard]] bool gives_table() const { return gives_table_; }
    /// How many of the last images a run may leave out.
    [[nodiscard]] std::size_t optional() const { return optional_; }
    /// Throws InvalidArgument unless it takes this many images.
    void check_arity(std::size_t images) const;
    const Node& plan(Planner& planner, Nodes inputs) const { return plan_(planner, inputs); }

private:
    std::size_t arity_;
    std::size_t optional_;
    Plan plan_;
    bool gives_table_;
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

/// An operation that gives a table. `plan` adds its folds, and calls Planner::tabulate().
Operation make_measurement(std::size_t arity, std::function<void(Planner&, Nodes inputs)> plan);

/// The same operation, of whose `arity` images a run may leave out the last `optional`.
Operation with_arity(const Operation& operation, std::size_t arity, std::size_t optional = 0);

/// Adds the steps of another operation, and returns its result.
const Node& apply(Planner& planner, const Operation& operation,
                  std::initializer_list<const Node*> inputs);

[[noreturn]] void refuse_table_as_input();

/// The whole plan of an operation. Unless it gives a table, its last node is the result, and is
/// neither an input nor a loop.
Planner plan(const Operation& operation, const Target& target, std::span<const ImageInfo> inputs);

} // namespace climg::engine
