#pragma once

#include "engine/recipe.hpp"

#include <memory>

namespace climg::engine {

/// The last few plans of a context. A program that runs one operation on frame after frame then
/// plans it only once, which on a small image takes as long as the kernels do.
class RecentPlans {
public:
    /// All that a plan of one context depends on.
    struct Request {
        const Operation& operation;
        std::span<const ImageInfo> inputs;
        const device::Tuning* tuning;
    };

    /// Null if there is none.
    [[nodiscard]] std::shared_ptr<const Planner> find(const Request& request) const;

    /// Ignores a plan that has folds, since their findings belong to one run, and one that
    /// depends on the memory that is free.
    void add(const Request& request, std::shared_ptr<const Planner> plan);

private:
    struct Entry {
        Operation operation;
        std::vector<ImageInfo> inputs;
        std::shared_ptr<const Planner> plan;
    };

    std::deque<Entry> entries_;
};

} // namespace climg::engine
