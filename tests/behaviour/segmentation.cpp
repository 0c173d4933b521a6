#include "support/contexts.hpp"
#include "support/images.hpp"
#include "support/streams.hpp"

#include <climg/climg.hpp>

#include <algorithm>

using namespace climg;

namespace {

Image objects_in(apps::Pattern pattern, const Shape& shape,
                 ops::Sample::Content content = ops::Sample::Content::mask) {
    return apps::sample(content, {.shape = shape, .type = PixelType::uint16}, 0, pattern);
}

/// The least budget with which a run succeeds, to within a tenth.
template <class Run> auto with_least_memory(Run run) {
    for (std::size_t memory = 64;; memory += memory / 10) {
        try {
            return run(RunOptions{.memory = memory});
        } catch (const OutOfMemory&) {
            REQUIRE(memory < 1 << 20);
        }
    }
}

} // namespace

TEST_CASE("objects are the same in the smallest tiles that a budget can call for") {
    ON_BOTH_PATHS(context);
    const Image mask = objects_in(apps::Pattern::percolation, {.z = 3, .y = 6, .x = 9});
    const Branch depth = Branch::input() | Distance{};
    const Operation split =
        combine(Watershed{}, {depth | -input(), depth | Maxima{} | Label{}, Branch::input()});
    for (const Operation& operation : std::vector<Operation>{
             Label{1}, Label{3}, Label{.structure = box({1, 0, 1})}, FillHoles{}, Distance{}, split,
             Label{1} | FilterLabels{.min_size = 2} | ExpandLabels{2}}) {
        const Image expected = cpu_path().run(operation, mask);
        const Image actual = with_least_memory([&](const RunOptions& options) {
            CountingSource source(mask);
            GatheringSink sink;
            context.reset_statistics();
            context.run(operation, source, sink, options);
            return sink.image;
        });
        CHECK(difference(actual, expected) == same);
        CHECK(context.statistics().tiles >= 16);
    }
}

TEST_CASE("a flood that winds through the whole image reaches its end") {
    ON_BOTH_PATHS(context);
    // The path is too long for the kernels, which leave the rest to the host.
    const Image path = objects_in(apps::Pattern::spiral, {.y = 700, .x = 700});
    Image seed(path.shape(), PixelType::uint16);
    pixel<std::uint16_t>(seed, {}) = 1;
    CHECK(difference(context.run(Reconstruct{.connectivity = 1}, {seed, path}), path) == same);
    CHECK(difference(context.run(Watershed{}, {path, seed, path}),
                     converted(path, PixelType::uint32)) == same);
}

TEST_CASE("a mask spreads only within a second one, however many iterations that takes") {
    ON_BOTH_PATHS(context);
    const Image path = objects_in(apps::Pattern::spiral, {.y = 30, .x = 41});
    Image seed(path.shape(), PixelType::uint8);
    pixel<std::uint8_t>(seed, {}) = 1;
    const auto reached = [&](const Dilate& dilate) {
        const Image result = context.run(dilate, {seed, path}, {.memory = 4 << 10});
        const auto pixels = result.pixels<std::uint8_t>();
        return std::count(pixels.begin(), pixels.end(), 1);
    };
    const auto all = path.pixels<std::uint16_t>();
    CHECK(reached({.iterations = 0}) == std::count(all.begin(), all.end(), 1));
    CHECK(reached({.iterations = 3}) == 4);
    CHECK(reached({.iterations = 75}) == 76);
    // This looks only to the left, so the seed spreads along the top row and no further.
    CHECK(reached({.footprint = box_of_size({1, 2}), .iterations = 0}) == 41);
}

TEST_CASE("more objects than 16 bits can count keep their own labels and rows") {
    ON_BOTH_PATHS(context);
    const Image board = objects_in(apps::Pattern::checkerboard, {.y = 400, .x = 401});
    const Image labels = context.run(Label{1} | FilterLabels{} | ExpandLabels{}, board);
    const std::vector<std::int64_t> found =
        context.measure(Measure{{"voxels"}}, labels).column<std::int64_t>("label");
    CHECK(found.size() == 80200);
    CHECK(found.back() == 80200);
}

