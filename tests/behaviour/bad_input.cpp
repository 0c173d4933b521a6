// Each mistake is a typed error of one line that names it, thrown before any work starts.

#include "support/contexts.hpp"
#include "support/images.hpp"

#include <climg/climg.hpp>

#include <cmath>

using namespace climg;
using enum PixelType;

namespace {

const Shape sample_shape{.z = 3, .y = 4, .x = 5};

Image sample() {
    return noise(sample_shape, uint8);
}

/// Requires `call` to throw a Kind whose message has `cause`, without launching anything.
template <class Kind = InvalidArgument>
void check_throws(const std::string& cause, const std::function<void()>& call) {
    CAPTURE(cause);
    const auto launches = device().statistics().launches;
    try {
        call();
        FAIL_CHECK("nothing was thrown");
    } catch (const Kind& error) {
        CHECK_THAT(error.what(), contains(cause) && !contains("\n"));
    }
    CHECK(device().statistics().launches == launches);
}

/// The same for every way to use an operation. The caller's output must stay as it was.
void check_refused(const std::string& cause, const std::function<Operation()>& make,
                   const Image& input = sample()) {
    check_throws(cause, [&] { (void)make().output(input.info()); });
    for (const Context& context : {cpu_path(), device()}) {
        Image output = noise(sample_shape, uint8, 2);
        check_throws(cause, [&] { context.run(make(), input, output); });
        CHECK(difference(output, noise(sample_shape, uint8, 2)) == same);
        check_throws(cause, [&] { (void)context.run(make(), context.upload(input)); });
    }
}

} // namespace

// The operation is built inside the check, since some mistakes are caught that early.
#define REFUSED(cause, ...) check_refused(cause, [&]() -> Operation { return __VA_ARGS__; })

TEST_CASE("a matrix must be finite, of a known size, and invertible if it is inverted") {
    REFUSED("nan", Affine{.matrix = {{1, 0}, {0, NAN}}});
    REFUSED("inf", Affine{.matrix = {{1, 0, INFINITY}, {0, 1, 0}}});
    REFUSED("matrix", Affine{.matrix = {{1, 0, 0, 0, 0}, {0, 1, 0, 0, 0}}});
    REFUSED("matrix", Affine{.matrix = {{1, 0, 0}, {0, 1}}});
    REFUSED("matrix", Affine{.matrix = Matrix(std::vector<std::vector<double>>{})});
    REFUSED("matrix", Affine{.matrix = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0.1, 1}}});
    REFUSED("singular", Affine{.matrix = {{1, 2}, {2, 4}}, .forward = true});
    REFUSED("coordinate", Affine{.matrix = {{1e300, 0}, {0, 1}}});

    const Affine flatten{.matrix = {{1, 2}, {2, 4}}};
    CHECK(cpu_path().run(flatten, sample()).shape() == sample_shape);
    check_throws("singular", [&] { (void)flatten.geometry(sample().info()).to_output({}); });
}

TEST_CASE("a transform's numbers must make sense") {
    REFUSED("order", Shift{.by = 1, .order = 6});
    REFUSED("order", Shift{.by = 1, .order = -1});
    REFUSED("int16", Shift{.by = 1, .type = int16});
    REFUSED("border", Shift{.by = 1, .border = static_cast<Border>(7)});
    REFUSED("nan", Shift{.by = NAN});
    REFUSED("4 values", Shift{.by = {1, 2, 3, 4}});
    REFUSED("inf", Rotate{.degrees = INFINITY});
    REFUSED("plane", Rotate{.degrees = 10, .plane = static_cast<Plane>(3)});
    REFUSED("factor", Zoom{});
    REFUSED("factor", Zoom{.factor = 2, .shape = 8});
    REFUSED("factor", Zoom{.factor = 0});
    REFUSED("factor", Zoom{.factor = -2});
    REFUSED("factor", Zoom{.factor = NAN});
    REFUSED("0", Zoom{.shape = {0, 4, 4}});
    REFUSED("-3", Affine{.shape = {-3, 4, 4}});
}

TEST_CASE("physical lengths need a voxel size, and a voxel size must be positive") {
    REFUSED("spacing", Isotropic{});
    REFUSED("spacing", Deskew{});
    REFUSED("spacing", TopHat{.footprint = ball(Length(2, Unit::um))});
    REFUSED("spacing", Shift{.by = Length(2, Unit::um)});
    check_refused(
        "-1", [] { return Isotropic{}; }, with_spacing(sample(), {-1, 1, 1, Unit::um}));

    const Image stack = with_spacing(sample(), {0.3, 0.1, 0.1, Unit::um});
    check_refused(
        "180", [] { return Deskew{.degrees = 180}; }, stack);
    check_refused(
        "step", [] { return Deskew{.step = Length(0, Unit::um)}; }, stack);
}

