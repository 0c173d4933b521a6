// The CPU path against the definitions, worked out in other ways than it uses itself.

#include "core/axes.hpp"
#include "core/border.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/images.hpp"

#include <climg/geometry.hpp>

#include <cmath>

using namespace climg;

namespace {

/// The centred B-spline, as a repeated convolution of boxes.
double basis(int order, double x) {
    if (order == 0) {
        return x >= -0.5 && x < 0.5 ? 1 : 0;
    }
    const double half = (order + 1) / 2.0;
    return ((half + x) * basis(order - 1, x + 0.5) + (half - x) * basis(order - 1, x - 0.5)) /
           order;
}

/// One period of a line that goes on for ever.
std::vector<double> one_period(std::vector<double> line, Border border) {
    const std::vector<double> backwards(line.rbegin(), line.rend());
    if (border == Border::reflect) {
        line.insert(line.end(), backwards.begin(), backwards.end());
    } else if (border == Border::mirror && line.size() > 1) {
        line.insert(line.end(), backwards.begin() + 1, backwards.end() - 1);
    }
    return line;
}

double periodic_spline(const std::vector<double>& coefficients, int order, double x) {
    double sum = 0;
    for (auto i = static_cast<Index>(x) - 4; i <= static_cast<Index>(x) + 4; ++i) {
        const Index wrapped = modulo(i, static_cast<Index>(coefficients.size()));
        sum += coefficients[static_cast<std::size_t>(wrapped)] *
               basis(order, x - static_cast<double>(i));
    }
    return sum;
}

/// Corrects coefficients until the spline passes through the pixels.
std::vector<double> fit(const std::vector<double>& pixels, int order) {
    std::vector<double> coefficients = pixels;
    for (int sweep = 0; sweep < 250; ++sweep) {
        for (std::size_t i = 0; i < pixels.size(); ++i) {
            coefficients[i] +=
                pixels[i] - periodic_spline(coefficients, order, static_cast<double>(i));
        }
    }
    return coefficients;
}

Image along(Axis axis, const std::vector<double>& line) {
    Shape shape;
    shape[axis] = static_cast<Index>(line.size());
    return image_of(shape, line);
}

} // namespace

TEST_CASE("a spline is the one through the endless signal, however short the axis") {
    const Border border = GENERATE(Border::reflect, Border::mirror, Border::grid_wrap);
    const int order = GENERATE(0, 1, 2, 3, 4, 5);
    const Index length = GENERATE(1, 2, 3, 7);
    CAPTURE(to_string(border), order, length);

    const auto line = values<double>(noise({.x = length}, PixelType::float64));
    const auto coefficients = fit(one_period(line, border), order);
    std::vector<double> expected(60);
    for (double i = 0; double& value : expected) {
        value = periodic_spline(coefficients, order, 0.73 * i++ - 20.123);
    }
    for (std::size_t i = 0; i < 3; ++i) {
        std::vector<std::vector<double>> rows(3, std::vector<double>(4));
        rows[i][i] = 0.73;
        rows[i][3] = -20.123;
        std::vector<Index> shape{1, 1, 1};
        shape[i] = 60;
        const Affine stretch{
            .matrix = Matrix(rows), .shape = shape, .order = order, .border = border};
        CHECK(difference(cpu_path().run(stretch, along(spatial_axes[i], line)),
                         along(spatial_axes[i], expected), 1e-9) == same);
    }
}

TEST_CASE("an averaged axis is the mean over each output pixel's share of the input") {
    const auto [from, to] = GENERATE(table<Index, Index>({{7, 3}, {12, 4}, {9, 8}, {50, 1}}));
    const auto line = values<double>(noise({.x = from}, PixelType::float64));
    std::vector<double> expected(static_cast<std::size_t>(to));
    for (Index sliver = 0; sliver < from * to; ++sliver) {
        expected[static_cast<std::size_t>(sliver / from)] +=
            line[static_cast<std::size_t>(sliver / to)] / static_cast<double>(from);
    }
    for (const Axis axis : spatial_axes) {
        for (const int order : {1, 3}) {
            CHECK(difference(cpu_path().run(Zoom{.shape = to, .order = order}, along(axis, line)),
                             along(axis, expected), 1e-10) == same);
        }
    }
}

TEST_CASE("a zoom that shrinks one axis and enlarges another equals the two in turn") {
    const Image input = noise({.z = 3, .y = 20, .x = 9}, PixelType::float64);
    for (const Border border : all_borders) {
        const auto zoom = [&](Index y, Index x) {
            return Zoom{.shape = {y, x}, .order = 3, .border = border, .fill = 50};
        };
        CHECK(difference(cpu_path().run(zoom(7, 20), input),
                         cpu_path().run(zoom(7, 9) | zoom(7, 20), input), 1e-9) == same);
    }
}

TEST_CASE("splines of a large image agree with those of its lines") {
    const Image input = noise({.z = 3, .y = 301, .x = 203}, PixelType::float64);
    const Shift down{.by = {0, 0.3, 0}, .order = 5, .border = Border::mirror};
    const Image whole = cpu_path().run(down, input);
    for (const Position& top :
         {Position{}, Position{.z = 1, .x = 101}, Position{.z = 2, .x = 202}}) {
        const Region column{top, {.y = 301}};
        CHECK(difference(whole.view().crop(column), cpu_path().run(down, input.view().crop(column)),
                         1e-10) == same);
    }
}
