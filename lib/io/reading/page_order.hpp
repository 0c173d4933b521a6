#pragma once

#include "io/dialects/metadata.hpp"

namespace climg::io {

/// Which page, and which sample of it, holds the plane at each t, c and z.
class PageOrder {
public:
    struct Place {
        std::size_t page = 0;
        Index sample = 0;
    };

    /// `axes` is the user's word on the dimensions, or empty to go by the file's.
    PageOrder(const Metadata& metadata, const Page& page, std::string_view axes);

    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] bool z_is_assumed() const { return z_is_assumed_; }
    [[nodiscard]] bool samples_are_channels() const { return dimensions_.back().letter == 'C'; }

    /// The axis along which the samples of a page lie side by side.
    [[nodiscard]] Axis axis_of_samples() const;

    [[nodiscard]] Place locate(Position plane) const;

private:
    void relabel(std::string_view axes, const Metadata& metadata, const Page& page);
    void label_the_rest();

    /// Those of pages that are longer than 1, and last the samples.
    std::vector<Dimension> dimensions_;
    Shape shape_;
    bool z_is_assumed_ = false;
};

/// Throws InvalidArgument unless `axes` is empty or well formed, whatever the file.
void check_axes(std::string_view axes);

} // namespace climg::io
