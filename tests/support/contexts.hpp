#pragma once

#include "support/catch.hpp"
#include "support/device.hpp"

/// Declares `context`, and runs the rest of a test case on the CPU path and then on the device.
#define ON_BOTH_PATHS(context)                                                                     \
    const climg::Context context = GENERATE(false, true) ? ::device() : cpu_path();                \
    INFO("on " << (context).device().name)
