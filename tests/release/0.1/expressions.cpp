// expression.hpp

#include "release/pins.hpp"

using namespace climg;

static_assert(pins::constant<Expression::max_inputs, std::size_t{16}>);
static_assert(pins::constant<Expression::max_terms, std::size_t{1000}>);
static_assert(pins::constant<Expression::max_text, std::size_t{16384}>);
static_assert(pins::constant<Expression::max_nesting, std::size_t{64}>);

TEST_CASE("Numbers convert to expressions, and expressions to operations") {
    static_assert(std::semiregular<Expression>);
    const Expression zero = {}, whole = 2, fraction = 0.5F, scalar = Scalar(3);
    const Operation operation = climg::input() * whole * fraction + scalar + zero;
    CHECK(pins::response(operation) == std::vector<float>{3, 3, 3, 12, 3, 3, 3});
    RETURNS(std::size_t, zero.arity());
}

TEST_CASE("Operators take expressions, and numbers on either side") {
    const Expression a = climg::input(0), b = climg::input(1);
    RETURNS(Expression, -a);
    RETURNS(Expression, a + b);
    RETURNS(Expression, 1 - a);
    RETURNS(Expression, a * 0.5);
    RETURNS(Expression, a / b);
    RETURNS(Expression, a < b);
    RETURNS(Expression, a <= 1);
    RETURNS(Expression, 1 > a);
    RETURNS(Expression, a >= b);
    RETURNS(Expression, a == b);
    RETURNS(Expression, a != b);
    RETURNS(Expression, a && b);
    RETURNS(Expression, a || b);
    RETURNS(Expression, !a);
}

TEST_CASE("Functions take expressions and numbers") {
    const Expression a = climg::input(0), b = climg::input(1);
    RETURNS(Expression, climg::input());
    RETURNS(Expression, climg::input(1));
    RETURNS(Expression, climg::min(a, b));
    RETURNS(Expression, climg::max(a, 0));
    RETURNS(Expression, climg::clip(a, 0, b));
    RETURNS(Expression, climg::where(a, b, 0));
    RETURNS(Expression, climg::abs(a));
    RETURNS(Expression, climg::sqrt(a));
    RETURNS(Expression, climg::exp(a));
    RETURNS(Expression, climg::log(a));
    RETURNS(Expression, climg::pow(a, 2));
    RETURNS(Expression, climg::cast(a, PixelType::uint8));
}

TEST_CASE("Text is parsed with variables in braces") {
    static_assert(std::same_as<Variables, std::map<std::string, Expression, std::less<>>>);
    RETURNS(Expression, climg::parse_expression(std::string_view("a * gain"),
                                                {{"a", climg::input()}, {"gain", 1.5}}));
}

TEST_CASE("Calc keeps its members") {
    pins::members(MEMBER(Expression, Calc::expression, input(), input() + 1),
                  MEMBER(std::optional<PixelType>, Calc::type, {}, PixelType::float32),
                  MEMBER(bool, Calc::fused, true, false));
    const Calc calc{.expression = input() + 1, .type = PixelType::int8, .fused = false};
    const Operation operation = calc;
    CHECK(operation.output(ImageInfo{}).type == PixelType::int8);
}
