#include "reference/rolling_ball.hpp"
#include "core/channels.hpp"
#include "core/pixel.hpp"
#include "engine/reach.hpp"
#include "engine/recipe.hpp"

#include <climg/morphology.hpp>

#include <algorithm>
#include <cmath>

// ImageJ's rolling ball in three steps: shrink the image to a landscape (see
// reference/rolling_ball.hpp), open that with the top of a ball, and enlarge the result.

namespace climg {
namespace {

using engine::Node;
using engine::Planner;

double radius_of(Planner& planner, const Length& given, const Spacing& spacing) {
    const double radius = in_pixels(given, spacing, Axis::x, "the radius");
    if (!(radius > 0 && radius <= RollingBall::max_radius)) {
        throw InvalidArgument(text("the radius is ", radius,
                                   " pixels; expected more than 0, and at most ",
                                   RollingBall::max_radius));
    }
    if (given.unit != Unit::pixel && spacing.y && std::abs(*spacing.y / *spacing.x - 1) > 0.01) {
        planner.notice("the pixels are not square, so the radius is measured along x, and the "
                       "ball spans as many pixels along y");
    }
    return radius;
}

/// The larger a ball, the more ImageJ shrinks it and the image, and the less of its arc it uses.
struct Ball {
    explicit Ball(double full_radius)
        : factor(full_radius <= 10    ? 1
                 : full_radius <= 30  ? 2
                 : full_radius <= 100 ? 4
                                      : 8),
          radius(std::max(full_radius / static_cast<double>(factor), 1.0)) {
        const double percent_trimmed = factor <= 2 ? 24 : factor == 4 ? 32 : 40;
        reach = std::lround(radius - std::floor(std::floor(percent_trimmed * radius) / 100));
    }

    /// A square, whose corners beyond the ball have a height of 0.
    [[nodiscard]] Footprint top() const {
        std::vector<double> heights;
        for (Index y = -reach; y <= reach; ++y) {
            for (Index x = -reach; x <= reach; ++x) {
                heights.push_back(
                    std::sqrt(std::max(radius * radius - static_cast<double>(y * y + x * x), 0.0)));
            }
        }
        const Shape square{.y = 2 * reach + 1, .x = 2 * reach + 1};
        return structure(Weights(ConstImageView(heights.data(), square)));
    }

    Index factor;
    double radius; ///< In pixels of the landscape, as is `reach`.
    Index reach = 0;
};

/// cl_kernels/morphology/rolling_ball.cl, and how its groups are laid over an image.
struct BallKernels {
    BallKernels(const Planner& planner, PixelType pixel, PixelType real)
        : program("morphology/rolling_ball.cl", std::min(planner.tuning()->group, 128),
                  planner.tuning()->lanes),
          width(program.group() > 1 ? program.group() : 256), rows(program.group() > 1 ? 8 : 16) {
        program.define("INPUT", planner.stored(pixel))
            .define("OUTPUT", planner.stored(pixel))
            .define("REAL", real)
            .define("ROWS", rows);
    }

    static std::array<std::int32_t, 4> rule(const Rolling& rolling, bool option) {
        return {static_cast<std::int32_t>(rolling.factor),
                static_cast<std::int32_t>(rolling.margin), rolling.light ? 1 : 0, option ? 1 : 0};
    }

    device::Program program;
    std::int32_t width;
    std::int32_t rows;
};

const Node& add_shrinking(Planner& planner, const Rolling& rolling, const Node& image) {
    const Shape& whole = image.info.shape;
    engine::Step step{
        .inputs = {&image},
        .output = {.shape = whole, .type = planner.real(needs_double(image.info.type))}};
    for (const Axis axis : {Axis::y, Axis::x}) {
        step.output.shape[axis] = divide_up(whole[axis], rolling.factor) + 2 * rolling.margin;
    }
    step.needs = [rolling, whole](std::size_t, Region window) {
        for (const Axis axis : {Axis::y, Axis::x}) {
            const Index first = (window.origin[axis] - rolling.margin) * rolling.factor;
            engine::reach(window, axis, first - 1, first + window.shape[axis] * rolling.factor,
                          whole[axis], Border::nearest);
        }
        return window;
    };
    if (planner.tuning() == nullptr) {
        step.on_host = [rolling](engine::InputWindows inputs, const OutputWindow& output) {
            reference::shrink_to_landscape(rolling, inputs.front(), output);
        };
        step.scratch = [](const Shape& input, const Shape&) {
            return reference::rolling_scratch(input);
        };
        return planner.add(std::move(step));
    }
    step.on_device = [rolling, kernels = BallKernels(planner, image.info.type, step.output.type)](
                         const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& output) {
        const auto work = static_cast<double>(30 * rolling.factor * (rolling.factor + 2));
        launch(
            kernels.program, "shrink", cover(output, {1, 1, kernels.width}, work),
            {inputs.front(), output, BallKernels::rule(rolling, rolling.smooths), kernels.width});
    };
    return planner.add(std::move(step));
}

const Node& add_enlarging(Planner& planner, const Rolling& rolling, const Node& image,
                          const Node& opened) {
    engine::Step step{.inputs = {&image, &opened}, .output = image.info};
    if (!rolling.gives_background) {
        forget_ranges(step.output);
    }
    step.needs = [rolling, whole = opened.info.shape](std::size_t input, Region window) {
        if (input == 0) {
            return window;
        }
        // A pixel draws on its own square, and on the one before or after it.
        for (const Axis axis : {Axis::y, Axis::x}) {
            const Index first = window.origin[axis] / rolling.factor;
            const Index last = (window.origin[axis] + window.shape[axis] - 1) / rolling.factor;
            engine::reach(window, axis, first + rolling.margin - 1, last + rolling.margin + 1,
                          whole[axis], Border::nearest);
        }
        return window;
    };
    if (planner.tuning() == nullptr) {
        step.on_host = [rolling](engine::InputWindows inputs, const OutputWindow& output) {
            reference::subtract_landscape(rolling, inputs.front(), inputs.back(), output);
        };
        step.scratch = [](const Shape& input, const Shape&) {
            return reference::rolling_scratch(input);
        };
        return planner.add(std::move(step));
    }
    const BallKernels kernels(planner, image.info.type, opened.info.type);
    step.programs = {kernels.program};
    step.takes_ending = true;
    step.on_device = [rolling, kernels](const device::Launcher& launch, engine::Tiles inputs,
                                        const device::Tile& output) {
        launch(kernels.program, "enlarge", cover(output, {1, kernels.rows, kernels.width}, 40),
               {inputs.front(), inputs.back(), output,
                BallKernels::rule(rolling, rolling.gives_background), kernels.width,
                launch.ending()});
    };
    return planner.add(std::move(step));
}

const Node& plan(Planner& planner, const RollingBall& options, const Node& image) {
    const Ball ball(radius_of(planner, options.radius, image.info.spacing));
    const Rolling rolling{.factor = ball.factor,
                          .margin = ball.reach,
                          .light = options.light_background,
                          .smooths = options.smooth,
                          .gives_background = options.only_background};
    // NaN is skipped, so nothing beyond the edge holds the ball back.
    const Opening opening{.footprint = ball.top(), .border = Border::constant, .fill = NAN};
    const Node& opened = engine::apply(planner, opening, {&add_shrinking(planner, rolling, image)});
    return add_enlarging(planner, rolling, image, opened);
}

} // namespace

RollingBall::operator Operation() const {
    return engine::make_operation(*this, plan);
}

} // namespace climg
