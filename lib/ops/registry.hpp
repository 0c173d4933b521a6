#pragma once

#include "ops/arguments.hpp"

#include <climg/operation.hpp>

#include <functional>

namespace climg::ops {

/// Arguments as text, for parse_value(): {{"radius", "10"}, {"footprint", "ball"}}.
using Example = std::map<std::string, std::string>;

/// How closely a device must agree with the CPU path. docs/conventions.md gives the bounds.
enum class Accuracy {
    exact,     ///< To the bit: the operation only picks pixels, or works on integers.
    ieee,      ///< To the bit as well, unless float stands in for double. Then as the next.
    of_result, ///< Within a small fraction of the largest result.
    of_input,  ///< Within a small fraction of the largest pixel of the input.
};

/// An operation, described once for both programs, Python and the conformance tests.
struct Entry {
    std::string name;    ///< "tophat"
    std::string summary; ///< One sentence.
    std::vector<Parameter> parameters;
    /// Makes the operation from arguments that are complete and of the right kinds.
    std::function<Operation(const Arguments&)> build = {};
    /// From the same arguments.
    std::function<Accuracy(const Arguments&)> accuracy = [](const Arguments&) {
        return Accuracy::of_input;
    };
    /// What `clbench NAME` times when it is given no options.
    std::vector<Example> benchmarks = {};
    /// Arguments that between them reach every kernel and special case. They must be valid for any
    /// image that has a voxel size in um. The conformance suite varies what they leave open: shape,
    /// pixel type and, where there are such parameters, `border`, `fill`, `order` and `type`.
    /// Emulators get only the first two.
    std::vector<Example> examples = {};

    /// Throws InvalidArgument if there is none of that name.
    [[nodiscard]] const Parameter& parameter(std::string_view parameter_name) const;

    [[nodiscard]] Arguments parse(const Example& example) const;

    /// Checks the arguments, and adds the defaults. Throws InvalidArgument.
    [[nodiscard]] Arguments complete(Arguments arguments) const;

    /// Completes the arguments, and builds.
    [[nodiscard]] Operation make(Arguments arguments) const;
};

/// Every operation, in the order that help lists them.
const std::vector<Entry>& registry();

/// Throws InvalidArgument, listing what exists, if there is none of that name.
const Entry& find_entry(std::string_view name);

} // namespace climg::ops
