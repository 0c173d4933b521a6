#include "python/binding.hpp"

// In place of tiff.cpp, in a build without libtiff. The package then says what is missing.

void climg::python::bind_tiff(nb::module_& /*module*/) {}
