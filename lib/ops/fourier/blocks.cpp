#include "ops/fourier/blocks.hpp"

#include "core/pixel.hpp"
#include "reference/fourier.hpp"

#include <algorithm>
#include <cmath>

namespace climg::fourier {
namespace {

Index stored_width(Index length) {
    return round_up(length / 2 + 1, 16);
}

/// The lengths that a block may have along one axis, and what they cost.
class Side {
public:
    Side(const Correlation& correlation, std::size_t axis)
        : kernel_(correlation.kernel[axis]), output_(correlation.output[axis]), is_x_(axis == 2),
          whole_(output_ + kernel_ - 1) {
        // The transform wraps round, so the zeros before the image can also serve after it.
        const Index before = -correlation.first[axis];
        const Index after = whole_ - before - correlation.input[axis];
        if (correlation.border == Border::constant && saturate<double>(correlation.fill) == 0) {
            whole_ = std::max(whole_ - std::max<Index>(std::min(before, after), 0), kernel_);
        }
    }

    [[nodiscard]] Index results(Index length) const {
        return length >= whole_ ? output_ : length - kernel_ + 1;
    }

    [[nodiscard]] double cost(Index length) const {
        constexpr Index stages_worth_a_pass = 8;
        const Index stages = std::ssize(radices_of(is_x_ ? length / 2 : length));
        return static_cast<double>(divide_up(output_, results(length)) *
                                   (is_x_ ? stored_width(length) : length) *
                                   (stages_worth_a_pass + stages));
    }

    /// The cheapest length up to `most`, or the shortest if that is longer.
    [[nodiscard]] Index best(Index most) const {
        Index chosen =
            from(std::min(whole_, std::max<Index>(kernel_ + kernel_ / 2, is_x_ ? 30 : 1)));
        double least_cost = cost(chosen);
        for (Index length = chosen; length < whole_ && (length = from(length + 1)) <= most;) {
            if (const double price = cost(length); price < least_cost) {
                least_cost = price;
                chosen = length;
            }
        }
        return chosen;
    }

    /// Longer lines leave room for too few of them in a group.
    [[nodiscard]] Index best() const {
        constexpr Index numbers = 480;
        return best(std::clamp(4 * kernel_, is_x_ ? 2 * numbers : numbers, longest_line));
    }

private:
    [[nodiscard]] Index from(Index least) const {
        return is_x_ ? 2 * reference::smooth_length(divide_up(least, 2))
                     : reference::smooth_length(least);
    }

    Index kernel_;
    Index output_;
    bool is_x_;
    Index whole_; ///< From this length on, one block is enough.
};

} // namespace

std::vector<int> radices_of(Index length) {
    // Local memory serves the last stage best if its radix is odd.
    std::vector<int> radices;
    for (const int radix : {8, 4, 2, 7, 5, 3}) {
        for (; length % radix == 0; length /= radix) {
            radices.push_back(radix);
        }
    }
    return radices;
}

Index spectrum_width(const Zyx<Index>& block) {
    return stored_width(block[2]);
}

Index spectrum_size(const Zyx<Index>& block) {
    return 2 * block[0] * block[1] * spectrum_width(block);
}

Zyx<Index> block_around(const Zyx<Index>& image) {
    using reference::smooth_length;
    return {smooth_length(image[0]), smooth_length(image[1]),
            2 * smooth_length(divide_up(image[2], 2))};
}

Zyx<Index> results_of(const Correlation& correlation, const Zyx<Index>& block) {
    Zyx<Index> results{};
    for (std::size_t i = 0; i < 3; ++i) {
        results[i] = Side(correlation, i).results(block[i]);
    }
    return results;
}

Zyx<Index> choose_block(const Correlation& correlation, const std::function<bool(Index)>& fits) {
    const Zyx<Side> sides{Side(correlation, 0), Side(correlation, 1), Side(correlation, 2)};
    Zyx<Index> block{sides[0].best(), sides[1].best(), sides[2].best()};
    while (!fits(spectrum_size(block))) {
        // Shortens the side that adds the least work for the memory that it saves.
        Zyx<Index> next = block;
        double lowest_price = HUGE_VAL;
        for (std::size_t i = 0; i < 3; ++i) {
            const Index length = sides[i].best(block[i] * 7 / 8);
            const double saved =
                std::log(static_cast<double>(block[i]) / static_cast<double>(length));
            const double added = std::log(sides[i].cost(length) / sides[i].cost(block[i]));
            if (saved > 0 && added / saved < lowest_price) {
                lowest_price = added / saved;
                next = block;
                next[i] = length;
            }
        }
        if (std::exchange(block, next) == next) {
            break;
        }
    }
    return block;
}

} // namespace climg::fourier
