#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace climg::reference {

/// Union-find, in which the lowest member of a set stands for it.
template <class Id> class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) {
        std::iota(parents_.begin(), parents_.end(), Id{0});
    }

    [[nodiscard]] std::size_t size() const { return parents_.size(); }

    /// A new set of one.
    Id add() { return parents_.emplace_back(static_cast<Id>(parents_.size())); }

    Id find(Id id) {
        while (parents_[id] != id) {
            id = parents_[id] = parents_[parents_[id]];
        }
        return id;
    }

    Id unite(Id a, Id b) {
        a = find(a);
        b = find(b);
        return parents_[std::max(a, b)] = std::min(a, b);
    }

private:
    std::vector<Id> parents_;
};

} // namespace climg::reference
