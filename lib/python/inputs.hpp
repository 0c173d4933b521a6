#pragma once

#include "python/binding.hpp"

namespace climg::python {

/// NumPy arrays and resident images, in any mix.
using Arrays = nb::typed<nb::list, nb::any>;

/// The images of one run. Making and destroying them needs the GIL, but using them does not.
class Inputs {
public:
    /// The first `count` of the arrays. The rest is about NumPy's, since resident images know it.
    Inputs(const Arrays& arrays, std::size_t count, const Places& places, nb::handle spacing);

    [[nodiscard]] const std::vector<AnyImage>& images() const { return images_; }

    /// Whether writing to `output` could spoil an input without the library's knowing.
    [[nodiscard]] bool hides_overlap(const ImageView& output) const;

private:
    std::vector<Pixels> pixels_;
    /// For arrays in the other byte order, which are swapped a tile at a time.
    std::vector<std::unique_ptr<Source>> sources_;
    std::vector<AnyImage> images_;
};

} // namespace climg::python
