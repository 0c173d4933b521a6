#include "common/conformance.hpp"

#include "common/compare.hpp"
#include "common/samples.hpp"
#include "core/border.hpp"
#include "core/pixel.hpp"

#include <algorithm>
#include <optional>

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
constexpr std::array large_shapes{
    Shape{.z = 67, .y = 65, .x = 127}, Shape{.y = 509, .x = 1025}, Shape{.t = 97, .y = 31, .x = 32},
    Shape{.z = 3, .y = 257, .x = 256}, Shape{.y = 5, .x = 8191},   Shape{.z = 263, .y = 8, .x = 33},
};

/// One point in the space of an operation's inputs.
struct Case {
    ops::Example example;
    ImageInfo input;
    bool non_finite = false;
    std::uint64_t seed = 0;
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
    if (turn % 13 % 5 == 3) {
        vary("type", turn % 13 == 3 ? "float32" : "float64");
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

std::vector<Case> make_cases(const ops::Entry& entry, Effort effort) {
    using enum PixelType;
    constexpr std::array types{float32, uint16, int64,  uint8, float64,
                               int16,   uint32, uint64, int8,  int32};
    const auto& all = ops::registry();
    const auto named = std::find_if(all.begin(), all.end(),
                                    [&](const auto& other) { return other.name == entry.name; });
    // Related operations share kernels and examples, so each starts at another place in the cycles.
    const auto start = static_cast<std::size_t>(named - all.begin());
    const std::size_t examples = entry.examples.size();

    std::vector<Case> cases;
    if (effort == Effort::small) {
        for (std::size_t turn = 2 * start; turn < 2 * start + 2; ++turn) {
            cases.push_back(make_case(entry, entry.examples[turn % examples], turn,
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
            const Shape other = effort == Effort::full ? cycle(large_shapes, turn + i)
                                                       : cycle(normal_shapes, turn + 5);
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

/// How a case looks for a budget that makes tiles. It lowers the budget until there are enough.
struct BudgetSearch {
    double first_factor; ///< Of the bytes of input and output,
    double first_margin; ///< plus these.
    double step;
    std::uint64_t enough_tiles;
};

constexpr BudgetSearch thorough_search{4, 64 << 10, 0.5, 6};
// On a simulator, every run and every tile takes seconds.
constexpr BudgetSearch brief_search{2, 0, 0.7, 2};

/// Runs one case in every way that a context offers.
class CaseCheck {
public:
    CaseCheck(const Context& context, const ops::Entry& entry, const Case& checked, bool in_float,
              const BudgetSearch& search, ConformanceResult& result)
        : context_(context), search_(search), result_(result),
          description_(describe(entry, checked)), arguments_(entry.parse(checked.example)),
          operation_(entry.make(arguments_)),
          input_(make_input(checked, in_float)), trial_{entry, arguments_, input_, in_float},
          expected_(Context("reference").run(operation_, input_)),
          exact_(entry.exact || ops::find<Index>(arguments_, "order") == 0) {}

    void run() {
        std::optional<Image> first;
        bool tiled = false;
        for (const std::string& variant : context_.variants()) {
            const Image whole = run_on_poison(input_, {.variant = variant});
            note(variant, "against the CPU path", verify(trial_, whole, expected_));
            auto pieces = run_in_tiles(input_, variant);
            if (!pieces) {
                // Dense pixels may be used in place, for nothing. Rows that run backwards cannot.
                const Image backwards(reversed(input_.view(), Axis::x));
                pieces = run_in_tiles(reversed(backwards.view(), Axis::x), variant);
            }
            if (pieces) {
                tiled = true;
                // The CPU path's prefilter is a recursion, which a tile cuts short.
                const bool on_cpu = context_.device().kind == DeviceKind::reference;
                note(variant, "tiled against untiled",
                     on_cpu && !exact_ ? verify(trial_, *pieces, whole) : compare(*pieces, whole));
            }
            if (!first) {
                first = whole;
                const auto resident =
                    context_.run(operation_, context_.upload(input_.view()), {.variant = variant});
                note(variant, "resident against host", compare(resident.download(), whole));
            } else if (exact_) {
                note(variant, "against the first variant", compare(whole, *first));
            }
        }
        result_.tiled_cases += tiled ? 1 : 0;
    }

private:
    void note(std::string_view variant, std::string_view what, const Verdict& verdict) {
        ++result_.comparisons;
        if (!verdict.passed) {
            result_.failures.push_back(
                text(description_, ", variant ", variant, ", ", what, ": ", verdict.message));
        }
    }

    [[nodiscard]] Image run_on_poison(const ConstImageView& input,
                                      const RunOptions& options) const {
        Image output = poison(expected_);
        // The pool is likely to hand these buffers on, so they must not hold the right answer.
        for (const auto& held : {context_.upload(output.view()), context_.upload(output.view())}) {
            held.download(output);
        }
        context_.run(operation_, input, output, options);
        return output;
    }

    /// Lowers the budget until the run takes several tiles. Empty if it cannot be made to.
    [[nodiscard]] std::optional<Image> run_in_tiles(const ConstImageView& input,
                                                    const std::string& variant) const {
        std::optional<Image> result;
        const auto images = static_cast<double>(input_.bytes().size() + expected_.bytes().size());
        for (double budget = search_.first_factor * images + search_.first_margin;
             budget > std::max(images / 16, 1.0); budget *= search_.step) {
            const auto memory = static_cast<std::size_t>(budget);
            const std::uint64_t before = context_.statistics().tiles;
            try {
                Image output = run_on_poison(input, {.memory = memory, .variant = variant});
                if (context_.statistics().tiles - before > 1) {
                    result = std::move(output);
                }
            } catch (const OutOfMemory&) {
                break;
            }
            if (context_.statistics().tiles - before >= search_.enough_tiles) {
                break;
            }
        }
        return result;
    }

    const Context& context_;
    const BudgetSearch& search_;
    ConformanceResult& result_;
    std::string description_;
    ops::Arguments arguments_;
    Operation operation_;
    Image input_;
    Trial trial_;
    Image expected_;
    bool exact_;
};

} // namespace

Effort parse_effort(std::string_view word) {
    if (word != "small" && word != "normal" && word != "full") {
        throw InvalidArgument(
            text("the effort is ", quote(word), "; expected small, normal or full"));
    }
    return word == "small" ? Effort::small : word == "full" ? Effort::full : Effort::normal;
}

ConformanceResult check_conformance(const Context& context, const ops::Entry& entry,
                                    const ConformanceOptions& options) {
    if (entry.examples.empty()) {
        return {.failures = {text(entry.name, " has no examples to check")}};
    }
    const bool in_float = options.force_float || !context.device().has_double;
    const std::vector<Case> cases = make_cases(entry, options.effort);
    const BudgetSearch& search = options.effort == Effort::small ? brief_search : thorough_search;
    ConformanceResult result;
    for (const Case& checked : cases) {
        try {
            CaseCheck(context, entry, checked, in_float, search, result).run();
        } catch (const Error& error) {
            result.failures.push_back(text(describe(entry, checked), ": ", error.what()));
        }
        ++result.cases;
        if (options.progress) {
            options.progress(result.cases / static_cast<double>(cases.size()));
        }
    }
    return result;
}

} // namespace climg::apps
