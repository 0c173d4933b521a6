#include "ops/entries.hpp"

#include "core/pixel.hpp"

#include <climg/arrangement.hpp>

namespace climg::ops {
namespace {

Parameter any_axis_parameter(std::string help, Axis fallback) {
    return Choices(all_axes).parameter("axis", std::move(help), fallback);
}

Axis any_axis_from(const Arguments& arguments) {
    return Choices(all_axes).get(arguments, "axis");
}

Entry crop_entry() {
    const auto part = [](std::string name, std::string help) {
        return Parameter{std::move(name), Parameter::Kind::selection, std::move(help)};
    };
    const auto build = [](const Arguments& arguments) -> Operation {
        const auto along = [&](std::string_view name) {
            return find<Selection>(arguments, name).value_or(Slice{});
        };
        return Crop{along("t"), along("c"), along("z"), along("y"), along("x")};
    };
    return {
        .name = "crop",
        .summary = "Keeps a part of each axis: a slice as in Python, an index, or a named channel.",
        .parameters = {part("t", "Keeps these frames, such as 0:100:10, or -1 for the last."),
                       part("c", "Keeps these channels, such as 0:2, 1 or DAPI."),
                       part("z", "Keeps these slices, such as 5:20, which stops before slice 20."),
                       part("y", "Keeps these rows."), part("x", "Keeps these columns.")},
        .build = build,
        .accuracy = always(Accuracy::exact),
        .benchmarks = {{{"y", "1:-1"}, {"x", "1:-1"}}, {{"y", "::2"}, {"x", "::2"}}},
        .examples = {{{"c", "c1"}, {"y", "1:"}, {"x", "1:-1"}},
                     {{"t", "::-1"}, {"c", "::2"}, {"z", "::3"}, {"x", "::-2"}},
                     {{"t", "-1"}, {"c", "1:"}, {"y", "::-1"}},
                     {{"c", ":2"}, {"x", "2"}}},
        .inputs = {{.sample = {.smallest = {.c = 3, .y = 2, .x = 3}}}}};
}

Entry flip_entry() {
    return {.name = "flip",
            .summary = "Reverses an axis.",
            .parameters = {any_axis_parameter("Chooses the axis to reverse.", Axis::x)},
            .build = [](const Arguments& arguments) { return Flip{any_axis_from(arguments)}; },
            .accuracy = always(Accuracy::exact),
            .benchmarks = {{{"axis", "x"}}, {{"axis", "y"}}},
            .examples = {{}, {{"axis", "y"}}, {{"axis", "z"}}, {{"axis", "c"}}, {{"axis", "t"}}}};
}

Operation build_transpose(const Arguments& arguments) {
    const auto& letters = get<std::string>(arguments, "order");
    if (letters.empty() || lowercase(letters).find_first_not_of("tczyx") != std::string::npos) {
        throw InvalidArgument(
            text("order is ", quote(letters), "; expected letters of tczyx, such as yzx"));
    }
    std::vector<Axis> order;
    for (const char name : lowercase(letters)) {
        order.push_back(Choices(all_axes).parse(text(name), "order"));
    }
    return Transpose{order};
}

Entry transpose_entry() {
    return {
        .name = "transpose",
        .summary = "Reorders axes, each with its voxel size.",
        .parameters = {{"order", Parameter::Kind::text,
                        "Lists the axes that change places, in their new order. For example, yzx "
                        "gives a side view.",
                        "xy"}},
        .build = build_transpose,
        .accuracy = always(Accuracy::exact),
        .benchmarks = {{{"order", "xy"}}, {{"order", "xyz"}}, {{"order", "yzx"}}},
        .examples = {
            {}, {{"order", "yzx"}}, {{"order", "xzy"}}, {{"order", "zt"}}, {{"order", "xyzct"}}}};
}

Entry concatenate_entry() {
    const auto build = [](const Arguments& arguments) {
        return Concatenate{any_axis_from(arguments),
                           static_cast<std::size_t>(get<Index>(arguments, "images"))};
    };
    const auto shape = [](const Arguments& arguments, Shape first, std::size_t index) {
        first[any_axis_from(arguments)] += static_cast<Index>(index % 2);
        return first;
    };
    return {
        .name = "concatenate",
        .summary = "Joins images end to end along an axis.",
        .parameters = {any_axis_parameter("Chooses the axis along which the images are joined.",
                                          Axis::c)},
        .build = build,
        .accuracy = always(Accuracy::exact),
        .benchmarks = {{{"images", "2"}}, {{"images", "2"}, {"axis", "x"}}},
        .examples = {{{"images", "2"}},
                     {{"images", "3"}, {"axis", "x"}},
                     {{"images", "2"}, {"axis", "y"}},
                     {{"images", "4"}, {"axis", "z"}},
                     {{"images", "3"}, {"axis", "t"}}},
        .inputs = {
            {.name = "images",
             .help = "The images must have one pixel type, and equal lengths along the other axes.",
             .count = InputImage::Count::several,
             .sample = {.shape = shape}}}};
}

Entry cast_entry() {
    Parameter type = any_type_parameter("Sets the pixel type of the result.");
    type.required = true;
    const auto build = [](const Arguments& arguments) {
        return Cast{Choices(all_pixel_types).get(arguments, "type")};
    };
    return {.name = "cast",
            .summary = "Changes the pixel type without scaling. Values are rounded, and clipped to "
                       "the type's range.",
            .parameters = {type},
            .build = build,
            .accuracy = always(Accuracy::ieee),
            .benchmarks = {{{"type", "uint8"}}, {{"type", "float32"}}},
            .examples = {{{"type", "uint8"}},
                         {{"type", "float32"}},
                         {{"type", "int16"}},
                         {{"type", "uint32"}},
                         {{"type", "int64"}}}};
}

} // namespace

std::vector<Entry> arrangement_entries() {
    return {crop_entry(), flip_entry(), transpose_entry(), concatenate_entry(), cast_entry()};
}

} // namespace climg::ops
