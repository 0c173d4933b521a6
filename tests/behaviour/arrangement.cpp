// Crops, flips, transpositions, joins and casts, against plain loops.

#include "core/axes.hpp"
#include "core/grid.hpp"
#include "core/pixel.hpp"
#include "support/contexts.hpp"
#include "support/images.hpp"
#include "support/streams.hpp"

#include <climg/climg.hpp>

#include <cmath>
#include <cstring>
#include <deque>

using namespace climg;
using enum PixelType;

namespace {

using Names = std::vector<std::string>;

/// An image of which each pixel is copied from where `source` says.
Image gathered(const Shape& shape, PixelType type,
               const std::function<const std::byte*(Position)>& source) {
    Image result(shape, type);
    const ImageView view = result.view();
    const Grid pixels{.whole = shape};
    for (Index number = 0; number < shape.pixels(); ++number) {
        const Position at = pixels[number].origin;
        std::memcpy(view.data(at), source(at), size_of(type));
    }
    return result;
}

Image streamed(const Context& context, const Operation& operation,
               std::deque<CountingSource>& sources, std::size_t memory = 0) {
    GatheringSink sink;
    context.run(operation,
                std::vector<std::reference_wrapper<Source>>(sources.begin(), sources.end()), sink,
                {.memory = memory});
    return std::move(sink.image);
}

/// Runs on host images, on resident ones, and from sources in tiles.
void check_everywhere(const Context& context, const Operation& operation,
                      const std::vector<Image>& inputs, const Image& expected,
                      std::size_t memory = 0) {
    std::vector<ConstImageView> views;
    std::vector<DeviceImage> residents;
    std::deque<CountingSource> sources;
    for (const Image& input : inputs) {
        views.push_back(input.view());
        residents.push_back(context.upload(input.view()));
        sources.emplace_back(input);
    }
    CHECK(difference(context.run(operation, views), expected) == same);
    CHECK(difference(context.run(operation, residents).download(), expected) == same);
    context.reset_statistics();
    CHECK(difference(streamed(context, operation, sources,
                              memory > 0 ? memory : expected.bytes().size() / 2),
                     expected) == same);
    CHECK(context.statistics().tiles > 1);
}

ImageInfo three_stains() {
    return {.shape = {.t = 4, .c = 3, .z = 5, .y = 6, .x = 7},
            .type = uint16,
            .spacing = {0.5, 0.2, 0.1, Unit::um},
            .channel_names = {"DAPI", "GFP", "561"}};
}

ImageInfo result_of(const Operation& operation, const ImageInfo& input = three_stains()) {
    return operation.output(input);
}

std::string notices_of(const Operation& operation, const std::vector<Image>& inputs) {
    std::string all;
    const Context context({.device = "reference", .log = [&](auto words) { all += words; }});
    static_cast<void>(
        context.run(operation, std::vector<ConstImageView>(inputs.begin(), inputs.end())));
    return all;
}

} // namespace

TEST_CASE("a slice keeps the indices that Python's does", "[arrangement]") {
    ON_BOTH_PATHS(context);
    using Indices = std::vector<std::uint8_t>;
    const auto kept = [&](const Selection& x) {
        return values<std::uint8_t>(context.run(Crop{.x = x}, row_of(Indices{0, 1, 2, 3, 4, 5})));
    };
    constexpr Index huge = std::numeric_limits<Index>::max();
    CHECK(kept(Slice{}) == Indices{0, 1, 2, 3, 4, 5});
    CHECK(kept(Slice{1, 4}) == Indices{1, 2, 3});
    CHECK(kept(Slice{-2}) == Indices{4, 5});
    CHECK(kept(Slice{1, -1, 3}) == Indices{1, 4});
    CHECK(kept(Slice{0, 4, 2}) == Indices{0, 2});
    CHECK(kept(Slice{-99, 99, 5}) == Indices{0, 5});
    CHECK(kept(Slice{.step = -2}) == Indices{5, 3, 1});
    CHECK(kept(Slice{4, 0, -2}) == Indices{4, 2});
    CHECK(kept(Slice{99, -99, -5}) == Indices{5, 0});
    CHECK(kept(Slice{2, {}, -1}) == Indices{2, 1, 0});
    CHECK(kept(Slice{-huge - 1, huge, huge}) == Indices{0});
    CHECK(kept(Slice{huge, -huge - 1, -huge - 1}) == Indices{5});
    CHECK(kept(0) == Indices{0});
    CHECK(kept(-1) == Indices{5});
}

