#pragma once

#include "python/job.hpp"

namespace climg::python {

/// NumPy arrays, resident images and the Stored arrays of _stored.py, in any mix.
using Arrays = nb::typed<nb::list, nb::any>;

/// The images of one run. Making and destroying them needs the GIL, but using them does not.
class Inputs {
public:
    /// As many of the arrays as the job's operation takes.
    Inputs(const Job& job, const Arrays& arrays, const Context& context);

    [[nodiscard]] const std::vector<AnyImage>& images() const { return images_; }

    /// Whether writing to `output` could spoil an input without the library's knowing.
    [[nodiscard]] bool hides_overlap(const ImageView& output) const;

private:
    std::vector<Pixels> pixels_;
    /// For stored arrays, and for those in the other byte order, which are swapped a tile at a
    /// time.
    std::vector<std::unique_ptr<Source>> sources_;
    std::vector<AnyImage> images_;
};

/// Whether this is a Stored array, given that it is that or NumPy's.
inline bool is_stored(nb::handle array) {
    return PyObject_CheckBuffer(array.ptr()) == 0;
}

std::size_t budget_of(const Context& context);

} // namespace climg::python
