#include "reference/nearest.hpp"

#include "core/grid.hpp"
#include "core/parallel.hpp"
#include "reference/spans.hpp"
#include "reference/voxels.hpp"

#include <cmath>

namespace climg::reference {
namespace {

using Holds = NearestPass::Holds;

/// The lower envelope of the parabolas of one line, after Meijster, Roerdink and Hesselink.
class Envelope {
public:
    struct Parabola {
        Index apex;
        std::uint64_t cost;
        Index first; ///< From where it is the lowest.
    };

    Envelope(std::uint64_t weight, Index length) : weight_(weight), length_(length) {
        parabolas_.reserve(static_cast<std::size_t>(length));
    }

    void clear() {
        parabolas_.clear();
        current_ = 0;
    }

    /// In the order of their apexes.
    void add(Index apex, std::uint64_t cost) {
        Parabola next{apex, cost, 0};
        while (!parabolas_.empty() && height(next, parabolas_.back().first) <
                                          height(parabolas_.back(), parabolas_.back().first)) {
            parabolas_.pop_back();
        }
        if (!parabolas_.empty()) {
            // Both heights are exact, and the older one is not higher at its own first pixel.
            const Parabola& last = parabolas_.back();
            const std::uint64_t lead = height(next, last.first) - height(last, last.first);
            const std::uint64_t gain = 2 * weight_ * static_cast<std::uint64_t>(apex - last.apex);
            next.first = last.first + static_cast<Index>(lead / gain) + 1;
        }
        if (next.first < length_) {
            parabolas_.push_back(next);
        }
    }

    /// For rising `p`. Null if there is no parabola.
    const Parabola* lowest_at(Index p) {
        while (current_ + 1 < parabolas_.size() && parabolas_[current_ + 1].first <= p) {
            ++current_;
        }
        return parabolas_.empty() ? nullptr : &parabolas_[current_];
    }

    [[nodiscard]] std::uint64_t height(const Parabola& parabola, Index p) const {
        const auto square = static_cast<std::uint64_t>((p - parabola.apex) * (p - parabola.apex));
        return parabola.cost + weight_ * square;
    }

private:
    std::uint64_t weight_;
    Index length_;
    std::vector<Parabola> parabolas_;
    std::size_t current_ = 0;
};

Index lines_per_thread(Index length) {
    return divide_up(pixels_per_thread, length);
}

} // namespace

void find_nearest(const NearestPass& pass, std::span<const InputWindow> inputs,
                  const OutputWindow& output) {
    const Axis axis = pass.axis;
    const ConstImageView& from = inputs.front().pixels;
    const Index length = from.shape()[axis];
    const Index offset = output.origin[axis] - inputs.front().origin[axis];
    const Ranks ranks(from.type());
    const Ranks costs(pass.cost_type);
    const auto cost_at = [&](const Position& at) -> std::uint64_t {
        const Key rank = ranks.read(from.data(at));
        if (pass.input == Holds::costs) {
            return rank;
        }
        return (rank == ranks.zero) == (pass.input == Holds::zeros) ? 0 : pass.nowhere;
    };

    Grid lines{.whole = output.pixels.shape()};
    lines.block[axis] = lines.whole[axis];
    parallel_for(lines.count(), lines_per_thread(length), [&](Index begin, Index end) {
        Envelope envelope(pass.weight, length);
        for (Index line = begin; line < end; ++line) {
            envelope.clear();
            Position at = lines[line].origin;
            for (; at[axis] < length; ++at[axis]) {
                // A cost above the limit cannot become one within it.
                if (const std::uint64_t cost = cost_at(at); cost <= pass.limit) {
                    envelope.add(at[axis], cost);
                }
            }
            for (at[axis] = 0; at[axis] < lines.whole[axis]; ++at[axis]) {
                const auto* lowest = envelope.lowest_at(offset + at[axis]);
                const std::uint64_t cost =
                    lowest != nullptr ? envelope.height(*lowest, offset + at[axis]) : pass.nowhere;
                const bool found = lowest != nullptr && cost <= pass.limit;
                if (pass.result == Holds::costs) {
                    costs.write(output.pixels.data(at), found ? cost : pass.nowhere);
                } else if (pass.result == Holds::roots) {
                    pixel_at<float>(output.pixels, at) =
                        found ? std::sqrt(static_cast<float>(cost)) * pass.unit : INFINITY;
                } else {
                    Position source = at;
                    source[axis] = found ? lowest->apex : 0;
                    pixel_at<std::uint32_t>(output.pixels, at) =
                        found ? pixel_at<std::uint32_t>(inputs.back().pixels, source) : 0;
                }
            }
        }
    });
}

std::size_t nearest_scratch(Axis axis, const Shape& input) {
    const Index length = input[axis];
    const Index threads =
        std::clamp<Index>(input.pixels() / length / lines_per_thread(length), 1, thread_count());
    return static_cast<std::size_t>(threads * length) * sizeof(Envelope::Parabola);
}

} // namespace climg::reference
