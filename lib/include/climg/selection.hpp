#pragma once

#include <climg/shape.hpp>

#include <optional>
#include <string>
#include <variant>

namespace climg {

/// Python's `start:stop:step`. `stop` is left out, and a negative index counts from the end.
struct Slice {
    std::optional<Index> start = {};
    std::optional<Index> stop = {};
    Index step = 1;

    friend bool operator==(const Slice&, const Slice&) = default;
};

/// A part of one axis: a slice, one index, or the name of a channel. The default is all of it.
using Selection = std::variant<Slice, Index, std::string>;

} // namespace climg
