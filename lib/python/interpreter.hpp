#pragma once

#include <climg/context.hpp>
#include <climg/error.hpp>

#include <nanobind/nanobind.h>

// Calls that wait, and what the interpreter may do meanwhile: take Ctrl-C, fork, or exit.

namespace climg::python {

/// Releases the GIL for as long as it lives. Use it in place of nanobind's own guard, which aborts
/// the process if a daemon thread comes back to an interpreter that is exiting.
class Released {
public:
    Released();
    Released(const Released&) = delete;
    Released& operator=(const Released&) = delete;
    ~Released();

private:
    PyThreadState* state_;
};

/// Options that cancel a run when a signal handler raises, or when the interpreter has exited.
RunOptions until_interrupted();

/// Calls `run(options)` without the GIL, and lets Python's signal handlers stop it.
template <class Run> auto interruptibly(const Run& run) {
    const RunOptions options = until_interrupted();
    try {
        const Released released;
        return run(options);
    } catch (const Cancelled&) {
        throw nanobind::python_error();
    }
}

/// To be called once, on import.
void watch_interpreter();

} // namespace climg::python
