// footprint.hpp, gaussian.hpp, geometry.hpp, morphology.hpp, operation.hpp and project.hpp

#include "release/pins.hpp"

using namespace climg;

static_assert(pins::count_from_zero(MorphologyKind::minimum, MorphologyKind::maximum,
                                    MorphologyKind::opening, MorphologyKind::closing,
                                    MorphologyKind::tophat, MorphologyKind::bottomhat,
                                    MorphologyKind::gradient));
static_assert(pins::count_from_zero(Plane::yx, Plane::zx, Plane::zy));
static_assert(pins::count_from_zero(Reduction::maximum, Reduction::minimum, Reduction::mean,
                                    Reduction::sum));

static_assert(std::same_as<Minimum, Morphology<MorphologyKind::minimum>>);
static_assert(std::same_as<Maximum, Morphology<MorphologyKind::maximum>>);
static_assert(std::same_as<Opening, Morphology<MorphologyKind::opening>>);
static_assert(std::same_as<Closing, Morphology<MorphologyKind::closing>>);
static_assert(std::same_as<TopHat, Morphology<MorphologyKind::tophat>>);
static_assert(std::same_as<BottomHat, Morphology<MorphologyKind::bottomhat>>);
static_assert(std::same_as<Gradient, Morphology<MorphologyKind::gradient>>);

static_assert(std::same_as<std::variant_alternative_t<0, Transform>, Affine>);
static_assert(std::same_as<std::variant_alternative_t<1, Transform>, Zoom>);
static_assert(std::same_as<std::variant_alternative_t<2, Transform>, Rotate>);
static_assert(std::same_as<std::variant_alternative_t<3, Transform>, Shift>);
static_assert(std::same_as<std::variant_alternative_t<4, Transform>, Isotropic>);
static_assert(std::same_as<std::variant_alternative_t<5, Transform>, Deskew>);

namespace {

ImageInfo calibrated_stack() {
    return {.shape = {.z = 4, .y = 5, .x = 6}, .spacing = {3, 1, 1, Unit::um}};
}

template <class Description> void check_converts(const Description& description) {
    const Operation operation = description;
    CHECK_NOTHROW(operation.output(calibrated_stack()));
}

template <class Description> void check_transforms(const Description& description) {
    check_converts(description);
    RETURNS(Geometry, description.geometry(calibrated_stack()));
}

} // namespace

TEST_CASE("Operations describe their results, and join into pipelines") {
    static_assert(std::semiregular<Operation>);
    const Operation identity = {};
    RETURNS(std::size_t, identity.arity());
    RETURNS(ImageInfo, identity.output(calibrated_stack()));
    RETURNS(ImageInfo, identity.output(std::vector{calibrated_stack()}));
    RETURNS(Operation, identity | identity);
    RETURNS(Operation, TopHat{} | Zoom{.factor = 2} | climg::input() * 2);
}

TEST_CASE("A Footprint is made from numbers, lengths or pixels") {
    static_assert(std::copyable<Footprint>);
    static_assert(pins::constant<Footprint::max_radius, Index{1} << 20>);
    static_assert(pins::constant<Footprint::max_rows, Index{1} << 22>);
    const std::uint8_t pixels[]{1, 0, 1};
    RETURNS(Footprint, climg::box(3));
    RETURNS(Footprint, climg::box({0, 1.5, Length{2, Unit::um}}));
    RETURNS(Footprint, climg::box_of_size(3));
    RETURNS(Footprint, climg::box_of_size({2, 3}));
    RETURNS(Footprint, climg::ball(1.5));
    RETURNS(Footprint, climg::ball({0, 1.5, Length{2, Unit::um}}));
    RETURNS(Footprint, climg::mask({pixels, Shape{.x = 3}}));
}

TEMPLATE_TEST_CASE("A morphological filter keeps its members", "", Minimum, Maximum, Opening,
                   Closing, TopHat, BottomHat, Gradient) {
    pins::members(MEMBER(Footprint, TestType::footprint, box(1), box(2)),
                  MEMBER(Border, TestType::border, Border::reflect, Border::wrap),
                  MEMBER(Scalar, TestType::fill, 0, 7),
                  MEMBER(PerAxis<Index>, TestType::origin, {}, 1));
    check_converts(TestType{.footprint = ball(1), .border = Border::wrap, .fill = 7, .origin = 0});
}

TEST_CASE("Gaussian keeps its members") {
    pins::members(MEMBER(PerAxis<Length>, Gaussian::sigma, {}, 2),
                  MEMBER(Border, Gaussian::border, Border::reflect, Border::wrap),
                  MEMBER(Scalar, Gaussian::fill, 0, 7),
                  MEMBER(std::optional<PixelType>, Gaussian::type, {}, PixelType::float32),
                  MEMBER(double, Gaussian::truncate, 4, 3));
    static_assert(pins::constant<Gaussian::max_radius, Index{8192}>);
    check_converts(Gaussian{.sigma = {1, 3, 3}, .truncate = 3});
}

TEST_CASE("Project keeps its members") {
    pins::members(MEMBER(Axis, Project::axis, Axis::z, Axis::y),
                  MEMBER(Reduction, Project::reduction, Reduction::maximum, Reduction::sum),
                  MEMBER(std::optional<PixelType>, Project::type, {}, PixelType::float32));
    check_converts(Project{.axis = Axis::y, .reduction = Reduction::sum});
}

