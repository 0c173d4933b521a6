#include "ops/restoration/miniature.hpp"

#include "core/grid.hpp"
#include "ops/fourier/blocks.hpp"
#include "ops/restoration/alignment.hpp"

#include <climg/arrangement.hpp>
#include <climg/expression.hpp>
#include <climg/gaussian.hpp>
#include <climg/morphology.hpp>

#include <algorithm>

namespace climg::restoration {
namespace {

/// A hot pixel stays where it is, and can outweigh a dim sample. So no pixel may be brighter than
/// all four of its neighbours.
const Node& without_hot_pixels(Planner& planner, const Node& image) {
    if (!can_move(image.info.shape.y) || !can_move(image.info.shape.x)) {
        return image;
    }
    constexpr std::array<std::uint8_t, 9> neighbours{0, 1, 0, 1, 0, 1, 0, 1, 0};
    const Maximum brightest{.footprint = mask({neighbours.data(), Shape{.y = 3, .x = 3}}),
                            .border = Border::mirror};
    return apply(planner, min(input(0), input(1)), {&image, &apply(planner, brightest, {&image})});
}

/// Subtracts the mean, which a few rows tell well enough.
const Node& add_centred(Planner& planner, const Node& image) {
    const Node& rows = apply(planner, Crop{.y = Slice{.step = 5}}, {&image});
    return apply(planner, input(0) - input(1), {&image, &add_mean(planner, rows)});
}

} // namespace

Zyx<int> halvings_for(const Shape& image) {
    const Index most_pixels = std::clamp<Index>(volume_of(image).pixels() / 4, 1 << 18, 1 << 20);
    Zyx<Index> sides = extents(image);
    Zyx<int> halvings{};
    while (true) {
        auto* const longest = std::max_element(sides.begin(), sides.end());
        if (*longest <= fourier::longest_line && sides[0] * sides[1] * sides[2] <= most_pixels) {
            return halvings;
        }
        *longest = divide_up(*longest, 2);
        ++halvings[static_cast<std::size_t>(longest - sides.begin())];
    }
}

const Node& add_miniature(Planner& planner, const Node& image) {
    const auto blurred = [&](const Node& input, const Zyx<double>& sigma) -> const Node& {
        return apply(planner,
                     Gaussian{.sigma = {sigma[0], sigma[1], sigma[2]}, .type = PixelType::float32},
                     {&input});
    };
    const Shape volume = volume_of(image.info.shape);
    const Zyx<int> halvings = halvings_for(volume);
    // A frame, two copies of it, and the next frame.
    const bool is_whole =
        halvings == Zyx<int>{} ||
        planner.room().grants(volume, static_cast<std::size_t>(volume.pixels()) * 16);
    const Node* small = &without_hot_pixels(planner, without_doubles(planner, image));
    for (int done = 0; done < *std::max_element(halvings.begin(), halvings.end()); ++done) {
        Zyx<double> sigma{};
        Zyx<Slice> kept{};
        for (std::size_t i = 0; i < 3; ++i) {
            sigma[i] = done < halvings[i] ? 1.1 : 0;
            kept[i].step = done < halvings[i] ? 2 : 1;
        }
        small = &apply(planner, Crop{.z = kept[0], .y = kept[1], .x = kept[2]},
                       {&blurred(*small, sigma)});
    }
    const auto [depth, height, width] = extents(small->info.shape);
    return add_centred(
        planner, blurred(is_whole ? *small : planner.keep(*small),
                         {smoothing_for(depth), smoothing_for(height), smoothing_for(width)}));
}

} // namespace climg::restoration
