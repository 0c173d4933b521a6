#pragma once

#include "layer/state.hpp"

namespace layer {

/// The arguments that every clEnqueue...() has.
struct Command {
    cl_command_queue queue;
    cl_bool blocking;
    cl_uint count;
    const cl_event* after;
    cl_event* event;
};

/// Calls `run` to pass a command on to the driver, unless a fault is due, and keeps account of the
/// event. If the command is to be accepted and then fail, it calls `pretend` instead.
cl_int enqueue(
    const Command& command, const std::function<cl_int()>& run,
    const std::function<void()>& pretend = [] {});

} // namespace layer