TEST_CASE("a crop equals a plain loop along all axes at once", "[arrangement]") {
    ON_BOTH_PATHS(context);
    const Image input = noise({.t = 5, .c = 4, .z = 7, .y = 30, .x = 71}, GENERATE(uint8, int64));
    const ConstImageView from = input;
    const Index step = GENERATE(1, 2);
    const Crop crop{.t = Slice{.step = -2},
                    .c = Slice{1, 3},
                    .z = Slice{1, {}, 3},
                    .y = Slice{-2, 3, -1},
                    .x = Slice{5, 65, step}};
    check_everywhere(
        context, crop, {input}, gathered({3, 2, 2, 25, 60 / step}, input.type(), [&](Position at) {
            return from.data({4 - 2 * at.t, 1 + at.c, 1 + 3 * at.z, 28 - at.y, 5 + step * at.x});
        }));
}

TEST_CASE("a crop's voxel size and channels follow what it keeps", "[arrangement]") {
    CHECK(result_of(Crop{}) == three_stains());
    CHECK(result_of(Crop{.z = Slice{.step = -2}, .y = 3, .x = Slice{.step = 4}}).spacing ==
          Spacing{1.0, 0.2, 0.4, Unit::um});
    CHECK(result_of(Crop{.c = "GFP"}).channel_names == Names{"GFP"});
    CHECK(result_of(Crop{.c = 561}).channel_names == Names{"561"});
    CHECK(result_of(Crop{.c = Slice{.step = -2}}).channel_names == Names{"561", "DAPI"});
    CHECK(result_of(Flip{Axis::c}).channel_names == Names{"561", "GFP", "DAPI"});
    CHECK(result_of(Flip{Axis::z}) == three_stains());

    const ImageInfo rgba{.shape = {.c = 4, .x = 4}, .rgb = true};
    CHECK(result_of(Crop{.x = 1}, rgba).rgb);
    CHECK(result_of(Crop{.c = Slice{0, 3}}, rgba).rgb);
    CHECK_FALSE(result_of(Crop{.c = Slice{1, 4}}, rgba).rgb);
    CHECK_FALSE(result_of(Crop{.c = 0}, rgba).rgb);
    CHECK_FALSE(result_of(Flip{Axis::c}, rgba).rgb);
}

TEST_CASE("a crop that cannot be made says why", "[arrangement]") {
    CHECK_THROWS_AS(result_of(Crop{.z = Slice{3, 3}}), InvalidArgument);
    CHECK_THROWS_WITH(result_of(Crop{.z = Slice{5, 20}}),
                      "z is 5:20, which keeps nothing of an axis of length 5");
    CHECK_THROWS_WITH(result_of(Crop{.y = Slice{1, 4, -1}}),
                      contains("1:4:-1, which keeps nothing"));
    CHECK_THROWS_WITH(result_of(Crop{.x = Slice{.step = 0}}), contains("a step other than 0"));
    CHECK_THROWS_WITH(result_of(Crop{.t = 4}), "t is 4; expected an index from -4 to 3");
    CHECK_THROWS_WITH(result_of(Crop{.t = -5}), contains("t is -5"));
    CHECK_THROWS_WITH(result_of(Crop{.z = "GFP"}), contains("z is 'GFP'") && !contains("DAPI"));
    CHECK_THROWS_WITH(result_of(Crop{.c = "RFP"}), contains("'DAPI', 'GFP', '561'"));
    CHECK_THROWS_WITH(result_of(Crop{.c = 3}), contains("'DAPI', 'GFP', '561'"));
    CHECK_THROWS_WITH(result_of(Crop{.c = "GFP"}, {.shape = {.c = 2}}), contains("have no names"));
    CHECK_THROWS_WITH(
        result_of(Crop{.c = "GFP"}, {.shape = {.c = 3}, .channel_names = {"GFP", "", "GFP"}}),
        contains("channels 0 and 2 both have that name"));

    const Image input(three_stains());
    CHECK_THAT(notices_of(Crop{.z = Slice{2, 6}}, {input}), contains("2:6, which is cut off"));
    CHECK(notices_of(Crop{.z = Slice{-5, 5}, .y = Slice{5, -7, -1}}, {input}).empty());
}

TEST_CASE("a flip reverses any axis", "[arrangement]") {
    ON_BOTH_PATHS(context);
    const Axis axis = GENERATE(from_range(all_axes));
    const Image input = noise({.t = 2, .c = 3, .z = 4, .y = 21, .x = 133}, uint16);
    const ConstImageView from = input;
    check_everywhere(context, Flip{axis}, {input},
                     gathered(input.shape(), uint16, [&](Position at) {
                         at[axis] = input.shape()[axis] - 1 - at[axis];
                         return from.data(at);
                     }));
}

