#include "common/cases.hpp"

#include "common/compare.hpp"
#include "common/samples.hpp"
#include "core/axes.hpp"
#include "core/pixel.hpp"

#include <algorithm>

namespace climg::apps {
namespace {

// Sizes of 1, primes, and either side of the widths of vectors and work-groups.
constexpr std::array small_shapes{
    Shape{.z = 5, .y = 7, .x = 17},
    Shape{.y = 19, .x = 33},
    Shape{.t = 2, .c = 2, .z = 2, .y = 3, .x = 15},
};
constexpr std::array normal_shapes{
    Shape{.z = 13, .y = 31, .x = 37},
    Shape{.y = 65, .x = 129},
    Shape{.t = 2, .c = 3, .z = 5, .y = 17, .x = 15},
    Shape{.x = 257},
    Shape{.z = 17, .y = 33, .x = 63},
    Shape{},
    Shape{.y = 127, .x = 64},
    Shape{.z = 7, .y = 1, .x = 16},
    Shape{.c = 2, .y = 47, .x = 255},
    Shape{.z = 2, .y = 2, .x = 3},
    Shape{.z = 9, .y = 67, .x = 1},
};
// Every example also meets one of these, in which no footprint or transform is trivial.
constexpr std::array roomy_shapes{
    Shape{.z = 5, .y = 65, .x = 67},
    Shape{.z = 3, .y = 47, .x = 129},
    Shape{.z = 7, .y = 53, .x = 64},
};
constexpr std::array large_shapes{
    Shape{.z = 67, .y = 65, .x = 127}, Shape{.y = 509, .x = 1025}, Shape{.t = 97, .y = 31, .x = 32},
    Shape{.z = 3, .y = 257, .x = 256}, Shape{.y = 5, .x = 8191},   Shape{.z = 263, .y = 8, .x = 33},
};

const auto& cycle(const auto& values, std::size_t turn) {
    return values[turn % values.size()];
}

/// An image that suits an input, as near to this shape and type as that allows.
ImageInfo suitable(const ops::Sample& sample, Shape shape, PixelType type, std::size_t turn) {
    for (const Axis axis : all_axes) {
        shape[axis] = std::max(shape[axis], sample.smallest[axis]);
    }
    ImageInfo info{.shape = shape,
                   .type = sample.types.empty() ? type : cycle(sample.types, turn),
                   .spacing = {0.25, 0.125, 0.1, Unit::um}};
    for (Index c = 0; c < shape.c; ++c) {
        info.channel_names.push_back(text('c', c));
    }
    return info;
}

/// Each choice steps through its values with a period of its own, so that few cases meet many
/// pairs of values. That matters because most cases compile a kernel.
Case make_case(const ops::Entry& entry, const ops::Example& example, std::size_t turn,
               const Shape& shape, PixelType type) {
    const ops::Sample& sample = entry.inputs.front().sample;
    Case result{.example = example, .input = suitable(sample, shape, type, turn), .seed = turn};
    for (const ops::Parameter& parameter : entry.parameters) {
        std::string value = parameter.samples.empty() ? "" : cycle(parameter.samples, turn);
        if (parameter.is_pixel && !is_signed(result.input.type) && value.starts_with('-')) {
            value.erase(0, 1);
        }
        if (!value.empty()) {
            result.example.emplace(parameter.name, value);
        }
    }
    // Some transforms make a hundred times the pixels that they get, which would take minutes.
    const ops::Arguments arguments = entry.complete(entry.parse(result.example));
    const Operation operation = entry.build(arguments);
    const auto is_too_large = [&] {
        return !operation.gives_table() &&
               operation.output(sample_infos(entry, arguments, result.input)).shape.pixels() >
                   (1 << 20);
    };
    Shape& size = result.input.shape;
    while (size.x + size.y > 8 && is_too_large()) {
        Index& longer = size.x > size.y ? size.x : size.y;
        longer = longer / 2 | 1;
    }
    result.non_finite = is_float(result.input.type) && turn % 4 < 2 &&
                        sample.specials != ops::Sample::Specials::none &&
                        entry.accuracy(arguments) != ops::Accuracy::of_finite_input;
    return result;
}

/// The same case on a hard pattern. It compiles nothing new.
Case on_pattern(Case checked, Pattern pattern) {
    checked.pattern = pattern;
    if (pattern == Pattern::checkerboard) {
        checked.input.shape = {.z = 5, .y = 165, .x = 161}; // More objects than 16 bits can count.
    }
    return checked;
}

/// Related operations share kernels and examples, so each starts at another place in the cycles.
std::size_t start_of(std::string_view name) {
    // std::hash would differ between standard libraries.
    std::size_t start = 0;
    for (const char letter : name) {
        start = (31 * start + static_cast<std::size_t>(letter)) % 1009;
    }
    return start;
}

} // namespace

Effort parse_effort(std::string_view word) {
    if (word != "small" && word != "normal" && word != "full") {
        throw InvalidArgument(
            text("the effort is ", quote(word), "; expected small, normal or full"));
    }
    return word == "small" ? Effort::small : word == "full" ? Effort::full : Effort::normal;
}

std::vector<Case> make_cases(const ops::Entry& entry, Effort effort) {
    using enum PixelType;
    constexpr std::array types{float32, uint16, int64,  uint8, float64,
                               int16,   uint32, uint64, int8,  int32};
    const std::size_t start = start_of(entry.name);
    const std::size_t examples = entry.examples.size();

    std::vector<Case> cases;
    if (effort == Effort::small && entry.finds_objects) {
        // These chain dozens of steps, which other entries have checked.
        return {make_case(entry, entry.examples.front(), start, {.y = 13, .x = 17}, uint16)};
    }
    if (effort == Effort::small) {
        for (std::size_t turn = 2 * start; turn < 2 * start + 2; ++turn) {
            cases.push_back(make_case(entry, entry.examples[turn % 2 % examples], turn,
                                      cycle(small_shapes, turn + turn / 3), types[turn % 3]));
        }
        if (entry.follows_shapes) {
            cases.push_back(on_pattern(cases.front(), Pattern::percolation));
        }
        return cases;
    }
    const std::size_t rounds = effort == Effort::full ? types.size() : 1;
    std::size_t turn = 5 * start;
    for (std::size_t i = 0; i < examples; ++i) {
        for (std::size_t round = 0; round < rounds; ++round) {
            const PixelType type = cycle(types, 3 * start + i + round);
            // A second shape is nearly free, since it compiles nothing new.
            const Shape other =
                effort == Effort::full ? cycle(large_shapes, turn + i) : cycle(roomy_shapes, turn);
            for (const Shape& shape : {cycle(normal_shapes, turn), other}) {
                cases.push_back(make_case(entry, entry.examples[i], turn, shape, type));
            }
            ++turn;
        }
    }
    // Every second case is a roomy one.
    const std::size_t pairs = cases.size() / 2;
    for (std::size_t i = 1; entry.follows_shapes && i < pattern_names.size(); ++i) {
        for (std::size_t pair = 0; pair < (effort == Effort::full ? examples : 1); ++pair) {
            const Case& roomy = cases[2 * ((i + pair) * rounds % pairs) + 1];
            cases.push_back(on_pattern(roomy, static_cast<Pattern>(i)));
        }
    }
    return cases;
}

Case plain_case(const ops::Entry& entry) {
    return make_case(entry, entry.examples.front(), 0, roomy_shapes.front(), PixelType::uint16);
}

std::string describe(const ops::Entry& entry, const Case& checked) {
    std::string words = entry.name;
    for (const auto& [name, value] : checked.example) {
        words += text(" --", name, "=", value);
    }
    const bool is_hard = checked.pattern != Pattern::balls;
    return text(words, " on ", checked.input.shape, " ", checked.input.type,
                is_hard ? text(' ', pattern_names[static_cast<std::size_t>(checked.pattern)]) : "",
                " (seed ", checked.seed, checked.non_finite ? ", with NaN)" : ")");
}

std::vector<Image> make_inputs(const ops::Entry& entry, const Case& checked, bool in_float) {
    using Specials = ops::Sample::Specials;
    const ops::Arguments arguments = entry.complete(entry.parse(checked.example));
    const std::vector<ImageInfo> infos =
        sample_infos(entry, arguments, checked.input, checked.seed);
    std::vector<Image> images;
    for (const ops::InputImage* input : entry.images(arguments)) {
        const ops::Sample& suits = input->sample;
        // Objects stay in their places from one image to the next, while noise differs.
        const bool is_noise = suits.content == ops::Sample::Content::noise;
        const std::uint64_t seed = checked.seed + (is_noise ? images.size() : 0);
        Image& image =
            images.emplace_back(sample(suits.content, infos[images.size()], seed, checked.pattern));
        if (checked.non_finite && suits.specials != Specials::none) {
            add_non_finite(image, seed, suits.specials == Specials::nan_and_infinity);
        }
        if (in_float) {
            round_to_float(image);
        }
    }
    return images;
}

} // namespace climg::apps
