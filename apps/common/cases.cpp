#include "common/cases.hpp"

#include "common/compare.hpp"
#include "common/samples.hpp"
#include "core/border.hpp"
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

template <class T, std::size_t N> const T& cycle(const std::array<T, N>& values, std::size_t turn) {
    return values[turn % N];
}

/// Each choice steps through its values with a period of its own, so that few cases meet many
/// pairs of values. That matters because most cases compile a kernel.
Case make_case(const ops::Entry& entry, const ops::Example& example, std::size_t turn,
               const Shape& shape, PixelType type) {
    Case result{.example = example,
                .input = {.shape = shape, .type = type, .spacing = {0.25, 0.125, 0.1, Unit::um}},
                .seed = turn};
    const auto vary = [&](const std::string& name, const std::string& value) {
        if (std::any_of(entry.parameters.begin(), entry.parameters.end(),
                        [&](const ops::Parameter& parameter) { return parameter.name == name; })) {
            result.example.emplace(name, value);
        }
    };
    vary("border", to_string(cycle(all_borders, turn)));
    vary("fill", is_signed(type) ? "-77" : "77");
    vary("order", cycle(std::array{"1", "3", "0", "1", "2", "5", "0", "3", "4"}, turn));
    // Most results keep their input's type.
    if (const std::size_t place = turn % 13; place == 3 || place == 8) {
        vary("type", place == 3 ? "float32" : "float64");
    }
    // Some transforms make a hundred times the pixels that they get, which would take minutes.
    const Operation operation = entry.make(entry.parse(result.example));
    Shape& size = result.input.shape;
    while (size.x + size.y > 8 && operation.output(result.input).shape.pixels() > (1 << 20)) {
        Index& longer = size.x > size.y ? size.x : size.y;
        longer = longer / 2 | 1;
    }
    const auto order = result.example.find("order");
    const bool smooth = order != result.example.end() && order->second > "1";
    result.non_finite = is_float(type) && !smooth && turn % 4 < 2;
    return result;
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
    if (effort == Effort::small) {
        for (std::size_t turn = 2 * start; turn < 2 * start + 2; ++turn) {
            cases.push_back(make_case(entry, entry.examples[turn % 2 % examples], turn,
                                      cycle(small_shapes, turn + turn / 3), types[turn % 3]));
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
    return cases;
}

std::string describe(const ops::Entry& entry, const Case& checked) {
    std::string words = entry.name;
    for (const auto& [name, value] : checked.example) {
        words += text(" --", name, "=", value);
    }
    return text(words, " on ", checked.input.shape, " ", checked.input.type, " (seed ",
                checked.seed, checked.non_finite ? ", with NaN)" : ")");
}

Image make_input(const Case& checked, bool in_float) {
    Image input = noise(checked.input, checked.seed);
    if (checked.non_finite) {
        add_non_finite(input, checked.seed);
    }
    if (in_float) {
        round_to_float(input);
    }
    return input;
}

} // namespace climg::apps
