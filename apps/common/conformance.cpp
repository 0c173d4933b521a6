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
          exact_(entry.accuracy(entry.complete(arguments_)) == ops::Accuracy::exact) {}

    void run() {
        if (verify(trial_, poison(expected_), expected_).passed) {
            result_.failures.push_back(text(description_, ": its bound lets any result pass"));
        }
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

void check_case(const Context& context, const ops::Entry& entry, const Case& checked,
                const ConformanceOptions& options, ConformanceResult& result) {
    const bool in_float = options.force_float || !context.device().has_double;
    const BudgetSearch& search = options.effort == Effort::small ? brief_search : thorough_search;
    try {
        CaseCheck(context, entry, checked, in_float, search, result).run();
    } catch (const Error& error) {
        result.failures.push_back(text(describe(entry, checked), ": ", error.what()));
    }
    ++result.cases;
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
