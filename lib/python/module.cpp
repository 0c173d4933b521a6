#include "python/binding.hpp"
#include "python/interpreter.hpp"

#include <climg/error.hpp>

namespace {

/// `file_error` is the module's class of that name.
void translate(const std::exception_ptr& error, void* file_error) {
    const auto raise = [](PyObject* kind, const climg::Error& cause) {
        PyErr_SetObject(kind, climg::python::to_text(cause.what()).ptr());
    };
    try {
        std::rethrow_exception(error);
    } catch (const climg::InvalidArgument& invalid) {
        raise(PyExc_ValueError, invalid);
    } catch (const climg::OutOfMemory& exhausted) {
        raise(PyExc_MemoryError, exhausted);
    } catch (const climg::FileError& failure) {
        raise(static_cast<PyObject*>(file_error), failure);
    }
}

} // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter.
NB_MODULE(_core, module) {
    namespace nb = nanobind;
    // Contexts are meant to last until the process ends.
    nb::set_leak_warnings(false);
    const nb::exception<climg::DeviceError> error(module, "DeviceError", PyExc_RuntimeError);
    error.attr("__doc__") = "The driver failed, or the device lacks what the call needs.";
    const nb::exception<climg::FileError> file_error(module, "FileError", PyExc_OSError);
    file_error.attr("__doc__") = "A file is damaged or unsupported, or cannot be written.";
    nb::register_exception_translator(translate, file_error.ptr());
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