TEST_CASE("a transposition gives every order of the axes", "[arrangement]") {
    ON_BOTH_PATHS(context);
    const Image input = noise({.t = 2, .c = 3, .z = 4, .y = 9, .x = 10}, uint16);
    const ConstImageView from = input;
    std::vector<Axis> order(all_axes.begin(), all_axes.end());
    do {
        Shape shape;
        for (std::size_t i = 0; i < order.size(); ++i) {
            shape[all_axes[i]] = input.shape()[order[i]];
        }
        check_everywhere(context, Transpose{order}, {input},
                         gathered(shape, uint16, [&](const Position& at) {
                             Position source;
                             for (std::size_t i = 0; i < order.size(); ++i) {
                                 source[order[i]] = at[all_axes[i]];
                             }
                             return from.data(source);
                         }));
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST_CASE("a transposition is exact for square, flat and tall images", "[arrangement]") {
    ON_BOTH_PATHS(context);
    const Shape shape =
        GENERATE(Shape{.y = 141, .x = 267}, Shape{.y = 3, .x = 5000}, Shape{.y = 5000, .x = 9});
    const Image input = noise(shape, GENERATE(uint8, int16, float32, uint64));
    const ConstImageView from = input;
    check_everywhere(context, Transpose{}, {input},
                     gathered({.y = shape.x, .x = shape.y}, input.type(),
                              [&](Position at) { return from.data({.y = at.x, .x = at.y}); }));
}

TEST_CASE("the voxel size follows the axes of a transposition", "[arrangement]") {
    using enum Axis;
    const ImageInfo side = result_of(Transpose{{y, z, x}});
    CHECK(side.shape == Shape{4, 3, 6, 5, 7});
    CHECK(side.spacing == Spacing{0.2, 0.5, 0.1, Unit::um});
    CHECK(side.channel_names == three_stains().channel_names);
    CHECK(result_of(Transpose{{x, z, y}}).spacing == Spacing{0.1, 0.5, 0.2, Unit::um});

    const ImageInfo swapped = result_of(Transpose{{z, c}});
    CHECK(swapped.shape == Shape{4, 5, 3, 6, 7});
    CHECK(swapped.spacing == Spacing{{}, 0.2, 0.1, Unit::um});
    CHECK(swapped.channel_names.empty());
    CHECK_FALSE(result_of(Transpose{{t, c, z, x, y}} | Transpose{{c, t}},
                          {.shape = {.t = 3, .c = 3}, .rgb = true})
                    .rgb);

    CHECK_THROWS_WITH(result_of(Transpose{{y, x, y}}), contains("names y twice"));
    CHECK_THROWS_AS(result_of(Transpose{{y, Axis{7}}}), InvalidArgument);
    CHECK_THROWS_AS(result_of(Flip{Axis{-1}}), InvalidArgument);
}

TEST_CASE("images of unequal lengths are joined along any axis", "[arrangement]") {
    ON_BOTH_PATHS(context);
    const Axis axis = GENERATE(from_range(all_axes));
    Shape shape{.t = 2, .c = 3, .z = 2, .y = 11, .x = 37};
    std::vector<Image> inputs;
    for (const Index length : {3, 1, 6}) {
        shape[axis] = length;
        inputs.push_back(noise(shape, float32, inputs.size()));
    }
    shape[axis] = 10;
    const Image expected = gathered(shape, float32, [&](Position at) {
        auto input = inputs.cbegin();
        for (; at[axis] >= input->shape()[axis]; ++input) {
            at[axis] -= input->shape()[axis];
        }
        return input->view().data(at);
    });
    check_everywhere(context, Concatenate{axis, 3}, inputs, expected);
}

TEST_CASE("a join reads each image once, and none that is cropped away", "[arrangement]") {
    ON_BOTH_PATHS(context);
    const Shape frame{.y = 20, .x = 30};
    std::deque<CountingSource> frames;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        frames.emplace_back(noise(frame, uint8, seed));
    }
    const Operation film = Concatenate{Axis::t, frames.size()};
    CHECK(streamed(context, film, frames, 100'000).shape() == Shape{.t = 200, .y = 20, .x = 30});
    CHECK(difference(streamed(context, film | Crop{.t = 77}, frames), noise(frame, uint8, 77)) ==
          same);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        CHECK(frames[i].pixels_read == (i == 77 ? 2 : 1) * frame.pixels());
    }
}

TEST_CASE("a join keeps names, colours and the voxel size", "[arrangement]") {
    const auto joined = [](Axis axis, const std::vector<ImageInfo>& inputs) {
        return Operation(Concatenate{axis, inputs.size()}).output(inputs);
    };
    const ImageInfo named = three_stains();
    const ImageInfo bare{.shape = named.shape, .type = uint16};
    CHECK(joined(Axis::c, {named}) == named);
    CHECK(joined(Axis::c, {bare, named, bare}).channel_names ==
          Names{"", "", "", "DAPI", "GFP", "561", "", "", ""});
    CHECK(joined(Axis::c, {bare, bare}).channel_names.empty());
    CHECK(joined(Axis::t, {bare, named}).channel_names == named.channel_names);
    CHECK(joined(Axis::z, {bare, named}).spacing == named.spacing);

    const ImageInfo rgb{.shape = {.c = 3}, .rgb = true};
    CHECK(joined(Axis::x, {rgb, rgb}).rgb);
    CHECK_FALSE(joined(Axis::c, {rgb, rgb}).rgb);
    CHECK_FALSE(joined(Axis::x, {rgb, {.shape = {.c = 3}}}).rgb);

    ImageInfo other = named;
    other.spacing = {500, 200, 100, Unit::nm};
    CHECK(notices_of(Concatenate{Axis::t, 3}, {Image(named), Image(other), Image(bare)}).empty());
    other.spacing.x = 110;
    other.channel_names[1] = "YFP";
    CHECK_THAT(notices_of(Concatenate{Axis::t}, {Image(named), Image(other)}),
               contains("differ in voxel size") && contains("differ in channel names"));
}

TEST_CASE("images that cannot be joined are named", "[arrangement]") {
    const Operation three = Concatenate{Axis::z, 3};
    const ImageInfo plane{.shape = {.y = 4, .x = 5}};
    CHECK_THROWS_WITH(three.output({plane, plane, {.shape = {.z = 2, .y = 4, .x = 6}}}),
                      "cannot join images 1 and 3 along z: their shapes, 4x5 and 2x4x6, have "
                      "lengths 5 and 6 along x");
    CHECK_THROWS_WITH(three.output({plane, {.shape = plane.shape, .type = int8}, plane}),
                      contains("images 1 and 2") && contains("uint8 and int8") && contains("cast"));
    CHECK_THROWS_AS(Operation(Concatenate{.images = 0}), InvalidArgument);
    const ImageInfo longest{.shape = {.z = Shape::max_extent}};
    CHECK_THROWS_AS(three.output({longest, longest, longest}), InvalidArgument);
}

TEST_CASE("a cast rounds halves away from zero, saturates and keeps labels", "[arrangement]") {
    ON_BOTH_PATHS(context);
    const Image floats = row_of<float>({-INFINITY, -128.5, -2.5, 0.49F, 0.5, 126.5, 300, NAN});
    CHECK(difference(context.run(Cast{int8}, floats),
                     row_of<std::int8_t>({-128, -128, -3, 0, 1, 127, 127, 0})) == same);
    constexpr std::int64_t large = (std::int64_t{1} << 62) + 1;
    CHECK(difference(context.run(Cast{uint64}, row_of<std::int64_t>({-1, large})),
                     row_of<std::uint64_t>({0, large})) == same);
    CHECK(difference(context.run(Cast{float32}, floats), floats) == same);

    ImageInfo expected = three_stains();
    expected.type = float32;
    CHECK(result_of(Cast{float32}) == expected);
}

TEST_CASE("a filter gives the same pixels when only some channels are wanted", "[arrangement]") {
    ON_BOTH_PATHS(context);
    const Operation filter =
        GENERATE(as<Operation>(), Maximum{.footprint = ball(1)}, Gaussian{.sigma = 1},
                 Zoom{.factor = 1.5}, Rotate{.degrees = 30}, Project{}, Calc{input() * 2});
    const Crop crop = GENERATE(Crop{.c = Slice{1, 3}}, Crop{.t = Slice{1}, .c = 2});
    const Image image = noise({.t = 3, .c = 4, .z = 3, .y = 20, .x = 23}, uint16);
    check_everywhere(context, filter | crop, {image}, context.run(crop, context.run(filter, image)),
                     5'000);
}

TEST_CASE("tiles have room for frames and channels that need different things", "[arrangement]") {
    ON_BOTH_PATHS(context);
    const Image image = noise({.t = 12, .c = 3, .y = 12, .x = 40}, uint16);
    const Operation filter = Maximum{.footprint = box(3), .border = Border::wrap};
    const Operation turn =
        GENERATE(as<Operation>(), Flip{Axis::t}, Flip{Axis::c}, Transpose{{Axis::y, Axis::t}});
    const Operation subtract = Calc{input(0) - input(1)};
    const Image turned = context.run(turn, context.run(filter, image));
    const Image both = context.run(subtract, std::vector<ConstImageView>{turned, image});

    const Branch first = Branch::input();
    check_everywhere(context, combine(subtract, {first | filter | turn, first}) | filter, {image},
                     context.run(filter, both), 30'000);
}