TEST_CASE("bad labels, images of another shape and senseless parameters are refused") {
    ON_BOTH_PATHS(context);
    const auto fault = [&](const Operation& operation, const std::vector<AnyImage>& images) {
        try {
            operation.gives_table() ? static_cast<void>(context.measure(operation, images))
                                    : static_cast<void>(context.run(operation, images));
        } catch (const InvalidArgument& error) {
            return std::string(error.what());
        }
        return std::string();
    };
    const Image labels = row_of<std::int16_t>({0, 1, 2});
    const Image floats = row_of<float>({0, 1, 2});
    const Image negative = row_of<std::int16_t>({0, -3, 2});
    const Image huge = row_of<std::int64_t>({0, 1, std::int64_t{1} << 32});
    const Image longer = row_of<std::int16_t>({0, 1, 2, 3});
    const Table areas = context.measure(Measure{{"area"}}, labels);
    for (const Operation& operation : std::vector<Operation>{
             Measure{}, ExpandLabels{}, FilterLabels{}, Outlines{}, Paint{areas, "area"}}) {
        CHECK(fault(operation, {labels}).empty());
        CHECK_THAT(fault(operation, {floats}), contains("labels are float32"));
        CHECK_THAT(fault(operation, {negative}), contains("the value -3"));
        CHECK_THAT(fault(operation, {huge}), contains("the value 4294967296"));
    }
    CHECK_THAT(fault(Watershed{}, {labels, negative}), contains("markers hold the value -3"));
    CHECK_THAT(fault(Watershed{}, {labels, longer}), contains("shape of the markers"));
    CHECK_THAT(fault(Watershed{}, {labels, labels, longer}), contains("shape of the mask"));
    CHECK_THAT(fault(Watershed{}, {labels}), contains("2") && contains("3"));
    CHECK_THAT(fault(Reconstruct{}, {labels, longer}), contains("shape of the mask"));
    CHECK_THAT(fault(Measure{}, {labels, longer}), contains("shape of the intensities"));
    CHECK_THAT(fault(Measure{{"volume"}}, {labels}), contains("'volume'") && contains("area"));
    CHECK_THAT(fault(Measure{{"intensity"}}, {labels}), contains("needs an image"));
    CHECK_THROWS_WITH(context.run(Paint{areas, "size"}, labels), contains("no column 'size'"));
    CHECK_THAT(fault(Label{4}, {labels}), contains("connectivity is 4"));
    CHECK_THAT(fault(Label{.structure = box_of_size(2)}, {labels}), contains("lopsided"));
    CHECK_THAT(fault(Label{.structure = box(2)}, {labels}), contains("too large"));
    CHECK_THAT(fault(Erode{.iterations = -1}, {labels}), contains("iterations is -1"));
    CHECK_THAT(fault(Erode{mask(row_of<float>({1, 0, 1})), 0}, {labels}), contains("its centre"));
    CHECK_THAT(fault(Dilate{}, {labels, longer}), contains("shape of the mask to stay within"));
    CHECK_THAT(fault(Distance{PixelType::int32}, {labels}), contains("type is int32"));
    CHECK_THAT(fault(Maxima{0}, {labels}), contains("prominence is 0"));
    CHECK_THAT(fault(FilterLabels{5, 4}, {labels}), contains("least size is 5"));
    CHECK_THAT(fault(Segment{}, {labels}), contains("no values"));
    CHECK_THAT(fault(Segment{NAN}, {labels}), contains("diameter is nan"));
    CHECK_THAT(fault(Segment{1e9}, {labels}), contains("check its unit"));
    CHECK_THAT(fault(Segment{Length{12, Unit::um}}, {labels}),
               contains("diameter") && contains("spacing"));
}
