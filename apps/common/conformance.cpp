#include "common/conformance.hpp"

#include "common/compare.hpp"
#include "common/samples.hpp"
#include "core/text.hpp"

#include <climg/error.hpp>

#include <algorithm>
#include <optional>

namespace climg::apps {
namespace {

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
// And a chain of dozens of steps would take minutes.
constexpr BudgetSearch no_search{0, 0, 0, 0};

std::vector<ConstImageView> views_of(const std::vector<Image>& images) {
    return {images.begin(), images.end()};
}

/// Runs one case in every way that a context offers. Its result is an Image or a Table.
template <class Result> class CaseCheck {
public:
    CaseCheck(const Context& context, const ops::Entry& entry, const Case& checked, bool in_float,
              const BudgetSearch& search, ConformanceResult& result)
        : context_(context), search_(search), result_(result),
          description_(describe(entry, checked)), arguments_(entry.parse(checked.example)),
          operation_(entry.make(arguments_)),
          inputs_(make_inputs(entry, checked, in_float)), trial_{entry, arguments_,
                                                                 views_of(inputs_), in_float},
          expected_(run_on(Context("reference"), trial_.inputs, {})),
          accuracy_(entry.accuracy(entry.complete(arguments_))) {}

    void run_once() {
        note("of choice", "against the CPU path",
             verify(trial_, run_on_poison(trial_.inputs, {}).first, expected_));
    }

    void run() {
        if constexpr (gives_image) {
            if (verify(trial_, poison(expected_), expected_).passed) {
                result_.failures.push_back(text(description_, ": its bound lets any result pass"));
            }
        }
        const bool exact = accuracy_ == ops::Accuracy::exact;
        std::optional<Result> first;
        bool tiled = false;
        for (const std::string& variant : context_.variants()) {
            const auto [whole, stages] = run_on_poison(trial_.inputs, {.variant = variant});
            const Verdict verdict = verify(trial_, whole, expected_);
            note(variant, "against the CPU path", verdict);
            if (!verdict.passed) {
                continue; // Tiles would say no more, and on such a device can take very long.
            }
            if (const std::optional<Result> pieces = run_in_tiles(variant, stages)) {
                tiled = true;
                // The CPU path's prefilter is a recursion, which a tile cuts short.
                const bool on_cpu = context_.device().kind == DeviceKind::reference;
                const bool may_differ = accuracy_ == ops::Accuracy::iterated || (on_cpu && !exact);
                note(variant, "tiled against untiled",
                     may_differ ? verify(trial_, *pieces, whole) : compare(*pieces, whole));
            }
            if (!first) {
                first = whole;
                note(variant, "resident against host", compare(run_resident(variant), whole));
            } else if (exact) {
                note(variant, "against the first variant", compare(whole, *first));
            }
        }
        result_.tiled_cases += tiled ? 1 : 0;
    }

private:
    static constexpr bool gives_image = std::is_same_v<Result, Image>;
    using Views = std::vector<ConstImageView>;

    void note(std::string_view variant, std::string_view what, const Verdict& verdict) {
        ++result_.comparisons;
        if (!verdict.passed) {
            result_.failures.push_back(
                text(description_, ", variant ", variant, ", ", what, ": ", verdict.message));
        }
    }

    template <class Input>
    [[nodiscard]] auto run_on(const Context& context, const std::vector<Input>& inputs,
                              const RunOptions& options) const {
        if constexpr (gives_image) {
            return context.run(operation_, inputs, options);
        } else {
            return context.measure(operation_, std::vector<AnyImage>(inputs.begin(), inputs.end()),
                                   options);
        }
    }

    /// The result, and how many tiles it took.
    [[nodiscard]] std::pair<Result, std::uint64_t> run_on_poison(const Views& inputs,
                                                                 const RunOptions& options) const {
        Result output;
        if constexpr (gives_image) {
            output = poison(expected_);
            // The pool is likely to hand these buffers on, so they must not hold the right answer.
            for (const auto& held :
                 {context_.upload(output.view()), context_.upload(output.view())}) {
                held.download(output);
            }
        }
        const std::uint64_t before = context_.statistics().tiles;
        if constexpr (gives_image) {
            context_.run(operation_, inputs, output, options);
        } else {
            output = run_on(context_, inputs, options);
        }
        return {std::move(output), context_.statistics().tiles - before};
    }

    [[nodiscard]] Result run_resident(const std::string& variant) const {
        std::vector<DeviceImage> resident;
        resident.reserve(inputs_.size());
        for (const ConstImageView& input : trial_.inputs) {
            resident.push_back(context_.upload(input));
        }
        if constexpr (gives_image) {
            return run_on(context_, resident, {.variant = variant}).download();
        } else {
            return run_on(context_, resident, {.variant = variant});
        }
    }

    /// Empty if the run cannot be made to take more than a tile for each of its stages.
    [[nodiscard]] std::optional<Result> run_in_tiles(const std::string& variant,
                                                     std::uint64_t stages) const {
        if (auto result = lower_budget(trial_.inputs, variant, stages)) {
            return result;
        }
        // Dense pixels may be used in place, for nothing. Rows that run backwards cannot.
        std::vector<Image> mirrored;
        mirrored.reserve(inputs_.size());
        Views backwards;
        for (const ConstImageView& input : trial_.inputs) {
            const Image& image = mirrored.emplace_back(reversed(input, Axis::x));
            backwards.push_back(reversed(image.view(), Axis::x));
        }
        return lower_budget(backwards, variant, stages);
    }

    [[nodiscard]] std::optional<Result>
    lower_budget(const Views& inputs, const std::string& variant, std::uint64_t stages) const {
        double images = 0;
        for (const ConstImageView& input : inputs) {
            images += static_cast<double>(input.info().bytes());
        }
        if constexpr (gives_image) {
            images += static_cast<double>(expected_.bytes().size());
        }
        std::optional<Result> result;
        double budget = search_.first_factor * images + search_.first_margin;
        for (; budget > std::max(images / 16, 1.0); budget *= search_.step) {
            try {
                auto [output, tiles] = run_on_poison(
                    inputs, {.memory = static_cast<std::size_t>(budget), .variant = variant});
                if (tiles > stages) {
                    result = std::move(output);
                }
                if (tiles >= search_.enough_tiles * stages) {
                    break;
                }
            } catch (const OutOfMemory&) {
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
    std::vector<Image> inputs_;
    Trial trial_;
    Result expected_;
    ops::Accuracy accuracy_;
};

/// Hands `act` the CaseCheck that suits the entry's result.
void with_check(const Context& context, const ops::Entry& entry, const Case& checked,
                const ConformanceOptions& options, ConformanceResult& result, const auto& act) {
    const bool in_float = options.force_float || !context.device().has_double;
    const BudgetSearch& search = options.effort != Effort::small ? thorough_search
                                 : entry.finds_objects           ? no_search
                                                                 : brief_search;
    try {
        if (entry.result == ops::Result::table) {
            act(CaseCheck<Table>(context, entry, checked, in_float, search, result));
        } else {
            act(CaseCheck<Image>(context, entry, checked, in_float, search, result));
        }
    } catch (const Error& error) {
        result.failures.push_back(text(describe(entry, checked), ": ", error.what()));
    }
    ++result.cases;
}

} // namespace

void check_case(const Context& context, const ops::Entry& entry, const Case& checked,
                const ConformanceOptions& options, ConformanceResult& result) {
    with_check(context, entry, checked, options, result, [](auto check) { check.run(); });
}

ConformanceResult spot_check(const Context& context, const ops::Entry& entry,
                             const ConformanceOptions& options) {
    ConformanceResult result;
    with_check(context, entry, plain_case(entry), options, result,
               [](auto check) { check.run_once(); });
    return result;
}

ConformanceResult check_conformance(const Context& context, const ops::Entry& entry,
                                    const ConformanceOptions& options) {
    if (entry.examples.empty()) {
        return {.failures = {text(entry.name, " has no examples to check")}};
    }
    const std::vector<Case> cases = make_cases(entry, options.effort);
    ConformanceResult result;
    for (const Case& checked : cases) {
        check_case(context, entry, checked, options, result);
        if (options.progress) {
            options.progress(result.cases / static_cast<double>(cases.size()));
        }
    }
    return result;
}

} // namespace climg::apps
