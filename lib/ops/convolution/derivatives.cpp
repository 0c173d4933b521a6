#include "core/border.hpp"
#include "core/pixel.hpp"
#include "ops/convolution/convolution.hpp"

#include <climg/expression.hpp>
#include <climg/filters.hpp>
#include <climg/gaussian.hpp>

// Filters that combine several convolutions of one image.

namespace climg {
namespace {

using engine::Node;
using engine::Planner;

/// The indices in `spatial_axes` of those that are longer than 1.
std::vector<std::size_t> long_axes(const Shape& shape) {
    std::vector<std::size_t> axes;
    for (std::size_t i = 0; i < 3; ++i) {
        if (shape[spatial_axes[i]] > 1) {
            axes.push_back(i);
        }
    }
    return axes;
}

/// The type of the result, and that of the convolutions which make it.
struct SignedTypes {
    SignedTypes(const Node& image, std::optional<PixelType> asked)
        : result(ops::signed_type(image.info.type, asked)),
          parts(needs_double(image.info.type) ? PixelType::float64 : result) {}

    PixelType result;
    PixelType parts;
};

const Node& add_formula(Planner& planner, const Expression& formula, PixelType type,
                        const std::vector<const Node*>& parts) {
    return engine::Recipe::of(Calc{.expression = formula, .type = type}).plan(planner, parts);
}

/// All second differences at once, as a cross of weights.
Weights cross_for(const Shape& image) {
    Shape shape;
    for (const std::size_t i : long_axes(image)) {
        shape[spatial_axes[i]] = 3;
    }
    std::vector<double> weights(static_cast<std::size_t>(shape.pixels()));
    const std::size_t middle = weights.size() / 2;
    for (std::size_t stride = 1; stride <= middle; stride *= 3) {
        weights[middle - stride] = weights[middle + stride] = 1;
        weights[middle] -= 2;
    }
    return Weights(ConstImageView(weights.data(), shape));
}

const Node& plan_laplace(Planner& planner, const Laplace& laplace, const Node& image) {
    const SignedTypes types(image, laplace.type);
    const Zyx<Length> sigmas = laplace.sigma.empty()
                                   ? Zyx<Length>{}
                                   : spread(laplace.sigma, image.info.shape, {}, "sigma");
    std::vector<const Node*> parts;
    Expression sum = input();
    for (std::size_t i = 0; i < 3; ++i) {
        if (sigmas[i].value == 0) {
            continue;
        }
        std::vector<Index> orders(3);
        orders[i] = 2;
        sum = parts.empty() ? sum : sum + input(parts.size());
        parts.push_back(&apply(planner,
                               Gaussian{laplace.sigma, laplace.border, laplace.fill, types.parts,
                                        laplace.truncate, orders},
                               {&image}));
    }
    if (parts.empty()) {
        const Convolve differences{.weights = cross_for(image.info.shape),
                                   .border = laplace.border,
                                   .fill = laplace.fill,
                                   .type = types.result};
        return apply(planner, differences, {&image});
    }
    return add_formula(planner, sum, types.result, parts);
}

const Node& plan_sobel(Planner& planner, const Sobel& sobel, const Node& image) {
    const SignedTypes types(image, sobel.type);
    std::vector<std::size_t> axes = long_axes(image.info.shape);
    if (axes.empty()) {
        axes = {2};
    }
    std::vector<const Node*> parts;
    Expression largest = abs(input());
    for (const std::size_t i : axes) {
        ops::Convolution slope{.sums = {{spatial_axes[i], {-1, 0, 1}}},
                               .border = filter_border(sobel.border),
                               .fill = sobel.fill,
                               .real = ops::real_for(planner, image.info.type, types.parts),
                               .output = types.parts,
                               .keeps_scale = false};
        for (const std::size_t other : axes) {
            if (other != i) {
                slope.sums.push_back({spatial_axes[other], {1, 2, 1}});
            }
        }
        largest = max(largest, abs(input(parts.size())));
        parts.push_back(&ops::add_convolution(planner, slope, image));
    }
    // Large slopes are scaled down for a moment, or their squares would overflow in float32.
    const Expression scale = where(largest > 0x1p60, 0x1p-70, 1.0);
    Expression squares = 0.0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Expression part = input(i) * scale;
        squares = squares + part * part;
    }
    return add_formula(planner, sqrt(squares) / scale, types.result, parts);
}

const Node& plan_difference(Planner& planner, const DifferenceOfGaussians& filter,
                            const Node& image) {
    const SignedTypes types(image, filter.type);
    const auto blurred = [&](const PerAxis<Length>& sigma) {
        return &apply(planner,
                      Gaussian{sigma, filter.border, filter.fill, types.parts, filter.truncate},
                      {&image});
    };
    const Node* narrow = blurred(filter.sigma);
    std::vector<Length> widened = filter.sigma.values();
    for (Length& sigma : widened) {
        sigma.value *= 1.6;
    }
    const PerAxis<Length> wide_sigma = filter.wide_sigma.empty() ? widened : filter.wide_sigma;
    const Node* wide = blurred(wide_sigma);
    for (const std::size_t i : long_axes(image.info.shape)) {
        const auto pixels = [&](const PerAxis<Length>& sigma, std::string_view name) {
            return in_pixels(spread(sigma, image.info.shape, {}, name)[i], image.info.spacing,
                             spatial_axes[i], name);
        };
        const double least = pixels(filter.sigma, "sigma");
        if (const double got = pixels(wide_sigma, "the wide sigma"); got < least) {
            throw InvalidArgument(text("the wide sigma is ", got, " pixels along ",
                                       letter(spatial_axes[i]),
                                       "; expected at least sigma, which is ", least));
        }
    }
    return add_formula(planner, input(0) - input(1), types.result, {narrow, wide});
}

} // namespace

Laplace::operator Operation() const {
    return engine::make_operation(*this, plan_laplace);
}

Sobel::operator Operation() const {
    return engine::make_operation(*this, plan_sobel);
}

DifferenceOfGaussians::operator Operation() const {
    return engine::make_operation(*this, plan_difference);
}

} // namespace climg
