// The judge of all other results must itself be able to say no.

#include "core/pixel.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/images.hpp"

#include <set>

using namespace climg;

namespace {

/// Whether the CPU path's result still passes with one pixel changed by `error`.
template <class T>
bool passes(const std::string& name, const ops::Example& example, const Image& input,
            const Position& at, T error, bool in_float = false) {
    const ops::Entry& entry = ops::find_entry(name);
    const ops::Arguments arguments = entry.parse(example);
    const Image expected = cpu_path().run(entry.make(arguments), input);
    Image actual = expected;
    pixel<T>(actual, at) += error;
    return apps::verify({entry, arguments, {input}, in_float}, actual, expected).passed;
}

} // namespace

TEST_CASE("a comparison finds one wrong pixel and says where it is") {
    const Image right = filled<std::int64_t>({.z = 2, .y = 3, .x = 4}, (1LL << 62) + 1);
    Image wrong = right;
    ++pixel<std::int64_t>(wrong, {.z = 1, .y = 2, .x = 3});
    CHECK(apps::compare(right, right).passed);
    CHECK(apps::compare(wrong, right).wrong_pixels == 1);
    CHECK_THAT(apps::compare(wrong, right).message, contains("0,0,1,2,3"));
    CHECK_FALSE(apps::compare(converted(right, PixelType::uint64), right).passed);
    CHECK_FALSE(apps::compare(right.view().crop({}), right).passed);
}

TEST_CASE("no bound excuses NaN or infinity in the wrong place") {
    const Image numbers = row_of<float>({1, NAN, INFINITY});
    CHECK(apps::compare(numbers, numbers).passed);
    CHECK(apps::compare(row_of<float>({NAN, 1, -INFINITY}), numbers, 1e30).wrong_pixels == 3);
}

TEST_CASE("each kind of result is held to its own bound") {
    const Shape shape{.y = 4, .x = 4};
    const ops::Example twice{{"factor", "2"}};
    CHECK_FALSE(passes("maximum", {{"radius", "1"}}, filled(shape, 100.0), {}, 1e-13));
    CHECK(passes("zoom", twice, filled(shape, 100.0F), {}, 0.9e-3F));
    CHECK_FALSE(passes("zoom", twice, filled(shape, 100.0F), {}, 1.1e-3F));
    CHECK(passes("zoom", twice, filled(shape, 100.0), {}, 0.9e-8));
    CHECK_FALSE(passes("zoom", twice, filled(shape, 100.0), {}, 1.1e-8));
    CHECK(passes("zoom", twice, filled(shape, 100.0), {}, 0.9e-3, true));
    CHECK(passes<std::uint16_t>("zoom", twice, filled<std::uint16_t>(shape, 60000), {}, 1));
    CHECK_FALSE(passes<std::uint16_t>("zoom", twice, filled<std::uint16_t>(shape, 60000), {}, 2));
}

TEST_CASE("nearest-neighbour may not differ even at a tie") {
    const Image input = row_of<float>({1, 2, 3, 4, 5, 6});
    const ops::Example tied{{"matrix", "1,0,0;0,0.7,0"}, {"order", "0"}};
    CHECK_FALSE(passes("affine", tied, input, {.x = 5}, -1.0F));
}

TEST_CASE("a projected extremum may not be one level off, as a mean may") {
    const Image input = filled<std::uint16_t>({.z = 3, .x = 4}, 60000);
    CHECK_FALSE(passes<std::uint16_t>("project", {}, input, {}, 1));
    CHECK_FALSE(passes<std::uint16_t>("project", {{"reduction", "minimum"}}, input, {}, 1));
    CHECK(passes<std::uint16_t>("project", {{"reduction", "mean"}}, input, {}, 1));
}

TEST_CASE("an expression's bound comes from its result, however wide its input") {
    const Image input = filled<std::int64_t>({.x = 4}, 1LL << 62);
    const auto lets_pass = [&](const char* expression, std::int16_t error) {
        return passes("calc", {{"expression", expression}, {"type", "int16"}}, input, {}, error);
    };
    CHECK_FALSE(lets_pass("image * 1e-15", 1));
    CHECK(lets_pass("image / 1e15", 1));
    CHECK_FALSE(lets_pass("image / 1e15", 2));
    CHECK_FALSE(passes<std::int64_t>("calc", {{"expression", "image - 1"}}, input, {}, 1, true));
}

TEST_CASE("tables must agree in every name, type and value") {
    const auto table = [](const char* name, std::int64_t count, double mean) {
        return Table({{name, std::vector{count}}, {"mean", std::vector{mean}}});
    };
    const Table right = table("count", 1LL << 60, 2.5);
    CHECK(apps::compare(right, right).passed);
    CHECK(apps::compare(table("count", 1, NAN), table("count", 1, NAN)).passed);
    CHECK_THAT(apps::compare(table("count", (1LL << 60) + 1, 2.5), right).message,
               contains("column 'count'"));
    CHECK_FALSE(apps::compare(table("total", 1LL << 60, 2.5), right).passed);
    CHECK_FALSE(apps::compare(Table(), right).passed);

    const Image input = filled<std::uint16_t>({.x = 4}, 1);
    const ops::Arguments none;
    const apps::Trial trial{ops::find_entry("summarize"), none, {input}};
    CHECK(apps::verify(trial, right, right).passed);
    CHECK_FALSE(apps::verify(trial, table("count", 1LL << 60, 2.5 + 1e-12), right).passed);
}

TEST_CASE("samples of objects agree on where those are") {
    using enum ops::Sample::Content;
    const ImageInfo info{.shape = {.z = 9, .y = 40, .x = 40}, .type = PixelType::uint16};
    const auto intensities = values<std::uint16_t>(apps::sample(spots, info, 3));
    const auto inside = values<std::uint16_t>(apps::sample(mask, info, 3));
    const auto numbers = values<std::uint16_t>(apps::sample(labels, info, 3));
    CHECK(std::set(numbers.begin(), numbers.end()).size() > 10);
    Index disagreements = 0;
    for (std::size_t i = 0; i < inside.size(); ++i) {
        disagreements += inside[i] != (numbers[i] != 0) || inside[i] != (intensities[i] > 1000);
    }
    CHECK(disagreements == 0);
}

TEST_CASE("poison differs from the right answer in every pixel") {
    for (const PixelType type : all_pixel_types) {
        Image right = noise({.x = 200}, type);
        apps::add_non_finite(right, 1);
        CHECK(apps::compare(apps::poison(right), right, 100).wrong_pixels == 200);
    }
}
