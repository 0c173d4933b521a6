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

/// Lets a run call back into Python, from any of its threads. Make it on the thread that starts the
/// run. If that is a daemon and the interpreter is about to exit, a call throws Cancelled.
class Callback {
public:
    Callback();

    /// Calls `call()` with the GIL.
    template <class Call> auto operator()(const Call& call) const {
        const Visit visit(may_be_daemon_);
        const nanobind::gil_scoped_acquire gil;
        return call();
    }

private:
    /// The interpreter does not begin to exit while one lasts.
    struct Visit {
        explicit Visit(bool may_be_daemon);
        Visit(const Visit&) = delete;
        Visit& operator=(const Visit&) = delete;
        ~Visit();
    };

    bool may_be_daemon_;
};

/// Options that end a run when a signal handler raises, or when the interpreter has exited. Unless
/// `progress` is None, they call it with the fraction done, and it may raise too.
RunOptions until_interrupted(nanobind::handle progress = nanobind::none());

/// Calls `run(options)` without the GIL, and lets Python's signal handlers stop it.
template <class Run>
auto interruptibly(const Run& run, nanobind::handle progress = nanobind::none()) {
    const RunOptions options = until_interrupted(progress);
    try {
        const Released released;
        return run(options);
    } catch (const Cancelled&) {
        PyErr_SetNone(PyExc_SystemExit); // Which ends a thread in silence.
        throw nanobind::python_error();
    }
}

/// To be called once, on import.
void watch_interpreter();

} // namespace climg::python
