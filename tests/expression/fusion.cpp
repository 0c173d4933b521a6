#include "core/axes.hpp"
#include "core/pixel.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/images.hpp"

#include <climg/expression.hpp>

#include <random>

using namespace climg;
using enum PixelType;

namespace {

/// Random expressions as text, so that a failure can be read, with images to run them on.
class Generator {
public:
    /// `exact` leaves out what drivers may round in their own way.
    Generator(std::uint64_t seed, bool exact) : random_(seed), exact_(exact) {}

    std::string expression(int depth) {
        if (depth == 0) {
            return pick(std::array{"a", "b", "c", "a", "b", "c", "3", "-200", "0", "0.75",
                                   "9223372036854775807", "uint8(7)"});
        }
        std::string form = pick(std::array{
            "(# + #)", "(# - #)", "(# * #)", "min(#, #)", "max(#, #)", "(# < #)", "(# >= #)",
            "(# == #)", "(# and #)", "(-#)", "abs(#)", "where(#, #, #)", "clip(#, #, #)"});
        if (below(6) == 0) {
            form = text(type(), "(#)");
        } else if (!exact_ && below(3) == 0) {
            form = pick(std::array{"(# / #)", "sqrt(#)", "exp(#)", "log(#)", "pow(#, #)"});
        }
        std::string result;
        for (const char character : form) {
            result +=
                character == '#' ? expression(below(4) == 0 ? 0 : depth - 1) : text(character);
        }
        return result;
    }

    /// Its axes are mostly those of one shape or 1, but now and then one does not fit.
    Image image() {
        Shape shape{.t = 2, .c = 3, .z = 2, .y = 3, .x = 37};
        for (const Axis axis : all_axes) {
            shape[axis] = below(4) == 0 ? 1 : shape[axis] + (below(60) == 0 ? 1 : 0);
        }
        Image pixels = noise(shape, type(), random_());
        if (is_float(pixels.type())) {
            apps::add_non_finite(pixels, random_());
        }
        return pixels;
    }

private:
    std::size_t below(std::size_t count) { return random_() % count; }

    template <class T, std::size_t N> T pick(const std::array<T, N>& choices) {
        return choices[below(N)];
    }

    PixelType type() {
        const PixelType picked = pick(all_pixel_types);
        return picked == float64 && !device().device().has_double ? float32 : picked;
    }

    std::mt19937_64 random_;
    bool exact_;
};

struct Trial {
    Trial(std::uint64_t seed, int depth, bool exact) {
        Generator generator(seed, exact);
        words = generator.expression(depth);
        images = {generator.image(), generator.image(), generator.image()};
    }

    /// The result, or else no pixels and the error.
    [[nodiscard]] std::pair<Image, std::string> run(const Context& context, bool fused) const {
        const Variables variables{{"a", input(0)}, {"b", input(1)}, {"c", input(2)}};
        try {
            const Calc calc{.expression = parse_expression(words, variables), .fused = fused};
            return {context.run(calc, std::vector<ConstImageView>(images.begin(), images.end())),
                    ""};
        } catch (const InvalidArgument& error) {
            return {Image(), error.what()};
        }
    }

    std::string words;
    std::vector<Image> images;
};

/// Whether both failed alike. Otherwise both must have given the same image.
bool check_same(const std::pair<Image, std::string>& a, const std::pair<Image, std::string>& b) {
    REQUIRE(a.second == b.second);
    if (a.second.empty()) {
        CHECK(difference(a.first, b.first) == same);
    }
    return !a.second.empty();
}

} // namespace

TEST_CASE("fused and unfused give the same values, types and errors") {
    int errors = 0;
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
        const Trial trial(seed, 1 + static_cast<int>(seed % 4), false);
        CAPTURE(seed, trial.words);
        errors += check_same(trial.run(cpu_path(), true), trial.run(cpu_path(), false)) ? 1 : 0;
    }
    CHECK(errors > 20);
    CHECK(errors < 300);

    // Few on the device, where every operator compiles a kernel.
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        const Trial trial(seed, 2, false);
        CAPTURE(seed, trial.words);
        check_same(trial.run(device(), true), trial.run(device(), false));
    }
}

TEST_CASE("the device equals the CPU path on random expressions") {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        const Trial trial(seed, 3, true);
        CAPTURE(seed, trial.words);
        check_same(trial.run(device(), true), trial.run(cpu_path(), true));
    }
}

TEST_CASE("any axes broadcast, in every variant, whole or in tiles") {
    const Shape shape = GENERATE(Shape{.t = 2, .c = 3, .z = 4, .y = 5, .x = 7},
                                 Shape{.t = 2, .c = 2, .z = 2, .y = 3, .x = 4099});
    const Image image = noise(shape, int16);
    const Operation subtract = input(0) - input(1);
    for (unsigned flat_axes = 0; flat_axes < 32; ++flat_axes) {
        Shape smaller = shape;
        for (const Axis axis : all_axes) {
            smaller[axis] = (flat_axes >> static_cast<unsigned>(axis) & 1U) != 0 ? 1 : shape[axis];
        }
        const Image other = noise(smaller, uint8, flat_axes);
        Strides strides = other.view().strides();
        for (const Axis axis : all_axes) {
            strides[axis] = smaller[axis] == 1 ? 0 : strides[axis];
        }
        const Image spread(ConstImageView(other.pixels<std::uint8_t>().data(), shape, strides));
        const Image expected = cpu_path().run(subtract, {image, spread});

        CAPTURE(to_string(smaller));
        const std::size_t tight = expected.bytes().size() / 2 + 4096;
        for (const Context& context : {device(), cpu_path()}) {
            for (const std::string& variant : context.variants()) {
                for (const std::size_t memory : {std::size_t{0}, shape.x > 7 ? tight : 0}) {
                    const RunOptions options{.memory = memory, .variant = variant};
                    CHECK(difference(context.run(subtract, {image, other}, options), expected) ==
                          same);
                }
            }
        }
    }
}

TEST_CASE("a fused expression is one launch, and new numbers or shapes compile nothing") {
    const Context& context = device();
    const auto run = [&context](const Shape& shape, std::int64_t offset, double gain) {
        const DeviceImage image = context.upload(filled<std::uint16_t>(shape, 10));
        const Expression scaled = (input() - offset) * gain;
        return pixel<float>(context.run(max(scaled, offset), image).download(), {});
    };
    CHECK(run({.x = 5}, 2, 0.5) == 4);
    context.reset_statistics();
    CHECK(run({.z = 3, .y = 4, .x = 100}, -(std::int64_t{1} << 40), 2.0) == 0x1p41F);
    CHECK(context.statistics().compiles == 0);
    CHECK(context.statistics().launches <= 1);
}

TEST_CASE("an expression can take the most images and many numbers") {
    std::vector<Image> images;
    Expression total = 0.5;
    for (std::size_t i = 0; i < Expression::max_inputs; ++i) {
        images.push_back(filled({.y = 3, .x = 50}, static_cast<std::uint8_t>(i)));
        total = total + input(i) * static_cast<double>(i);
    }
    const std::vector<ConstImageView> views(images.begin(), images.end());
    CHECK(difference(device().run(total, views), filled({.y = 3, .x = 50}, 1240.5F)) == same);
}

TEST_CASE("a term that is used twice is computed once") {
    Expression doubled = input();
    for (int i = 0; i < 100; ++i) {
        doubled = doubled + doubled;
    }
    CHECK(values<float>(cpu_path().run(doubled, row_of<float>({1}))) == std::vector{0x1p100F});
}
