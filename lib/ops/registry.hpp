#pragma once

#include "ops/arguments.hpp"

#include <climg/operation.hpp>

#include <functional>

namespace climg::ops {

/// Arguments as text, for parse_value(): {{"radius", "10"}, {"footprint", "ball"}}.
using Example = std::map<std::string, std::string>;

/// An operation, described once for both programs, Python and the conformance tests.
struct Entry {
    std::string name;    ///< "tophat"
    std::string summary; ///< One sentence.
    std::vector<Parameter> parameters;
    /// Makes the operation from arguments that are complete and of the right kinds.
    std::function<Operation(const Arguments&)> build = {};
    /// Whether the device must equal the CPU path exactly, rather than within the accuracy bound.
    /// Anything with an `order` of 0 is exact as well.
    bool exact = false;
    /// What `clbench NAME` times when it is given no options.
    std::vector<Example> benchmarks = {};
    /// Arguments that between them reach every kernel and special case. They must be valid for any
    /// image that has a voxel size in um. The conformance suite varies what they leave open: shape,
    /// pixel type and, where there are such parameters, `border`, `fill`, `order` and `type`.
    std::vector<Example> examples = {};

    /// Throws InvalidArgument if there is none of that name.
    [[nodiscard]] const Parameter& parameter(std::string_view parameter_name) const;

    [[nodiscard]] Arguments parse(const Example& example) const;

    /// Checks the arguments, adds the defaults, and builds. Throws InvalidArgument.
    [[nodiscard]] Operation make(Arguments arguments) const;
};

/// Every operation, in the order that help lists them.
const std::vector<Entry>& registry();

/// Throws InvalidArgument, listing what exists, if there is none of that name.
const Entry& find_entry(std::string_view name);

} // namespace climg::ops
