// Neighbouring outputs have most of their inputs in common (Adams 2021). So the inputs that a run
// of outputs shares are sorted once, and those that are already too low or too high to be anyone's
// answer are dropped. Each half of the run then merges in what it alone shares, and so on down to
// single outputs.

#include "ops/rank/sorting.hpp"

#include <algorithm>
#include <compare>
#include <iterator>
#include <map>
#include <vector>

namespace climg::ops {
namespace {

/// A value in a network: an input, or the lesser or greater of two earlier ones.
struct Wire {
    enum class Kind { read, lesser, greater };

    Kind kind;
    int a; ///< For an input, its row in the patch,
    int b; ///< and its column.

    // NOLINTNEXTLINE(modernize-use-nullptr): it takes the 0 of `a <=> b < 0` for a pointer.
    friend auto operator<=>(const Wire&, const Wire&) = default;
};

/// The numbers of wires whose values rise.
using Sorted = std::vector<int>;
/// Inputs as y, z and x, in ascending order. So those that an output gains over the one above it
/// come last.
using Inputs = std::vector<Zyx<int>>;

class Network {
public:
    Network(std::span<const Zyx<std::int32_t>> cells, Index height, Index rank, Index rows)
        : plane_rows_(static_cast<int>(height + rows - 1)), rank_(rank) {
        for (const auto& [z, y, x] : cells) {
            footprint_.push_back({y, z, x});
        }
        std::sort(footprint_.begin(), footprint_.end());
        select(0, static_cast<int>(rows), {}, {}, 0);
    }

    /// Only the wires that an output depends on are written.
    [[nodiscard]] std::string source() const {
        std::string words = "#define NETWORK";
        std::vector<bool> written(wires_.size());
        for (std::size_t row = 0; row < results_.size(); ++row) {
            write(results_[row], written, words);
            append_text(words, " results[", row, "] = w", results_[row], ';');
        }
        return words + '\n';
    }

private:
    /// The same wire is never made twice, so rows that were sorted for one output serve the others.
    int wire(const Wire& wanted) {
        const auto [found, is_new] = numbers_.emplace(wanted, static_cast<int>(wires_.size()));
        if (is_new) {
            wires_.push_back(wanted);
        }
        return found->second;
    }

    void append_in_order(Sorted& list, int a, int b) {
        for (const Wire::Kind kind : {Wire::Kind::lesser, Wire::Kind::greater}) {
            list.push_back(wire({kind, std::min(a, b), std::max(a, b)}));
        }
    }

    /// Batcher's odd-even merge.
    Sorted merge(const Sorted& a, const Sorted& b) {
        if (a.empty() || b.empty()) {
            return a.empty() ? b : a;
        }
        Sorted merged;
        if (a.size() + b.size() == 2) {
            append_in_order(merged, a.front(), b.front());
            return merged;
        }
        const auto every_other = [](const Sorted& list, std::size_t first) {
            Sorted some;
            for (std::size_t i = first; i < list.size(); i += 2) {
                some.push_back(list[i]);
            }
            return some;
        };
        const Sorted evens = merge(every_other(a, 0), every_other(b, 0));
        const Sorted odds = merge(every_other(a, 1), every_other(b, 1));
        merged.push_back(evens.front());
        for (std::size_t i = 0; i < std::max(odds.size(), evens.size() - 1); ++i) {
            if (i < odds.size() && i + 1 < evens.size()) {
                append_in_order(merged, odds[i], evens[i + 1]);
            } else {
                merged.push_back(i < odds.size() ? odds[i] : evens[i + 1]);
            }
        }
        return merged;
    }

    Sorted sort(std::span<const Zyx<int>> inputs) {
        if (inputs.empty()) {
            return {};
        }
        const auto [y, z, x] = inputs.front();
        if (inputs.size() == 1) {
            return {wire({Wire::Kind::read, z * plane_rows_ + y, x})};
        }
        // Several rows are parted between rows, so that each is sorted alike wherever it is needed.
        const int last = inputs.back()[0];
        const auto middle = y == last
                                ? inputs.begin() + std::ssize(inputs) / 2
                                : std::partition_point(inputs.begin(), inputs.end(),
                                                       [sum = y + last](const Zyx<int>& input) {
                                                           return 2 * input[0] <= sum;
                                                       });
        const Sorted first = sort({inputs.begin(), middle});
        return merge(first, sort({middle, inputs.end()}));
    }

    /// What the outputs from `first` to just before `end` all read.
    [[nodiscard]] Inputs shared_by(int first, int end) const {
        Inputs shared;
        for (const auto& [y, z, x] : footprint_) {
            bool by_all = true;
            for (int further = 1; further < end - first; ++further) {
                by_all = by_all && std::binary_search(footprint_.begin(), footprint_.end(),
                                                      Zyx<int>{y - further, z, x});
            }
            if (by_all) {
                shared.push_back({y + first, z, x});
            }
        }
        return shared;
    }

    /// `kept` is what remains of the inputs `seen`, after the `dropped` least and some greatest.
    void select(int first, int end, const Inputs& seen, Sorted kept, Index dropped) {
        const Inputs shared = shared_by(first, end);
        Inputs fresh;
        std::set_difference(shared.begin(), shared.end(), seen.begin(), seen.end(),
                            std::back_inserter(fresh));
        kept = merge(kept, sort(fresh));
        const Index unseen = std::ssize(footprint_) - std::ssize(shared);
        const Index too_low = std::max<Index>(rank_ - dropped - unseen, 0);
        kept = Sorted(kept.begin() + too_low,
                      kept.begin() + std::min<Index>(rank_ - dropped + 1, std::ssize(kept)));
        if (end - first == 1) {
            results_.push_back(kept.front());
            return;
        }
        const int middle = (first + end) / 2;
        select(first, middle, shared, kept, dropped + too_low);
        select(middle, end, shared, kept, dropped + too_low);
    }

    void write(int number, std::vector<bool>& written, std::string& words) const {
        const auto place = static_cast<std::size_t>(number);
        if (written[place]) {
            return;
        }
        written[place] = true;
        const auto [kind, a, b] = wires_[place];
        if (kind == Wire::Kind::read) {
            append_text(words, " Word w", number, " = READ(", a, ", ", b, ");");
            return;
        }
        write(a, written, words);
        write(b, written, words);
        append_text(words, " Word w", number,
                    kind == Wire::Kind::lesser ? " = lesser" : " = greater", "(w", a, ", w", b,
                    ");");
    }

    int plane_rows_;
    Index rank_;
    Inputs footprint_;
    std::vector<Wire> wires_;
    std::map<Wire, int> numbers_;
    std::vector<int> results_;
};

} // namespace

std::string write_network(std::span<const Zyx<std::int32_t>> cells, Index height, Index rank,
                          Index rows) {
    return Network(cells, height, rank, rows).source();
}

} // namespace climg::ops
