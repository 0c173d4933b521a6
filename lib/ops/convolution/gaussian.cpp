#include "core/border.hpp"
#include "core/pixel.hpp"
#include "ops/convolution/convolution.hpp"

#include <climg/gaussian.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace climg {
namespace {

using engine::Node;
using engine::Planner;

void require_not_negative(double value, std::string_view name) {
    if (!(value >= 0) || std::isinf(value)) {
        throw InvalidArgument(
            text(name, " is ", value, "; expected a finite number that is not negative"));
    }
}

/// Turns a Gaussian's weights into the ones of a derivative. Each is multiplied by a Hermite
/// polynomial.
void differentiate(std::vector<double>& weights, double sigma, Index order, Axis axis) {
    if (order < 0 || order > Gaussian::max_derivative) {
        throw InvalidArgument(
            text("the derivative is ", order, "; expected 0 to ", Gaussian::max_derivative));
    }
    for (Index offset = -std::ssize(weights) / 2; double& weight : weights) {
        double before = 0;
        for (Index n = 0; n < order; ++n) {
            const double next =
                (static_cast<double>(offset) * weight - static_cast<double>(n) * before) /
                (sigma * sigma);
            before = std::exchange(weight, next);
        }
        if (!std::isfinite(weight)) {
            throw InvalidArgument(text("sigma is ", sigma, " along ", letter(axis),
                                       "; expected more, for a derivative along that axis"));
        }
        ++offset;
    }
}

const Node& add_gaussian(Planner& planner, const Gaussian& gaussian, const Node& input,
                         bool reproducible) {
    if (gaussian.sigma.empty()) {
        throw InvalidArgument("sigma has no values; expected one, y,x or z,y,x");
    }
    for (const Length& sigma : gaussian.sigma.values()) {
        require_not_negative(sigma.value, "sigma");
    }
    require_not_negative(gaussian.truncate, "truncate");
    const Border border = filter_border(gaussian.border);
    const auto& asked = gaussian.derivative.values();
    const bool is_blur = std::all_of(asked.begin(), asked.end(), [](Index n) { return n == 0; });
    const PixelType type = is_blur ? result_type(input.info.type, gaussian.type)
                                   : ops::signed_type(input.info.type, gaussian.type);
    const PixelType real =
        reproducible ? planner.real(false) : ops::real_for(planner, input.info.type, type);

    ops::Convolution blur{.border = border,
                          .fill = gaussian.fill,
                          .real = real,
                          .output = type,
                          .may_fuse = !reproducible,
                          .keeps_scale = is_blur};
    const Zyx<Index> orders = spread(gaussian.derivative, input.info.shape, {}, "the derivative");
    const Zyx<Length> sigmas = spread(gaussian.sigma, input.info.shape, {}, "sigma");
    for (std::size_t i = 0; i < 3; ++i) {
        const double sigma = in_pixels(sigmas[i], input.info.spacing, spatial_axes[i], "sigma");
        if (orders[i] > 0 && sigma == 0 && input.info.shape[spatial_axes[i]] == 1) {
            throw InvalidArgument(text("the image has a length of 1 along ",
                                       letter(spatial_axes[i]),
                                       ", and so no derivative along that axis"));
        }
        std::vector<double> weights = ops::gaussian_weights(sigma, gaussian.truncate);
        differentiate(weights, sigma, orders[i], spatial_axes[i]);
        // With nothing to blur, a last pass of one weight still changes the type.
        if (weights.size() > 1 || orders[i] > 0 ||
            (i == 2 && blur.sums.empty() && type != input.info.type)) {
            blur.sums.push_back({spatial_axes[i], std::move(weights)});
        }
    }
    return ops::add_convolution(planner, blur, input);
}

} // namespace

std::vector<double> ops::gaussian_weights(double sigma, double truncate) {
    const double reach = std::floor(truncate * sigma + 0.5);
    if (!(reach <= static_cast<double>(Gaussian::max_radius))) {
        throw InvalidArgument(text("sigma times truncate is ", reach, " pixels; expected at most ",
                                   Gaussian::max_radius));
    }
    std::vector<double> weights(2 * static_cast<std::size_t>(reach) + 1);
    for (double offset = -reach; double& weight : weights) {
        weight = offset == 0 ? 1 : std::exp(-0.5 * (offset / sigma) * (offset / sigma));
        ++offset;
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) {
        weight /= sum;
    }
    return weights;
}

Gaussian::operator Operation() const {
    return engine::make_operation(1,
                                  [*this](Planner& planner, engine::Nodes inputs) -> const Node& {
                                      return add_gaussian(planner, *this, *inputs.front(), false);
                                  });
}

Operation ops::reproducible_gaussian(PerAxis<Length> sigma) {
    const Gaussian gaussian{.sigma = std::move(sigma), .type = PixelType::float32};
    return engine::make_operation(1, [=](Planner& planner, engine::Nodes inputs) -> const Node& {
        return add_gaussian(planner, gaussian, *inputs.front(), true);
    });
}

} // namespace climg
