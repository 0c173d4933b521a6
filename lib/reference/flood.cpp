#include "reference/flood.hpp"

#include "core/grid.hpp"
#include "core/views.hpp"
#include "reference/voxels.hpp"

#include <queue>

namespace climg::reference {
namespace {

/// Dijkstra's algorithm, with a rule's offers in place of sums.
class Flooding {
public:
    Flooding(const Flood& flood, const ConstImageView& guide, const ImageView& state)
        : rule_(flood.rule), guide_(guide), state_(state), guides_(guide.type(), flood.rises),
          states_(state.type(), flood.rises),
          neighbours_(neighbours(flood.connectivity, state.shape())) {}

    void run() {
        const Shape& shape = state_.shape();
        for_each_voxel(shape, [&](const Position& at) {
            if (is_open(at)) {
                Key best = no_offer;
                for (const Neighbour& from : neighbours_) {
                    if (holds(shape, at + from.step)) {
                        best = std::min(best, offer(at + from.step, at, from.number));
                    }
                }
                take(at, best);
            }
        });
        while (!lowered_.empty()) {
            const auto [key, index] = lowered_.top();
            lowered_.pop();
            Position at = row_position(shape, index / shape.x);
            at.x = index % shape.x;
            if (key != key_at(at)) {
                continue;
            }
            for (const Neighbour& to : neighbours_) {
                if (const Position other = at + to.step; holds(shape, other) && is_open(other)) {
                    take(other, offer(at, other, 2 * itself - to.number));
                }
            }
        }
    }

private:
    static constexpr Key no_offer = std::numeric_limits<Key>::max();

    [[nodiscard]] Key lift() const { return rule_ == FloodRule::labels ? 1 : 0; }
    [[nodiscard]] Key key_at(const Position& at) const {
        return states_.read(state_.data(at)) - lift();
    }
    [[nodiscard]] Key guide_at(const Position& at) const { return guides_.read(guide_.data(at)); }

    [[nodiscard]] bool is_open(const Position& at) const {
        const Key key = key_at(at);
        switch (rule_) {
        case FloodRule::levels: return key > guide_at(at);
        case FloodRule::labels: return key == no_offer && guide_at(at) != itself;
        default: return key > 0 && key != barred;
        }
    }

    /// `from` is the neighbour of `to` that has this number.
    [[nodiscard]] Key offer(const Position& from, const Position& to, int number) const {
        switch (rule_) {
        case FloodRule::levels: return std::max(key_at(from), guide_at(to));
        case FloodRule::labels: return guide_at(to) == Key(number) ? key_at(from) : no_offer;
        default:
            return guide_at(from) != guide_at(to)
                       ? no_offer
                       : key_at(from) + (rule_ == FloodRule::steps ? 1 : 0);
        }
    }

    void take(const Position& at, Key offered) {
        if (offered < key_at(at)) {
            states_.write(state_.data(at), offered + lift());
            lowered_.emplace(offered, index_of(state_.shape(), at));
        }
    }

    using Entry = std::pair<Key, Index>;

    FloodRule rule_;
    const ConstImageView& guide_;
    const ImageView& state_;
    Ranks guides_;
    Ranks states_;
    std::vector<Neighbour> neighbours_;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> lowered_;
};

} // namespace

void flood(const Flood& flood, const ConstImageView& guide, const ImageView& state) {
    for (const Region& volume : volumes_in({.shape = state.shape()})) {
        Flooding(flood, guide.crop(volume), state.crop(volume)).run();
    }
}

} // namespace climg::reference
