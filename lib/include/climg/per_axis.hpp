#pragma once

#include <concepts>
#include <initializer_list>
#include <utility>
#include <vector>

namespace climg {

/// A parameter with a value for each spatial axis.
///
///     {z, y, x}   one for each axis
///     {y, x}      slice by slice
///     value       every spatial axis that is longer than 1
///     {}          not given
template <class T> class PerAxis {
public:
    PerAxis() = default;
    template <std::convertible_to<T> U> PerAxis(U value) : values_{static_cast<T>(value)} {}
    PerAxis(std::initializer_list<T> values) : values_(values) {}
    PerAxis(std::vector<T> values) : values_(std::move(values)) {}

    [[nodiscard]] const std::vector<T>& values() const { return values_; }
    [[nodiscard]] bool empty() const { return values_.empty(); }

private:
    std::vector<T> values_;
};

} // namespace climg
