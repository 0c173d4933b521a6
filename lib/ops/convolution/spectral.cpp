#include "core/pixel.hpp"
#include "ops/arrangement/given.hpp"
#include "ops/convolution/passes.hpp"
#include "ops/fourier/correlation.hpp"

#include <algorithm>
#include <cmath>

// A box of many weights, through the Fourier transform. Nothing here may depend on the tuning or on
// the budget, since the blocks decide both the windows and the bits.

namespace climg::ops {
namespace {

/// What a float of a spectrum costs. It is about the same on an NVIDIA H100 as with PoCL.
constexpr Index weights_worth_a_float = 320;

/// Whether the transforms take less time than the sums.
bool pays_off(const fourier::Correlation& correlation, const Zyx<Index>& block) {
    const Zyx<Index> results = results_of(correlation, block);
    double products = 1;
    double blocks = 1;
    for (std::size_t i = 0; i < 3; ++i) {
        products *= static_cast<double>(correlation.output[i] * correlation.kernel[i]);
        blocks *= static_cast<double>(divide_up(correlation.output[i], results[i]));
    }
    // The weights themselves are transformed one way.
    const double floats = (blocks + 0.5) * static_cast<double>(fourier::spectrum_size(block));
    return products > double{weights_worth_a_float} * floats;
}

} // namespace

const engine::Node* try_spectral(engine::Planner& planner, const Convolution& convolution,
                                 const Stencil& stencil, const engine::Step& direct) {
    const engine::Node& image = *direct.inputs.front();
    const Index count = std::ssize(stencil.weights);
    if (count <= weights_worth_a_float || convolution.output != PixelType::float32 ||
        needs_double(image.info.type) ||
        *std::max_element(stencil.size.begin(), stencil.size.end()) > fourier::longest_kernel) {
        return nullptr;
    }
    const fourier::Correlation correlation{.input = extents(image.info.shape),
                                           .kernel = stencil.size,
                                           .output = extents(image.info.shape),
                                           .first = stencil.first,
                                           .border = convolution.border,
                                           .fill = convolution.fill};
    // Every tile needs whole blocks, so they must suit a small budget too.
    const Index modest = std::max<Index>(Index{1} << 18, 64 * count);
    const Zyx<Index> block =
        choose_block(correlation, [&](Index floats) { return floats <= modest; });
    if (!pays_off(correlation, block)) {
        return nullptr;
    }
    const auto [depth, height, width] = stencil.size;
    const engine::Node& weights =
        add_given(planner, {.shape = {.z = depth, .y = height, .x = width}},
                  [box = std::make_shared<const Stencil>(stencil)](const Position& at) {
                      return box->weights[box->place(at.z, at.y, at.x)];
                  });
    const bool stays_finite =
        !is_float(image.info.type) && std::isfinite(saturate<float>(convolution.fill));
    engine::Step step =
        correlation_step(planner, correlation, image, fourier::add_kernel(planner, weights, block),
                         {.is_anchored = true, .mend = stays_finite ? nullptr : direct.on_device});
    step.output = direct.output;
    return &planner.add(std::move(step));
}

} // namespace climg::ops
