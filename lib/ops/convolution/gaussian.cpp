#include "core/border.hpp"
#include "core/pixel.hpp"
#include "ops/convolution/convolution.hpp"
#include "ops/entries.hpp"

#include <climg/gaussian.hpp>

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

/// The sampled Gaussian, cut off and normalised as SciPy does.
std::vector<double> weights_of(double sigma, double truncate) {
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
    const PixelType type = result_type(input.info.type, gaussian.type);
    const PixelType real =
        planner.real(!reproducible && (planner.tuning() == nullptr ||
                                       needs_double(input.info.type) || needs_double(type)));

    ops::Convolution blur{.border = border,
                          .fill = gaussian.fill,
                          .real = real,
                          .output = type,
                          .may_fuse = !reproducible};
    const Zyx<Length> sigmas = spread(gaussian.sigma, input.info.shape, {}, "sigma");
    for (std::size_t i = 0; i < 3; ++i) {
        const double sigma = in_pixels(sigmas[i], input.info.spacing, spatial_axes[i], "sigma");
        std::vector<double> weights = weights_of(sigma, gaussian.truncate);
        // With nothing to blur, a last pass of one weight still changes the type.
        if (weights.size() > 1 || (i == 2 && blur.sums.empty() && type != input.info.type)) {
            blur.sums.push_back({spatial_axes[i], std::move(weights)});
        }
    }
    return ops::add_convolution(planner, blur, input);
}

Operation build_gaussian(const ops::Arguments& arguments) {
    return Gaussian{.sigma = ops::get<PerAxis<Length>>(arguments, "sigma"),
                    .border = ops::border_from(arguments),
                    .fill = ops::get<Scalar>(arguments, "fill"),
                    .type = ops::type_from(arguments),
                    .truncate = saturate<double>(ops::get<Scalar>(arguments, "truncate"))};
}

} // namespace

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

ops::Entry ops::gaussian_entry() {
    using Kind = Parameter::Kind;
    return {
        .name = "gaussian",
        .summary = "Blurs with a Gaussian.",
        .parameters =
            {{.name = "sigma",
              .kind = Kind::lengths,
              .help =
                  "Sets the standard deviation of the blur, in pixels or with a unit such as 2um.",
              .required = true,
              .range = not_negative},
             {.name = "truncate",
              .kind = Kind::number,
              .help = "Cuts the Gaussian off at this many standard deviations.",
              .fallback = "4",
              .range = not_negative},
             border_parameter(Gaussian{}.border),
             fill_parameter(),
             type_parameter()},
        .build = build_gaussian,
        .benchmarks = {{{"sigma", "2"}}, {{"sigma", "10"}}},
        .examples = {{{"sigma", "0.2um"}},
                     {{"sigma", "25,30"}, {"truncate", "3"}},
                     {{"sigma", "1.5"}, {"type", "float32"}},
                     {{"sigma", "0"}}}};
}

} // namespace climg