TEST_CASE("a footprint must have pixels, and be within the limits") {
    REFUSED("-1", Minimum{.footprint = box(-1)});
    REFUSED("-0.5", Minimum{.footprint = ball({1, -0.5})});
    REFUSED("nan", Minimum{.footprint = ball(NAN)});
    REFUSED("inf", Minimum{.footprint = box(INFINITY)});
    REFUSED("radius", Minimum{.footprint = box(Footprint::max_radius + 1)});
    REFUSED("radius", Minimum{.footprint = ball({})});
    REFUSED("size", Minimum{.footprint = box_of_size(0)});
    REFUSED("size", Minimum{.footprint = box_of_size(std::numeric_limits<Index>::max())});
    REFUSED("mask", Minimum{.footprint = mask(Image({.y = 3, .x = 3}, uint8))});
    REFUSED("mask", Minimum{.footprint = mask(filled<std::uint8_t>({.c = 2, .x = 3}, 1))});
    REFUSED("origin", Minimum{.origin = 2});
    REFUSED("origin", Minimum{.origin = std::numeric_limits<Index>::min()});
}

TEST_CASE("a filter's fill must be a value that the pixels can have") {
    for (const Scalar& fill : {Scalar(256), Scalar(-1), Scalar(0.5), Scalar(std::nan(""))}) {
        REFUSED("fill", Minimum{.border = Border::constant, .fill = fill});
    }
}

TEST_CASE("a Gaussian needs a sigma within the limit, and a projection an axis that exists") {
    REFUSED("sigma", Gaussian{});
    REFUSED("-1", Gaussian{.sigma = -1});
    REFUSED("nan", Gaussian{.sigma = NAN});
    REFUSED("8192", Gaussian{.sigma = 2049});
    REFUSED("truncate", Gaussian{.sigma = 1, .truncate = -1});
    REFUSED("spacing", Gaussian{.sigma = Length(2, Unit::um)});
    REFUSED("int32", Gaussian{.sigma = 1, .type = int32});
    REFUSED("axis", Project{.axis = static_cast<Axis>(5)});
    REFUSED("reduction", Project{.reduction = static_cast<Reduction>(5)});
}

TEST_CASE("a mistake late in a pipeline stops it before it starts") {
    REFUSED("order", Maximum{} | Shift{.by = 1, .order = 9});
    REFUSED("spacing", compose(Rotate{.degrees = 10}, Isotropic{}));
}

TEST_CASE("a result too large to count or to hold is refused") {
    constexpr Index most = Shape::max_extent;
    REFUSED("", Zoom{.factor = 1e300});
    REFUSED("", Zoom{.shape = {most, most, most}});
    REFUSED("", Affine{.shape = {1, 1, std::numeric_limits<Index>::max()}});
    for (const Context& context : {cpu_path(), device()}) {
        const Zoom enormous{.shape = {1 << 16, 1 << 16, 1 << 16}};
        check_throws<OutOfMemory>("TiB", [&] { (void)context.run(enormous, sample()); });
        check_throws<OutOfMemory>("TiB",
                                  [&] { (void)context.run(enormous, context.upload(sample())); });
    }
}

TEST_CASE("an output must have the result's shape and type, and a place for every pixel") {
    ON_BOTH_PATHS(context);
    const Image input = sample();
    Image wrong_shape = noise({.z = 3, .y = 5, .x = 4}, uint8);
    Image wrong_type = noise(sample_shape, int8);
    const ImageView folded(wrong_shape.bytes().data(), input.info(), {.z = 5, .y = 5, .x = 1});
    check_throws("3x5x4", [&] { context.run(Maximum{}, input, wrong_shape); });
    check_throws("int8", [&] { context.run(Maximum{}, input, wrong_type); });
    check_throws("output", [&] { context.run(Maximum{}, input, folded); });
    check_throws("3x5x4", [&] { context.upload(input).download(wrong_shape); });
    CHECK(difference(wrong_shape, noise(wrong_shape.shape(), uint8)) == same);
    CHECK(difference(wrong_type, noise(sample_shape, int8)) == same);
}

TEST_CASE("a run needs the right images, and a variant that exists") {
    ON_BOTH_PATHS(context);
    const Image input = sample();
    check_throws("no pixels", [&] { (void)context.run(Maximum{}, Image()); });
    check_throws("2", [&] {
        (void)context.run(Maximum{}, std::vector{input.view(), input.view()});
    });
    check_throws("fastest", [&] { (void)context.run(Maximum{}, input, {.variant = "fastest"}); });
    check_throws("context", [&] { (void)context.run(Maximum{}, cpu_path().upload(input)); });
}
