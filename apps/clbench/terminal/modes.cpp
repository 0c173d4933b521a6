#include "clbench/terminal/modes.hpp"

#include "clbench/results/results.hpp"
#include "clbench/terminal/format.hpp"

namespace climg::bench {

std::string meaning_of(std::string_view name) {
    if (name == resident_mode) {
        return "The image is already on the device, and the result stays there.";
    }
    if (name == host_mode) {
        return "The image starts in main memory and the result ends there, so transfers count.";
    }
    if (name == cpu_path_mode) {
        return "libclimg's plain C++ does the work on every core, without OpenCL.";
    }
    if (name == traffic_name) {
        return "The kernels are planned to move this many times the bytes of the image and the "
               "result. Unlike a time, that says something about other GPUs too.";
    }
    return "This is the least time that the device's memory allows: it reads the image and writes "
           "the result once, and computes nothing.";
}

std::string times_as_fast(double speed_up) {
    return speed_up >= 1 ? format_number(speed_up, 2) + " times as fast"
                         : format_number(1 / speed_up, 2) + " times as slow";
}

} // namespace climg::bench
