#include "ops/arrangement/given.hpp"
#include "ops/fourier/correlation.hpp"
#include "ops/restoration/intensities.hpp"
#include "ops/restoration/point_spread.hpp"

#include <climg/arrangement.hpp>
#include <climg/deconvolve.hpp>
#include <climg/expression.hpp>

#include <algorithm>
#include <cmath>

// A round blurs the estimate, divides the image by that, spreads the ratio back over the pixels
// that it came from, and multiplies the estimate by the result. With an extended border, the
// estimate has every pixel whose light reaches the image (Bertero and Boccacci, 2005).
//
// The rounds are plain steps. If a volume fits, they all belong to one stage, and so each frame of
// a time-lapse is finished before the next is read. Otherwise each half of a round is a stage.

namespace climg {
namespace restoration {
namespace {

using enum PixelType;

/// The two correlations of a round.
struct Optics {
    fourier::Correlation blur;
    fourier::Correlation spread;

    Optics(const Shape& image, const Shape& psf, bool extends) {
        blur.kernel = spread.kernel = extents(psf);
        blur.output = spread.input = extents(image);
        for (std::size_t i = 0; i < 3; ++i) {
            const Index last = blur.kernel[i] - 1;
            blur.input[i] = spread.output[i] = blur.output[i] + (extends ? last : 0);
            blur.first[i] = extends ? 0 : -(last / 2);
            spread.first[i] = -last - blur.first[i];
        }
    }
};

/// How the work fits into memory.
struct Layout {
    Zyx<Index> block = {};
    bool is_whole = true;

    Layout(Planner& planner, const Optics& optics, const Shape& image) {
        const auto bytes = [](Index floats) {
            return static_cast<std::size_t>(floats) * sizeof(float);
        };
        // A round holds at most five estimates, and three spectra.
        const auto [depth, height, width] = optics.spread.output;
        const Index estimate = depth * height * width;
        const Index modest = std::clamp<Index>(estimate / 3, 1 << 19, 1 << 26);
        block =
            fourier::choose_block(optics.spread, [&](Index floats) { return floats <= modest; });
        is_whole =
            planner.room().grants(image, bytes(5 * estimate + 3 * fourier::spectrum_size(block)));
        if (!is_whole) {
            // A tile has several images, and two buffers for each that it loads or stores.
            block = fourier::choose_block(optics.spread, [&](Index floats) {
                return floats <= modest && planner.room().grants({}, bytes(16 * floats));
            });
        }
    }
};

class RichardsonLucy {
public:
    /// `extremes` are those of the image.
    RichardsonLucy(Planner& planner, const Deconvolve& options, const Node& image,
                   const Extremes& extremes, const Node& psf)
        : planner_(planner), options_(options),
          optics_(image.info.shape, psf.info.shape, extends()),
          layout_(planner, optics_, image.info.shape),
          image_(layout_.is_whole ? image : planner.keep(image)), level_(add_level(extremes)),
          psf_(fourier::add_kernel(planner, psf, layout_.block)),
          mirrored_psf_(fourier::add_kernel(planner, mirrored(psf), layout_.block)) {}

    const Node& plan() {
        const Expression one = 0 * input() + 1;
        // The share of a pixel's light that reaches the image.
        const Node* share =
            extends() ? &held(correlate(optics_.spread, calc(one, {&image_}), psf_)) : nullptr;
        const Node* estimate = &calc(one * input(1), {extends() ? share : &image_, &level_});
        const Node* before = nullptr;
        for (Index done = 0; done < options_.iterations; ++done) {
            const Node& start =
                options_.accelerate && done > 1 ? ahead(*estimate, *before, done) : *estimate;
            before = std::exchange(estimate, &held(improved(start, share)));
        }
        return extends() ? inner_part(*estimate) : *estimate;
    }

private:
    [[nodiscard]] bool extends() const { return options_.border == DeconvolutionBorder::extended; }

    const Node& calc(const Expression& expression, std::initializer_list<const Node*> images) {
        return apply(planner_, Calc{expression, float32}, images);
    }

    const Node& held(const Node& image) { return layout_.is_whole ? image : planner_.keep(image); }

    const Node& mirrored(const Node& psf) {
        const Slice backwards{.step = -1};
        return apply(planner_, Crop{.z = backwards, .y = backwards, .x = backwards}, {&psf});
    }

    /// A dim level for each volume, which is the first estimate. What counts as nothing is measured
    /// by it too, so that the result does not depend on the unit of the pixels.
    const Node& add_level(const Extremes& extremes) {
        const Shape& shape = image_.info.shape;
        return ops::add_given(
            planner_, {.shape = {.t = shape.t, .c = shape.c}},
            [extremes, background = options_.background](const Position& at) {
                const auto [least, most] = extremes(at);
                return std::max({least - background, 1e-3 * (most - background), 0.0});
            });
    }

