#pragma once

#include "io/reading/axes.hpp"

namespace climg::io {

/// Which page, and which sample of it, holds the plane at each t, c and z.
class PageOrder {
public:
    struct Place {
        std::size_t page = 0;
        Index sample = 0;
    };

    PageOrder(const Metadata& metadata, const Page& page, const Axes& axes);

    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] bool z_is_assumed() const { return z_is_assumed_; }
    [[nodiscard]] bool samples_are_channels() const { return dimensions_.back().letter == 'C'; }

    /// The axis along which the samples of a page lie side by side.
    [[nodiscard]] Axis axis_of_samples() const;

    [[nodiscard]] Place locate(Position plane) const;

private:
    void label_the_rest();

    /// Those of pages that are longer than 1, and last the samples.
    std::vector<Dimension> dimensions_;
    Shape shape_;
    bool z_is_assumed_ = false;
};

} // namespace climg::io
