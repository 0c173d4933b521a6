#include "engine/recipe.hpp"

#include <climg/branch.hpp>

#include <map>

namespace climg {

/// What a Branch holds: an input of the pipeline, or an operation on other branches.
struct engine::Fork {
    std::size_t arity = 0; ///< Of the pipeline that ends here. An input's index is one less.
    std::optional<Operation> operation = {};
    std::vector<Branch> inputs = {};

    static const Fork& of(const Branch& branch) { return *branch.fork_; }
    static Branch wrap(Fork fork) { return Branch(std::make_shared<const Fork>(std::move(fork))); }

    const Node& plan(Planner& planner, Nodes images,
                     std::map<const Fork*, const Node*>& planned) const {
        if (!operation) {
            return *images[arity - 1];
        }
        const Node*& result = planned[this];
        if (result == nullptr) {
            std::vector<const Node*> nodes;
            nodes.reserve(inputs.size());
            for (const Branch& input : inputs) {
                nodes.push_back(&of(input).plan(planner, images, planned));
            }
            result = &Recipe::of(*operation).plan(planner, nodes);
        }
        return *result;
    }

    [[nodiscard]] bool gives_table() const { return operation && operation->gives_table(); }
};

using engine::Fork;

Branch::Branch(std::shared_ptr<const Fork> fork) : fork_(std::move(fork)) {}

Branch Branch::input(std::size_t index) {
    constexpr std::size_t most_inputs = 1 << 20;
    if (index >= most_inputs) {
        throw InvalidArgument(text("there is no input number ", index));
    }
    return Fork::wrap({.arity = index + 1});
}

Branch::operator Operation() const {
    const auto plan = [fork = fork_](engine::Planner& planner,
                                     engine::Nodes images) -> const engine::Node& {
        std::map<const Fork*, const engine::Node*> planned;
        return fork->plan(planner, images, planned);
    };
    return engine::Recipe::wrap({fork_->arity, plan, fork_->gives_table()});
}

Branch combine(const Operation& operation, const std::vector<Branch>& inputs) {
    engine::Recipe::of(operation).check_arity(inputs.size());
    Fork fork{.operation = operation, .inputs = inputs};
    for (const Branch& input : inputs) {
        if (Fork::of(input).gives_table()) {
            engine::refuse_table_as_input();
        }
        fork.arity = std::max(fork.arity, Fork::of(input).arity);
    }
    return Fork::wrap(std::move(fork));
}

Branch operator|(const Branch& input, const Operation& operation) {
    return combine(operation, {input});
}

} // namespace climg
