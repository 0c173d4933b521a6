#include "python/binding.hpp"
#include "python/interpreter.hpp"

#include <climg/error.hpp>

namespace {

void translate(const std::exception_ptr& error, void* /*payload*/) {
    try {
        std::rethrow_exception(error);
    } catch (const climg::InvalidArgument& invalid) {
        PyErr_SetString(PyExc_ValueError, invalid.what());
    } catch (const climg::OutOfMemory& exhausted) {
        PyErr_SetString(PyExc_MemoryError, exhausted.what());
    }
}

} // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter.
NB_MODULE(_core, module) {
    namespace nb = nanobind;
    // Contexts are meant to last until the process ends.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    const nb::exception<climg::DeviceError> error(module, "DeviceError", PyExc_RuntimeError);
    error.attr("__doc__") = "The driver failed, or the device lacks what the call needs.";
    const nb::exception<climg::FileError> file_error(module, "FileError", PyExc_OSError);
    file_error.attr("__doc__") = "A file is damaged or unsupported, or cannot be written.";
    module.attr("version") = CLIMG_VERSION;
    climg::python::watch_interpreter();
    climg::python::bind_arrays(module);
    climg::python::bind_metadata(module);
    climg::python::bind_registry(module);
    climg::python::bind_operations(module);
    climg::python::bind_contexts(module);
    climg::python::bind_schedules(module);
    climg::python::bind_tables(module);
    climg::python::bind_tiff(module);
}