TEST_CASE("A Geometry keeps its members, and maps points") {
    pins::members(MEMBER(double, Point::z, 0, 1), MEMBER(double, Point::y, 0, 2),
                  MEMBER(double, Point::x, 0, 3));
    const Matrix doubling{{2, 0}, {0, 2}};
    pins::members(MEMBER(Matrix, Geometry::matrix, {}, doubling),
                  MEMBER(Shape, Geometry::shape, {}, {.x = 2}),
                  MEMBER(Spacing, Geometry::spacing, {}, {.x = 2}));
    const Geometry geometry = Zoom{.factor = 2}.geometry(calibrated_stack());
    RETURNS(Point, geometry.to_input({.z = 1, .y = 2, .x = 3}));
    RETURNS(Point, geometry.to_output({1, 2, 3}));
}

TEST_CASE("Affine keeps its members") {
    const Matrix doubling{{2, 0}, {0, 2}};
    pins::members(MEMBER(Matrix, Affine::matrix, {}, doubling),
                  MEMBER(PerAxis<Index>, Affine::shape, {}, 2),
                  MEMBER(bool, Affine::forward, false, true), MEMBER(int, Affine::order, 1, 3),
                  MEMBER(Border, Affine::border, Border::constant, Border::wrap),
                  MEMBER(Scalar, Affine::fill, 0, 7),
                  MEMBER(std::optional<PixelType>, Affine::type, {}, PixelType::float32),
                  MEMBER(bool, Affine::prefilter, true, false));
    check_transforms(Affine{.matrix = {{2, 0}, {0, 2}}, .shape = {3, 4}, .prefilter = false});
}

TEST_CASE("Zoom keeps its members") {
    pins::members(MEMBER(PerAxis<double>, Zoom::factor, {}, 2),
                  MEMBER(PerAxis<Index>, Zoom::shape, {}, 3),
                  MEMBER(bool, Zoom::antialias, true, false), MEMBER(int, Zoom::order, 1, 3),
                  MEMBER(Border, Zoom::border, Border::nearest, Border::wrap),
                  MEMBER(Scalar, Zoom::fill, 0, 7),
                  MEMBER(std::optional<PixelType>, Zoom::type, {}, PixelType::float32));
    check_transforms(Zoom{.factor = {1, 0.5, 0.5}, .order = 3});
}

TEST_CASE("Rotate keeps its members") {
    pins::members(MEMBER(double, Rotate::degrees, 0, 30),
                  MEMBER(Plane, Rotate::plane, Plane::yx, Plane::zx),
                  MEMBER(bool, Rotate::crop, false, true), MEMBER(int, Rotate::order, 1, 3),
                  MEMBER(Border, Rotate::border, Border::constant, Border::wrap),
                  MEMBER(Scalar, Rotate::fill, 0, 7),
                  MEMBER(std::optional<PixelType>, Rotate::type, {}, PixelType::float32));
    check_transforms(Rotate{.degrees = 30, .crop = true});
}

TEST_CASE("Shift keeps its members") {
    pins::members(MEMBER(PerAxis<Length>, Shift::by, {}, 2), MEMBER(int, Shift::order, 1, 3),
                  MEMBER(Border, Shift::border, Border::constant, Border::wrap),
                  MEMBER(Scalar, Shift::fill, 0, 7),
                  MEMBER(std::optional<PixelType>, Shift::type, {}, PixelType::float32));
    check_transforms(Shift{.by = {1, 0.5}, .fill = 7});
}

TEST_CASE("Isotropic keeps its members") {
    pins::members(MEMBER(int, Isotropic::order, 1, 3),
                  MEMBER(Border, Isotropic::border, Border::nearest, Border::wrap),
                  MEMBER(Scalar, Isotropic::fill, 0, 7),
                  MEMBER(std::optional<PixelType>, Isotropic::type, {}, PixelType::float32));
    check_transforms(Isotropic{.order = 3, .type = PixelType::float32});
}

TEST_CASE("Deskew keeps its members") {
    pins::members(MEMBER(double, Deskew::degrees, 30, 45),
                  MEMBER(std::optional<Length>, Deskew::step, {}, 2),
                  MEMBER(int, Deskew::order, 1, 3),
                  MEMBER(Border, Deskew::border, Border::constant, Border::wrap),
                  MEMBER(Scalar, Deskew::fill, 0, 7),
                  MEMBER(std::optional<PixelType>, Deskew::type, {}, PixelType::float32));
    check_transforms(Deskew{.degrees = 45, .step = Length{2, Unit::um}});
}

TEST_CASE("A Composition keeps its members, and composes with transforms") {
    pins::members(MEMBER(std::vector<Transform>, Composition::steps, {}, {Isotropic{}}),
                  MEMBER(int, Composition::order, 1, 3),
                  MEMBER(Border, Composition::border, Border::constant, Border::wrap),
                  MEMBER(Scalar, Composition::fill, 0, 7),
                  MEMBER(std::optional<PixelType>, Composition::type, {}, PixelType::float32));
    const Composition both{.steps = {Isotropic{}, Rotate{.degrees = 30}}, .order = 3};
    check_transforms(both);
    RETURNS(Composition, climg::compose(Isotropic{}, Rotate{}));
    RETURNS(Composition, climg::compose(both, Rotate{}));
    RETURNS(Composition, climg::compose(Isotropic{}, both));
    RETURNS(Composition, climg::compose(both, both));
}
