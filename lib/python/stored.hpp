#pragma once

#include "python/binding.hpp"

// Arrays that are read and written by slicing, such as Zarr's: see _stored.py. Making and
// destroying these needs the GIL. An exception from the array passes through the run unchanged.

namespace climg::python {

/// `budget` is the run's, of which one slice takes a small share.
std::unique_ptr<Source> stored_source(nb::handle stored, nb::handle placement, ImageInfo metadata,
                                      std::size_t budget);
std::unique_ptr<Sink> stored_sink(nb::handle stored, nb::handle placement, std::size_t budget);

} // namespace climg::python
