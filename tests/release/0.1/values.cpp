// border.hpp, matrix.hpp, per_axis.hpp, pixel.hpp, shape.hpp and spacing.hpp

#include "release/pins.hpp"

using namespace climg;

static_assert(pins::count_from_zero(Axis::t, Axis::c, Axis::z, Axis::y, Axis::x));
static_assert(pins::count_from_zero(Border::constant, Border::nearest, Border::reflect,
                                    Border::mirror, Border::wrap, Border::grid_constant,
                                    Border::grid_wrap));
static_assert(pins::count_from_zero(PixelType::uint8, PixelType::int8, PixelType::uint16,
                                    PixelType::int16, PixelType::uint32, PixelType::int32,
                                    PixelType::uint64, PixelType::int64, PixelType::float32,
                                    PixelType::float64));
static_assert(pins::count_from_zero(Unit::pixel, Unit::angstrom, Unit::nm, Unit::um, Unit::mm,
                                    Unit::cm, Unit::m, Unit::inch));

TEST_CASE("Borders, pixel types, units and shapes convert to text") {
    RETURNS(std::string, climg::to_string(Border::wrap));
    RETURNS(std::string, climg::to_string(PixelType::uint8));
    RETURNS(std::string, climg::to_string(Unit::um));
    RETURNS(std::string, climg::to_string(Shape{.y = 2, .x = 3}));
}

TEST_CASE("A C++ type has its pixel type") {
    static_assert(Pixel<const float> && Pixel<char> && Pixel<long long>);
    static_assert(pins::constant<pixel_type_of<std::uint8_t>, PixelType::uint8>);
    static_assert(pins::constant<pixel_type_of<std::int8_t>, PixelType::int8>);
    static_assert(pins::constant<pixel_type_of<std::uint16_t>, PixelType::uint16>);
    static_assert(pins::constant<pixel_type_of<std::int16_t>, PixelType::int16>);
    static_assert(pins::constant<pixel_type_of<std::uint32_t>, PixelType::uint32>);
    static_assert(pins::constant<pixel_type_of<std::int32_t>, PixelType::int32>);
    static_assert(pins::constant<pixel_type_of<std::uint64_t>, PixelType::uint64>);
    static_assert(pins::constant<pixel_type_of<std::int64_t>, PixelType::int64>);
    static_assert(pins::constant<pixel_type_of<float>, PixelType::float32>);
    static_assert(pins::constant<pixel_type_of<const double>, PixelType::float64>);
    RETURNS(std::size_t, climg::size_of(PixelType::uint16));
}

TEST_CASE("Any number converts to a Scalar") {
    using Value = std::variant<std::int64_t, std::uint64_t, double>;
    static_assert(std::same_as<Scalar::Value, Value> && std::semiregular<Scalar>);
    constexpr Scalar zero, negative = -1, positive = 1U, fraction = 0.5, single = 0.5F;
    static_assert(zero.value() == Value(std::int64_t{0}));
    static_assert(negative.value() == Value(std::int64_t{-1}));
    static_assert(positive.value() == Value(std::uint64_t{1}));
    static_assert(fraction.value() == Value(0.5) && single.value() == Value(0.5));
    RETURNS(const Value&, zero.value());
}

TEST_CASE("A Shape keeps its members and limits") {
    pins::members(MEMBER(Index, Shape::t, 1, 2), MEMBER(Index, Shape::c, 1, 3),
                  MEMBER(Index, Shape::z, 1, 4), MEMBER(Index, Shape::y, 1, 5),
                  MEMBER(Index, Shape::x, 1, 6));
    static_assert(std::same_as<Index, std::int64_t>);
    static_assert(pins::constant<Shape::max_extent, Index{1} << 29>);
    static_assert(pins::constant<Shape::max_planes, Index{1} << 30>);
    static_assert(pins::constant<Shape::max_pixels, Index{1} << 50>);

    constexpr Shape shape{.t = 1, .c = 1, .z = 1, .y = 2, .x = 3};
    static_assert(shape.pixels() == 6 && shape[Axis::y] == 2 && shape != Shape{});
    static_assert(Shape{}[Axis::y]++ == 1);
    RETURNS(void, shape.validate());
    RETURNS(Index, shape.pixels());
    RETURNS(Index, shape[Axis::y]);
    RETURNS(Index&, Shape{}[Axis::y]);
    RETURNS(bool, shape == Shape{});
}

TEST_CASE("A Position keeps its members") {
    pins::members(MEMBER(Index, Position::t, 0, 1), MEMBER(Index, Position::c, 0, 2),
                  MEMBER(Index, Position::z, 0, 3), MEMBER(Index, Position::y, 0, 4),
                  MEMBER(Index, Position::x, 0, 5));
    static_assert(std::same_as<Strides, Position>);

    constexpr Position position{.t = 0, .c = 0, .z = 0, .y = 2, .x = 3};
    static_assert(position[Axis::y] == 2 && position != Position{});
    static_assert(Position{}[Axis::y]++ == 0);
    RETURNS(Index, position[Axis::y]);
    RETURNS(Index&, Position{}[Axis::y]);
    RETURNS(bool, position == Position{});
}

TEST_CASE("A Region keeps its members") {
    pins::members(MEMBER(Position, Region::origin, {}, {.x = 1}),
                  MEMBER(Shape, Region::shape, {}, {.x = 2}));
    static_assert(Region{.origin = {.x = 1}, .shape = {}} != Region{});
    RETURNS(bool, Region{} == Region{});
}

TEST_CASE("A Length is a number of pixels unless it has a unit") {
    static_assert(std::regular<Length>);
    constexpr Length none, pixels = 3, physical = {2, Unit::um};
    static_assert(none == Length(0, Unit::pixel) && pixels == Length(3, Unit::pixel));
    static_assert(physical.value == 2 && physical.unit == Unit::um);
    RETURNS(double, physical.value);
    RETURNS(Unit, physical.unit);
    RETURNS(double, physical.in(Unit::nm));
    RETURNS(bool, physical == pixels);
}

TEST_CASE("A Spacing keeps its members") {
    pins::members(MEMBER(std::optional<double>, Spacing::z, {}, 1),
                  MEMBER(std::optional<double>, Spacing::y, {}, 2),
                  MEMBER(std::optional<double>, Spacing::x, {}, 3),
                  MEMBER(Unit, Spacing::unit, Unit::pixel, Unit::um));
    RETURNS(bool, Spacing{.z = 1, .y = 2, .x = 3, .unit = Unit::um} == Spacing{});
}

TEST_CASE("A value, a list and a vector each convert to a PerAxis") {
    static_assert(std::semiregular<PerAxis<Length>>);
    const PerAxis<Length> none = {}, one = 2, list = {1, {2, Unit::um}};
    const PerAxis<Length> vector = std::vector<Length>{1, 2, 3};
    CHECK(none.empty());
    CHECK(one.values().size() == 1);
    CHECK(list.values().size() == 2);
    CHECK(vector.values().size() == 3);
    RETURNS(const std::vector<Length>&, list.values());
    RETURNS(bool, list.empty());
}

TEST_CASE("A Matrix is made from its rows") {
    static_assert(std::regular<Matrix>);
    const Matrix identity = {}, listed = {{1, 2, 3}, {4, 5, 6}};
    CHECK(listed == Matrix(std::vector<std::vector<double>>{{1, 2, 3}, {4, 5, 6}}));
    CHECK(listed(0, 1) == 2);
    RETURNS(std::size_t, listed.rows());
    RETURNS(std::size_t, listed.columns());
    RETURNS(double, listed(0, 1));
    RETURNS(bool, listed == identity);
}
