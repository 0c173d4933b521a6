#include "ops/entries.hpp"

#include <climg/morphology.hpp>

namespace climg::ops {
namespace {

using Kind = Parameter::Kind;

/// What a radius spans.
enum class Span { box, ball };

Choices<Span> spans() {
    return {{"box", Span::box}, {"ball", Span::ball}};
}

Footprint footprint_from(const Arguments& arguments) {
    const auto radius = find<PerAxis<Length>>(arguments, "radius");
    const auto size = find<PerAxis<Index>>(arguments, "size");
    const auto pixels = find<Footprint>(arguments, "mask");
    const bool round = spans().get(arguments, "footprint") == Span::ball;
    if ((radius ? 1 : 0) + (size ? 1 : 0) + (pixels ? 1 : 0) != 1) {
        throw InvalidArgument("the footprint needs exactly one of radius, size and mask");
    }
    if (round && !radius) {
        throw InvalidArgument("the footprint 'ball' takes a radius, not a size or a mask");
    }
    return pixels ? *pixels : size ? box_of_size(*size) : round ? ball(*radius) : box(*radius);
}

template <class Filter> Operation build(const Arguments& arguments) {
    return Filter{.footprint = footprint_from(arguments),
                  .border = border_from(arguments),
                  .fill = get<Scalar>(arguments, "fill"),
                  .origin = find<PerAxis<Index>>(arguments, "origin").value_or(PerAxis<Index>())};
}

Entry entry(const char* name, const char* summary, Operation (*make)(const Arguments&),
            std::vector<Example> examples) {
    return {.name = name,
            .summary = summary,
            .parameters =
                {{.name = "radius",
                  .kind = Kind::lengths,
                  .help = "Sets the radius of the footprint, which is the neighbourhood of each "
                          "pixel. It is in pixels, or has a unit such as 2um.",
                  .range = not_negative},
                 spans().parameter(
                     "footprint",
                     "Chooses the shape that has this radius. In a single plane, a ball is a disk.",
                     Span::box),
                 {.name = "size",
                  .kind = Kind::integers,
                  .help = "Uses a box with these side lengths, instead of a radius.",
                  .range = {.least = 1}},
                 {"mask", Kind::mask,
                  "Uses the pixels of this image that are not 0 as the footprint, instead of a "
                  "radius."},
                 {"origin", Kind::integers,
                  "Moves the footprint's centre by this many pixels, as in SciPy."},
                 border_parameter(Border::reflect),
                 fill_parameter()},
            .build = make,
            .accuracy = always(Accuracy::exact),
            .benchmarks = {{{"radius", "10"}, {"footprint", "box"}},
                           {{"radius", "10"}, {"footprint", "ball"}}},
            .examples = std::move(examples)};
}

} // namespace

std::vector<Entry> morphology_entries() {
    const Example cube{{"radius", "2"}};
    const Example even{{"size", "2,4,6"}, {"origin", "0,1,-2"}};
    const Example square{{"radius", "10,10"}};
    const Example wide{{"size", "3,70,90"}};
    const Example longer_than_a_tile{{"size", "270,300,400"}};
    // Its far end stays within the image, so that the result is not the same everywhere.
    const Example one_sided{{"size", "1,300,400"}, {"origin", "0,149,199"}, {"border", "nearest"}};
    const Example broad{{"radius", "45,45"}, {"footprint", "ball"}};
    const Example disk{{"radius", "6.5,6.5"}, {"footprint", "ball"}};
    const Example little_ball{{"radius", "1.5"}, {"footprint", "ball"}};
    const Example ellipsoid{{"radius", "0.5um"}, {"footprint", "ball"}};
    const Example globe{{"radius", "3,13,14"}, {"footprint", "ball"}};
    const Example tall{{"radius", "150,7"}, {"footprint", "ball"}, {"origin", "3,0"}};
    const Example lopsided{{"mask", "1,0,0,1,1;0,0,0,0,0;0,1,1,0,0;0,0,0,0,1"}};
    const Example layered{{"mask", "0,1;1,1;0,0/0,0;0,0;0,0/1,0;0,0;0,1"}, {"origin", "1,-1,0"}};
    return {
        entry("minimum",
              "Replaces each pixel by the least value around it. This is also called erosion.",
              build<Minimum>, {cube, longer_than_a_tile, disk, lopsided, one_sided}),
        entry("maximum",
              "Replaces each pixel by the greatest value around it. This is also called dilation.",
              build<Maximum>, {even, tall, wide, layered}),
        entry("opening", "Removes bright details that are smaller than a footprint.",
              build<Opening>, {even, little_ball, ellipsoid}),
        entry("closing", "Fills dark details that are smaller than a footprint.", build<Closing>,
              {square, lopsided, globe}),
        entry("tophat", "Subtracts the background: the image minus its opening.", build<TopHat>,
              {square, disk, cube, ellipsoid, longer_than_a_tile}),
        entry("bottomhat", "Finds dark details: the closing minus the image.", build<BottomHat>,
              {wide, lopsided, tall, broad}),
        entry("gradient", "Finds edges: the dilation minus the erosion.", build<Gradient>,
              {even, layered}),
    };
}

} // namespace climg::ops
