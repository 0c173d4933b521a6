#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/images.hpp"

#include <climg/expression.hpp>

using namespace climg;

namespace {

Expression parse(const std::string& words) {
    return parse_expression(words, {{"a", input(0)}, {"gain", 1.5}});
}

/// The value where `a` is 3.
double value(const std::string& words) {
    const Calc calc{.expression = parse(words), .type = PixelType::float64};
    return pixel<double>(cpu_path().run(calc, row_of<std::uint8_t>({3})), {});
}

} // namespace

TEST_CASE("text has Python's precedence") {
    CHECK(value("1 + a * 2") == 7);
    CHECK(value("a - 2 - 1") == 0);
    CHECK(value("12 / a / 2") == 2);
    CHECK(value("-a ** 2") == -9);
    CHECK(value("2 ** a ** 2") == 512);
    CHECK(value("a * 2 ** -1") == 1.5);
    CHECK(value("not a > 4") == 1);
    CHECK(value("a == 3 or a < 0 and a != 3") == 1);
    CHECK(value("\t(a+1)*gain\r\n") == 6);
}

TEST_CASE("text has numbers, functions and casts") {
    CHECK(value("a * 2.5e-1 + .25 + 1E+1") == 11);
    CHECK(value("a * (1 / 4)") == 0.75);
    CHECK(value("min(a, inf) + clip(a, 5, 9) + where(a <= 3, 10, 20)") == 18);
    CHECK(value("uint8(a * 100)") == 255);
    CHECK(value("a + 9007199254740992 - 9007199254740992") == 3);
}

TEST_CASE("text takes every image that is named, used or not") {
    const Expression first = parse_expression("a + 1", {{"a", input(0)}, {"b", input(1)}});
    const Image result =
        device().run(first, {row_of<std::uint8_t>({1, 2}), row_of<float>({1, 2, 3})});
    CHECK(values<std::int64_t>(result) == std::vector<std::int64_t>{2, 3});
}

TEST_CASE("a fault in a text is reported with its column") {
    const auto [words, message] = GENERATE(table<std::string, std::string>({
        {"", "column 1 of '': got the end; expected a number, a name or '('"},
        {"a + * 2", "column 5 of 'a + * 2': got '*'"},
        {"a + b", "column 5 of 'a + b': unknown name 'b'; expected a, gain"},
        {"2 * (a + 1", "column 11 of '2 * (a + 1': got the end; expected ')' to close the '(' of "
                       "column 5"},
        {"a 2", "column 3 of 'a 2': got '2'; expected an operator"},
        {"a ^ 2", "a power is written **"},
        {"1 + sin(a)", "column 5 of '1 + sin(a)': unknown function 'sin'"},
        {"max(a)", "column 1 of 'max(a)': max takes 2 arguments, not 1"},
        {"0 < a < 5", "column 7 of '0 < a < 5': comparisons do not chain"},
        {"a * 1.2.3", "column 5 of 'a * 1.2.3': got '1.2.3'"},
        {"a * 1e999", "column 5 of 'a * 1e999': got '1e999'"},
        {"a × 2", "column 3 of 'a × 2': got '×'"},
        {"a; }\n#define", "column 2 of 'a; }\\x0a#define': got ';'"},
    }));
    CHECK_THROWS_WITH(parse(words), contains(message));
}

TEST_CASE("the length, nesting and names of a text are limited") {
    const auto bracketed = [](std::size_t depth) {
        return std::string(depth, '(') + "a" + std::string(depth, ')');
    };
    CHECK(value(bracketed(64)) == 3);
    CHECK_THROWS_WITH(parse(bracketed(65)), contains("nested more than 64 deep"));
    CHECK_THROWS_WITH(parse(std::string(10000, '-') + "a"), contains("nested more than 64 deep"));
    CHECK_THROWS_WITH(parse("a" + std::string(16384, ' ')), contains("at most 16384"));
    CHECK_THROWS_WITH(parse_expression("a", {{"a b", input()}}),
                      contains("'a b' cannot be a name"));
}
