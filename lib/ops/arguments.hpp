#pragma once

#include <climg/footprint.hpp>
#include <climg/matrix.hpp>
#include <climg/per_axis.hpp>
#include <climg/pixel.hpp>
#include <climg/selection.hpp>

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace climg::ops {

/// The numbers that a parameter accepts, both ends included.
struct Range {
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
};

/// One option of an operation, as the command lines, Python and the conformance tests see it.
struct Parameter {
    /// Each kind has one alternative of Value, in this order. Text is a string, as a choice is.
    enum class Kind {
        flag,
        integer,
        number,
        choice,
        integers,
        numbers,
        lengths,
        matrix,
        mask,
        list, ///< Any count of numbers, which do not stand for axes.
        selection,
        text
    };

    std::string name; ///< "radius": `--radius` on a command line, and `radius=` in Python.
    Kind kind = Kind::number;
    std::string help = {};
    /// The default, as a user would type it. Empty if there is none. A flag whose default is "true"
    /// is spelt `--no-NAME` on a command line.
    std::string fallback = {};
    std::vector<std::string> choices = {};
    bool required = false;
    Range range = {}; ///< Of the number, or of each in a list.
};

using Value = std::variant<bool, Index, Scalar, std::string, PerAxis<Index>, PerAxis<double>,
                           PerAxis<Length>, Matrix, Footprint, std::vector<double>, Selection>;

/// Values by parameter name.
using Arguments = std::map<std::string, Value, std::less<>>;

/// Reads a value as people type it: "true", "3", "0,10,10", "0.3,0.1,0.1um", "1,0;0,1". A mask is
/// rows of 0 and 1 between semicolons, and planes between slashes. A selection is "0:10:2", "3"
/// or "DAPI". Throws InvalidArgument.
Value parse_value(const Parameter& parameter, std::string_view words);

/// Throws InvalidArgument unless the value is of the parameter's kind, and among its choices.
void check_value(const Parameter& parameter, const Value& value);

/// A list of lengths. A unit after the last one alone applies to all.
std::vector<Length> parse_lengths(std::string_view words, std::string_view name);

/// The argument of that name, if it is given.
template <class T> std::optional<T> find(const Arguments& arguments, std::string_view name) {
    const auto found = arguments.find(name);
    return found == arguments.end() ? std::nullopt : std::optional(std::get<T>(found->second));
}

} // namespace climg::ops
