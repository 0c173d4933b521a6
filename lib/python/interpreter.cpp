#include "python/interpreter.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace climg::python {
namespace {

namespace nb = nanobind;
using namespace std::chrono_literals;

std::atomic<int> calls_under_way = 0;
std::atomic<bool> exited = false;
unsigned long main_thread = 0; ///< Guarded by the GIL.

/// Runs after the interpreter has gone, and before the driver's own exit handlers, which would pull
/// it from under any daemon thread that is still in a call.
void end_calls() {
    exited = true;
    while (calls_under_way > 0) {
        std::this_thread::sleep_for(1ms);
    }
}

void forget_other_threads() {
    calls_under_way = 0;
    main_thread = PyThread_get_thread_ident();
}

} // namespace

Released::Released() {
    ++calls_under_way;
    state_ = PyEval_SaveThread();
}

Released::~Released() {
    --calls_under_way;
    try {
        PyEval_RestoreThread(state_);
    } catch (...) {
        // Before 3.14, an exiting Python ends the thread here by unwinding it, which would destroy
        // Python's objects without the GIL. So the thread sleeps until the process ends.
        while (true) {
            std::this_thread::sleep_for(1h);
        }
    }
}

RunOptions until_interrupted() {
    // Only the main thread handles signals.
    if (PyThread_get_thread_ident() != main_thread) {
        return {.progress = [](double) { return !exited; }};
    }
    using Clock = std::chrono::steady_clock;
    // Taking the GIL can cost a whole switch interval, so short runs never do.
    static constexpr auto interval = 50ms;
    return {.progress = [next = Clock::now() + interval](double) mutable {
        if (Clock::now() < next) {
            return true;
        }
        const nb::gil_scoped_acquire gil;
        next = Clock::now() + interval;
        return PyErr_CheckSignals() == 0;
    }};
}

void watch_interpreter() {
    using namespace nb::literals;
    main_thread = nb::cast<unsigned long>(
        nb::module_::import_("threading").attr("main_thread")().attr("ident"));
    nb::module_::import_("os").attr("register_at_fork")("after_in_child"_a =
                                                            nb::cpp_function(forget_other_threads));
    Py_AtExit(end_calls);
}

} // namespace climg::python
