#pragma once

#include "python/binding.hpp"

#include <list>

namespace climg::python {

/// NumPy arrays and resident images, in any mix.
using Arrays = nb::typed<nb::list, nb::any>;

/// The images of one run. Making and destroying them needs the GIL, but using them does not.
class Inputs {
public:
    /// The first `count` of the arrays. The rest is about NumPy's, since resident images know it.
    Inputs(const Arrays& arrays, std::size_t count, const Places& places, nb::handle spacing,
           nb::handle channels);

    [[nodiscard]] const std::vector<AnyImage>& images() const { return images_; }

    /// Whether writing to `output` could spoil an input without the library's knowing.
    [[nodiscard]] bool hides_overlap(const ImageView& output) const;

private:
    /// An array in the other byte order, which is swapped a tile at a time as the source is read.
    struct Swapped {
        Pieces pieces;
        std::unique_ptr<Source> source = {};
    };

    std::vector<Pixels> native_;
    std::list<Swapped> swapped_;
    std::vector<AnyImage> images_;
};

} // namespace climg::python