    const Node& correlate(const fourier::Correlation& correlation, const Node& image,
                          const fourier::Kernel& kernel) {
        engine::Step step = fourier::correlation_step(planner_, correlation, image, kernel);
        // A part of a whole volume would need nearly all of every earlier round.
        const auto [depth, height, width] =
            layout_.is_whole ? correlation.output : results_of(correlation, layout_.block);
        step.block = Shape{.z = depth, .y = height, .x = width};
        return planner_.add(std::move(step));
    }

    const Node& improved(const Node& estimate, const Node* share) {
        const Node& blurred = correlate(optics_.blur, estimate, mirrored_psf_);
        // Below the floor, the blurred estimate is mere rounding.
        const Expression light = cast(input(0), float32) - static_cast<float>(options_.background);
        const Expression ratio = where(light > 0, light / max(input(1), 1e-4F * input(2)), 0);
        // Spreading only the ratio's excess keeps the rounding small where little light gets
        // through.
        const Node& excess =
            held(calc(extends() ? ratio - 1 : ratio, {&image_, &blurred, &level_}));
        const Node& correction = correlate(optics_.spread, excess, psf_);
        const Expression next =
            input(0) * (extends() ? 1 + input(1) / max(input(3), 1e-4F) : input(1));
        // Neither negative numbers nor denormal ones, which are slow, must build up.
        const Expression kept = where(next > 1e-12F * input(2), next, 0);
        return extends() ? calc(kept, {&estimate, &correction, &level_, share})
                         : calc(kept, {&estimate, &correction, &level_});
    }

    /// Repeats part of the last round's change, as in Nesterov's method. Rounds multiply, so this
    /// does too: adding leaves errors that later rounds cannot see, and so never mend.
    const Node& ahead(const Node& estimate, const Node& before, Index done) {
        const float momentum = std::min(1 - 1 / static_cast<float>(done), 0.9F);
        const auto mix = [&](std::size_t more, std::size_t less) {
            return (1 + momentum) * input(more) + (1 - momentum) * input(less);
        };
        // Close to (estimate / before) to the power of the momentum, but quicker, and bounded.
        return calc(where(input(0) > 0, input(0) * (mix(0, 1) / mix(1, 0)), 0),
                    {&estimate, &before});
    }

    const Node& inner_part(const Node& estimate) {
        const auto inner = [&](std::size_t i) {
            const Index first = (optics_.blur.kernel[i] - 1) / 2;
            return Slice{first, first + optics_.blur.output[i]};
        };
        return apply(planner_, Crop{.z = inner(0), .y = inner(1), .x = inner(2)}, {&estimate});
    }

    Planner& planner_;
    const Deconvolve& options_;
    Optics optics_;
    Layout layout_;
    const Node& image_;
    const Node& level_;
    fourier::Kernel psf_;
    fourier::Kernel mirrored_psf_;
};

const Node& plan_deconvolution(Planner& planner, const Deconvolve& options, engine::Nodes inputs) {
    if (options.iterations < 1 || options.iterations > Deconvolve::max_iterations) {
        throw InvalidArgument(text("the number of iterations is ", options.iterations,
                                   "; expected 1 to ", Deconvolve::max_iterations));
    }
    if (!(options.background >= 0) || std::isinf(options.background)) {
        throw InvalidArgument(text("the background is ", options.background,
                                   "; expected a finite number that is not negative"));
    }
    if (options.border != DeconvolutionBorder::extended &&
        options.border != DeconvolutionBorder::constant) {
        throw InvalidArgument(text("there is no border number ", static_cast<int>(options.border)));
    }
    const ImageInfo& info = inputs.front()->info;
    const Node& psf = inputs.size() > 1 ? add_measured_psf(planner, *inputs.back(), info)
                                        : add_gaussian_psf(planner, options.psf_sigma, info);
    const Node& image = without_doubles(planner, *inputs.front());
    const Extremes extremes = add_intensity_check(planner, image, {.name = "the image"});
    return RichardsonLucy(planner, options, image, extremes, psf).plan();
}

} // namespace
} // namespace restoration

Deconvolve::operator Operation() const {
    return engine::make_operation(
        psf_sigma.empty() ? 2 : 1,
        [options = *this](engine::Planner& planner, engine::Nodes inputs) -> const engine::Node& {
            return restoration::plan_deconvolution(planner, options, inputs);
        });
}

} // namespace climg
